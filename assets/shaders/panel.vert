// A panel's triangles, as Dear ImGui has made them. Y runs down the panel.
uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
in vec2 within;  // of its texture
in vec4 p3d_Color;
in vec4 clip;    // left, top, right, bottom
in float source; // which texture
out vec2 v_panel, v_within;
out vec4 v_paint;
flat out vec4 v_clip;
flat out int v_source;

void main() {
    v_panel = p3d_Vertex.xy;
    v_within = within;
    v_paint = p3d_Color;
    v_clip = clip;
    v_source = int(source + 0.5);
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(v_panel.x, -v_panel.y, 0.0, 1.0);
}
