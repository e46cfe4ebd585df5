// Lighting is linear. Shaders encode to sRGB themselves, so every buffer and window looks alike.
const vec3 KEY = vec3(1.0, 0.89, 0.74);
const vec3 SILHOUETTE = vec3(0.006, 0.003, 0.002);  // anyone in a shadow play

uniform vec4 look[5];
#define key_direction look[0].xyz  // towards the lamp, in the room
#define fill look[0].w
#define key_colour look[1].rgb
#define pool look[1].w             // metres
#define horizon look[2].rgb
#define curtain look[2].w          // the light on it
#define zenith look[3].rgb
#define shadows look[3].w          // 1 for a shadow play
#define keyed look[4].x            // 1 for a flat colour, to be keyed
uniform mat4 shadow_matrix;    // from the floor's coordinates to the shadow map's, 0 to 1
uniform sampler2DShadow shadow_map;

vec3 to_linear(vec3 colour) { return power(colour, 2.2); }

// 1 under a sky, and 0 before the curtain.
float outdoors() { return min(50.0 * zenith.b / (horizon.b + 0.01), 1.0) * (1.0 - min(curtain, 1.0)); }

// Far ground is the horizon's colour, but outdoors never so bright.
vec3 ground_haze() { return horizon / (1.0 + outdoors() * (2.0 + 6.0 * horizon.r)); }

// The dither keeps dark gradients from banding.
vec3 to_screen(vec3 colour) {
    float dither = fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.0671, 0.00584)))) - 0.5;
    return power(colour, 1.0 / 2.2) + dither / 255.0;
}

// How much of the key light reaches a point, past whatever is within `clearance` of it. Metres.
float lit_past(vec3 point, float blur, float clearance) {
    vec3 at = (shadow_matrix * vec4(point, 1.0)).xyz - vec3(0.0, 0.0, clearance / 14.0);
    if (max(abs(at.x - 0.5), abs(at.y - 0.5)) > 0.49) return 1.0;
    const vec2 taps[8] = vec2[](
        vec2(0.95, 0.2), vec2(-0.2, 0.95), vec2(-0.95, -0.2), vec2(0.2, -0.95),
        vec2(0.28, 0.4), vec2(-0.4, 0.28), vec2(-0.28, -0.4), vec2(0.4, -0.28));
    float sum = 0.0;
    // `texture` needs derivatives, which are undefined once a neighbouring pixel has returned.
    for (int i = 0; i < 8; i++) sum += textureLod(shadow_map, at + vec3(taps[i] * blur / 14.0, 0.0), 0.0);
    return sum / 8.0;
}

float lit(vec3 point, float blur) { return lit_past(point, blur, 0.0); }
