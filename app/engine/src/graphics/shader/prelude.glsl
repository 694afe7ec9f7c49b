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
#ifdef LOVE_MULTI_CANVAS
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

// The sRGB transfer function both ways, exactly and as LÖVE approximates it.
#define LOVE_FOR_COLORS(f) \
    vec3 f(vec3 c) { return vec3(f(c.r), f(c.g), f(c.b)); } \
    vec4 f(vec4 c) { return vec4(f(c.rgb), c.a); }
float gammaToLinearPrecise(float c) { return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4); }
float linearToGammaPrecise(float c) { return c < 0.0031308 ? c * 12.92 : 1.055 * pow(c, 1.0 / 2.4) - 0.055; }
float gammaToLinearFast(float c) { return c * (c * (c * 0.305306011 + 0.682171111) + 0.012522878); }
float linearToGammaFast(float c) { return max(1.055 * pow(max(c, 0.0), 0.41666666) - 0.055, 0.0); }
LOVE_FOR_COLORS(gammaToLinearPrecise)
LOVE_FOR_COLORS(linearToGammaPrecise)
LOVE_FOR_COLORS(gammaToLinearFast)
LOVE_FOR_COLORS(linearToGammaFast)
#define gammaToLinear gammaToLinearFast
#define linearToGamma linearToGammaFast

#ifdef LOVE_GAMMA_CORRECT
#define gammaCorrectColor gammaToLinearFast
#define gammaCorrectColorPrecise gammaToLinearPrecise
#define gammaCorrectColorFast gammaToLinearFast
#define unGammaCorrectColor linearToGammaFast
#define unGammaCorrectColorPrecise linearToGammaPrecise
#define unGammaCorrectColorFast linearToGammaFast
#else
#define gammaCorrectColor
#define gammaCorrectColorPrecise
#define gammaCorrectColorFast
#define unGammaCorrectColor
#define unGammaCorrectColorPrecise
#define unGammaCorrectColorFast
#endif
