#include light.glsl
in vec2 v_corner;
in float v_strength;
out vec4 colour;

void main() {
    float inside = max(1.0 - dot(v_corner, v_corner), 0.0);
    colour = vec4(0.03, 0.015, 0.01, v_strength * inside * inside * (1.0 - keyed));
}
