#include light.glsl
uniform vec2 scroll;     // the point of the floor that lies at the stage's centre
uniform float radius;
uniform vec4 rings[2];   // round performers: centre, radius, opacity
in vec3 v_point;
out vec4 colour;

// A chequer averaged over the pixel, so that it turns to grey in the distance and never shimmers.
float chequer(vec2 at) {
    vec2 width = fwidth(at) + 1e-4;
    vec2 high = abs(fract((at + 0.5 * width) / 2.0) - 0.5), low = abs(fract((at - 0.5 * width) / 2.0) - 0.5);
    vec2 wave = 2.0 * (low - high) / width;
    return 0.5 - 0.5 * wave.x * wave.y;
}

void main() {
    float out_from_centre = length(v_point.xy) / radius;
    vec2 at = v_point.xy + scroll;
    vec3 albedo = mix(vec3(0.085, 0.058, 0.045), vec3(0.19, 0.14, 0.105), chequer(at / 0.5));
    vec3 key = 0.85 * key_colour * lit(vec3(at, 0.01), 0.026);
    vec3 light = albedo * exp(-dot(v_point.xy, v_point.xy) / (pool * pool)) * (key + fill * vec3(0.26, 0.24, 0.27));
    light += mix(ground_haze(), albedo * 0.1 * fill, 0.55 * (1.0 - out_from_centre));
    for (int i = 0; i < 2; i++) {
        float off = abs(length(at - rings[i].xy) - rings[i].z);
        float edge = fwidth(off) + 1e-4;
        light = mix(light, vec3(0.95, 0.62, 0.06), rings[i].w * ease(0.012 + edge, 0.012 - edge, off));
    }
    colour = vec4(to_screen(light), ease(1.0, 0.75, out_from_centre) * (1.0 - shadows) * (1.0 - keyed));
}
