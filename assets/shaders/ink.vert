// Everything flat on a panel. An anchor pans and zooms with the canvas; its offset keeps its size.
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform vec4 viewport;  // pan, zoom, and the scale of offsets
in vec4 p3d_Vertex;
in vec4 place;  // offset, then the place within the shape
in vec4 shape;  // half-width, half-height, corner radius, kind
in vec4 paint;
out vec2 v_panel, v_within;
flat out vec4 v_shape, v_paint;

void main() {
    v_panel = viewport.xy + viewport.z * p3d_Vertex.xy + viewport.w * place.xy;
    v_within = place.zw;
    v_shape = shape;
    v_paint = paint;
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(v_panel.x, -v_panel.y, 0.0, 1.0);
}
