// The sRGB transfer function both ways, exactly and as LÖVE approximates it. Only code that may use it gets it.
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
