uniform vec2 crop;
in vec4 p3d_Vertex;
out vec2 v_at;

void main() {
    v_at = 0.5 + 0.5 * crop * p3d_Vertex.xy;
    gl_Position = vec4(p3d_Vertex.xy, 0.0, 1.0);
}
