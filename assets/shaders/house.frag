// The room round the stage: a dark floor, and a ring of velvet curtain that fades into the haze.
#include light.glsl
in vec3 v_point;
out vec4 colour;

void main() {
    float angle = atan(v_point.x, v_point.y), height = v_point.z;
    float folds = angle * 150.0 + 2.2 * sin(angle * 37.0) + 1.4 * sin(angle * 83.0 + 0.1 * height);
    float crest = pow(0.5 + 0.5 * sin(folds), 1.5);
    float lamp = smoothstep(0.0, 1.6, height) * exp(-0.3 * height) * (0.62 + 0.38 * cos(angle - 0.4));
    vec3 velvet = vec3(0.125, 0.012, 0.012) * (0.25 + 0.75 * crest);
    colour = vec4(to_screen(HAZE * exp(-0.13 * height) + velvet * lamp), 1.0);
}
