// An onion skin: little more than an outline.
uniform vec4 ghost;
in vec3 v_normal, v_to_eye;
out vec4 colour;

void main() {
    float edge = 1.0 - abs(dot(unit(v_normal), unit(v_to_eye)));
    colour = vec4(ghost.rgb, ghost.a * (0.3 + 0.9 * edge * edge));
}
