// Anisotropic filtering with a bounded cost. The driver's own is not used, because llvmpipe's
// can spend many minutes on one frame. `across` and `down` are how far `at` moves in a pixel.
vec4 slanted(sampler2D picture, vec2 at, vec2 across, vec2 down) {
    const int MOST_TAPS = 8;
    bool is_wide = dot(across, across) > dot(down, down);
    vec2 major = is_wide ? across : down, minor = is_wide ? down : across;
    // Taps that are less than a texel apart would add nothing.
    vec2 size = vec2(textureSize(picture, 0));
    int taps = clamp(int(min(length(major * size) / max(length(minor * size), 1.0), 64.0) + 0.75), 1, MOST_TAPS);
    vec2 stride = major / float(taps);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < taps; i++)
        sum += textureGrad(picture, at + (float(i) + 0.5 - 0.5 * float(taps)) * stride, stride, minor);
    return sum / float(taps);
}
