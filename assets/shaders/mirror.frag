uniform sampler2D eye;
in vec2 v_at;
out vec4 colour;

void main() { colour = vec4(texture(eye, v_at).rgb, 1.0); }
