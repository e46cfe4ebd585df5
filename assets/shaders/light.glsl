// Lighting is linear. Shaders encode to sRGB themselves, so every buffer and window looks alike.
const vec3 KEY = vec3(1.0, 0.89, 0.74);
const vec3 HAZE = vec3(0.019, 0.0125, 0.011);

uniform vec3 key_direction;    // towards the lamp, in the room
uniform mat4 shadow_matrix;    // from the floor's coordinates to the shadow map's, 0 to 1
uniform sampler2DShadow shadow_map;

vec3 to_linear(vec3 colour) { return pow(colour, vec3(2.2)); }

// The dither keeps dark gradients from banding.
vec3 to_screen(vec3 colour) {
    float dither = fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.0671, 0.00584)))) - 0.5;
    return pow(colour, vec3(1.0 / 2.2)) + dither / 255.0;
}

// How much of the key light reaches a point; `blur` is in metres.
float lit(vec3 point, float blur) {
    vec3 at = (shadow_matrix * vec4(point, 1.0)).xyz;
    if (max(abs(at.x - 0.5), abs(at.y - 0.5)) > 0.49) return 1.0;
    const vec2 taps[8] = vec2[](
        vec2(0.95, 0.2), vec2(-0.2, 0.95), vec2(-0.95, -0.2), vec2(0.2, -0.95),
        vec2(0.28, 0.4), vec2(-0.4, 0.28), vec2(-0.28, -0.4), vec2(0.4, -0.28));
    float sum = 0.0;
    for (int i = 0; i < 8; i++) sum += texture(shadow_map, at + vec3(taps[i] * blur / 14.0, 0.0));
    return sum / 8.0;
}
