#include light.glsl
in vec2 v_within;
flat in float v_half;
flat in vec4 v_paint;
out vec4 colour;

void main() {
    float from_line = abs(v_within.y);
    float off = length(vec2(max(abs(v_within.x) - v_half, 0.0), from_line));
    float pixel = length(vec2(dFdx(v_within.y), dFdy(v_within.y))) + 1e-4;  // in radii
    // Pieces of a line are shaded across it only, so that they run together.
    float round_off = v_half > 1e-3 ? from_line : off;
    float shade = 0.55 + 0.5 * square_root(1.0 - round_off * round_off);
    shade = mix(shade, 0.95, min(pixel, 1.0));
#ifdef LIT
    // By the stage's lamp and fill, as wood is that half faces the lamp.
    vec3 light = to_linear(v_paint.rgb * shade) * (0.65 * key_colour + 0.3 * fill);
    vec3 seen = to_screen(mix(light, SILHOUETTE, shadows));
#else
    vec3 seen = v_paint.rgb * shade * (1.0 - 0.85 * shadows);
#endif
    // A line that is thinner than a pixel is drawn a pixel wide, and fainter.
    float cover = clamp((max(1.0, pixel) - off) / pixel, 0.0, 1.0) * min(2.0 / pixel, 1.0);
    if (cover <= 0.0) discard;
    colour = vec4(seen, v_paint.a * cover);
}
