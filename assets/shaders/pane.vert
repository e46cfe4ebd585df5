// A viewing window's picture, on the panel.
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform vec4 pane;  // centre, and half the size
in vec4 p3d_Vertex;
out vec2 v_at;

void main() {
    v_at = 0.5 + 0.5 * p3d_Vertex.xy;
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(vec2(pane.x, -pane.y) + pane.zw * p3d_Vertex.xy, 0.0, 1.0);
}
