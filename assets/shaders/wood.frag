#include light.glsl
uniform float on_stage;  // 0 for controllers, which have no grain and take no shadow
in vec3 v_shadowed, v_normal, v_to_eye, v_grain, v_tint;
out vec4 colour;

void main() {
    vec3 normal = unit(v_normal), to_eye = unit(v_to_eye), g = v_grain;
    float wander = 0.004 * sin(g.z * 17.0 + g.x * 31.0) + 0.002 * sin(g.z * 43.0 + g.y * 57.0);
    float rings = (length(g.xy) + 0.045 * g.z + wander) * 520.0;
    float figure = sin(rings + 1.3 * sin(rings * 0.37)) * clamp(1.2 - 0.5 * fwidth(rings), 0.0, 1.0);
    vec3 albedo = to_linear(v_tint) * (1.0 + on_stage * figure * vec3(0.06, 0.085, 0.12));

    float facing = dot(normal, key_direction);
    float key = clamp((facing + 0.2) / 1.2, 0.0, 1.0) * mix(1.0, lit(v_shadowed, 0.018), 0.8 * on_stage);
    vec3 ambient = mix(vec3(0.13, 0.085, 0.06), vec3(0.2, 0.2, 0.24), normal.z * 0.5 + 0.5);
    float front = max(dot(normal, to_eye), 0.0);
    float varnish = power(max(dot(normal, unit(key_direction + to_eye)), 0.0), 36.0);
    vec3 rim = vec3(0.5, 0.56, 0.75) * power(1.0 - front, 3.0) * ease(0.3, -0.6, facing) * 0.22;
    vec3 lamp = mix(KEY, key_colour, on_stage);
    float soft = mix(1.0, fill, on_stage);
    vec3 light = albedo * (0.95 * lamp * key + soft * (ambient + 0.12 * front)) + lamp * varnish * key * 0.14 + soft * rim;
    light = mix(light, SILHOUETTE, shadows);
    colour = vec4(to_screen(light), 1.0);
}
