// What LÖVE gives every shader. This comes before the game's code.

layout(std140, set = 0, binding = 0) uniform LoveGlobals {
    mat4 ClipSpaceFromLocal;
    vec4 ConstantColor;
    vec4 love_ScreenSize;
    mat4 ViewSpaceFromLocal;
    mat4 ClipSpaceFromView;
};
#define TransformMatrix ViewSpaceFromLocal
#define ProjectionMatrix ClipSpaceFromView
#define TransformProjectionMatrix ClipSpaceFromLocal
#define ViewNormalFromLocal transpose(inverse(mat3(ViewSpaceFromLocal)))
#define NormalMatrix ViewNormalFromLocal

layout(set = 1, binding = 0) uniform texture2D MainTex;
layout(set = 1, binding = 1) uniform sampler MainTex_love_sampler;

vec4 love_textureLod(texture2D t, sampler s, vec2 uv, float lod) { return textureLod(sampler2D(t, s), uv, lod); }
vec4 love_textureGrad(texture2D t, sampler s, vec2 uv, vec2 dx, vec2 dy) { return textureGrad(sampler2D(t, s), uv, dx, dy); }
ivec2 love_textureSize(texture2D t, sampler s, int lod) { return textureSize(sampler2D(t, s), lod); }
vec4 love_texelFetch(texture2D t, sampler s, ivec2 at, int lod) { return texelFetch(sampler2D(t, s), at, lod); }

#ifdef VERTEX
layout(location = 0) in vec4 VertexPosition;
layout(location = 1) in vec4 VertexTexCoord;
layout(location = 2) in vec4 VertexColor;
layout(location = 0) out vec4 VaryingTexCoord;
layout(location = 1) out vec4 VaryingColor;
#define love_VertexID int(gl_VertexIndex)
#define love_InstanceID int(gl_InstanceIndex)

vec4 love_texture(texture2D t, sampler s, vec2 uv) { return textureLod(sampler2D(t, s), uv, 0.0); }
#else
layout(location = 0) in vec4 VaryingTexCoord;
layout(location = 1) in vec4 VaryingColor;
#define love_PixelCoord vec2(gl_FragCoord.x, gl_FragCoord.y * love_ScreenSize.z + love_ScreenSize.w)
#define love_MaxCanvases 4

layout(location = 0) out vec4 love_output0;
#ifdef LOVE_CANVASES
layout(location = 1) out vec4 love_output1;
layout(location = 2) out vec4 love_output2;
layout(location = 3) out vec4 love_output3;
vec4 love_Canvases[4];
#define love_PixelColor love_Canvases[0]
#else
#define love_PixelColor love_output0
#endif

vec4 love_texture(texture2D t, sampler s, vec2 uv) { return texture(sampler2D(t, s), uv); }
vec4 love_texture(texture2D t, sampler s, vec2 uv, float bias) { return texture(sampler2D(t, s), uv, bias); }
#endif

// The sRGB transfer function, both ways.
float gammaToLinear(float c) { return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4); }
vec3 gammaToLinear(vec3 c) { return vec3(gammaToLinear(c.r), gammaToLinear(c.g), gammaToLinear(c.b)); }
vec4 gammaToLinear(vec4 c) { return vec4(gammaToLinear(c.rgb), c.a); }
float linearToGamma(float c) { return c < 0.0031308 ? c * 12.92 : 1.055 * pow(c, 1.0 / 2.4) - 0.055; }
vec3 linearToGamma(vec3 c) { return vec3(linearToGamma(c.r), linearToGamma(c.g), linearToGamma(c.b)); }
vec4 linearToGamma(vec4 c) { return vec4(linearToGamma(c.rgb), c.a); }
#define gammaToLinearPrecise gammaToLinear
#define gammaToLinearFast gammaToLinear
#define linearToGammaPrecise linearToGamma
#define linearToGammaFast linearToGamma

// Rendering is never gamma-correct, so these do nothing.
#define gammaCorrectColor
#define gammaCorrectColorPrecise
#define gammaCorrectColorFast
#define unGammaCorrectColor
#define unGammaCorrectColorPrecise
#define unGammaCorrectColorFast
