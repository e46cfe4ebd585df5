uniform vec4 ray_colour;
in vec3 v_point;
out vec4 colour;

void main() { colour = vec4(ray_colour.rgb, ray_colour.a * mix(0.9, 0.35, v_point.y)); }
