// The stage that a game's shader leaves out.

#ifdef VERTEX
vec4 position(mat4 clip_from_local, vec4 local) { return clip_from_local * local; }
#else
vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) { return Texel(image, uv) * color; }
#endif
