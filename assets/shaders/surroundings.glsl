// What models are lit by beside the lamps, and what their metals mirror, since the theatre itself
// is almost black: a dim floor, a paler ceiling, and two soft boxes. It is never seen directly.
const vec3 BELOW = vec3(0.13, 0.1, 0.08), ABOVE = vec3(0.26, 0.26, 0.29);
const vec3 FRONT_BOX = vec3(0.48, -0.8, 0.36), FRONT_GLOW = vec3(2.2, 2.15, 2.1);
const vec3 BACK_BOX = vec3(0.36, 0.8, 0.48), BACK_GLOW = vec3(2.4, 2.7, 3.4);
const float FRONT_SPREAD = 0.06, BACK_SPREAD = 0.03;  // variances, in square radians
const float MATT = 0.47;                              // the spread that is most like a cosine's

// A Gaussian on the sphere. Blurring it adds to its spread, and keeps its total.
float soft_box(vec3 direction, vec3 box, float spread, float blur) {
    return exp((dot(direction, box) - 1.0) / (spread + blur)) * spread / (spread + blur);
}

// The light from round a direction, blurred by a spread from 0 to MATT.
vec3 surroundings(vec3 direction, float blur) {
    float horizon_width = square_root(blur / MATT) + 0.03;
    return mix(BELOW, ABOVE, clamp(0.5 + 0.5 * direction.z / horizon_width, 0.0, 1.0))
        + FRONT_GLOW * soft_box(direction, FRONT_BOX, FRONT_SPREAD, blur)
        + BACK_GLOW * soft_box(direction, BACK_BOX, BACK_SPREAD, blur);
}

// The shoulder of Khronos's PBR Neutral: colours are kept up to 0.76, and brighter ones turn white
// gently. Its toe is left out, which is for a bright room, and would crush a dark costume here.
vec3 tone_mapped(vec3 light) {
    const float KNEE = 0.76, ROOM = 1.0 - KNEE;
    float peak = max(max(light.r, light.g), max(light.b, KNEE));
    float lowered = 1.0 - ROOM * ROOM / (peak + ROOM - KNEE);
    return mix(vec3(lowered), light * lowered / peak, 1.0 / (1.0 + 0.15 * (peak - lowered)));
}

// Exactly the inverse of how textures are decoded, so an unlit one is shown as it was painted.
vec3 to_srgb(vec3 light) {
    return mix(12.92 * light, 1.055 * power(light, 1.0 / 2.4) - 0.055, step(0.0031308, light));
}
