// A round-ended line between two points, as a card that faces the eye.
uniform mat4 p3d_ModelViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
in vec4 p3d_Vertex;
in vec4 other;   // the far end, and the radius
in vec2 corner;
in vec4 paint;
out vec2 v_within;  // in radii from the middle
flat out float v_half;
flat out vec4 v_paint;

const float FEWEST_ROWS = 270.0;  // of pixels, in which a thin line is still unbroken

void main() {
    vec3 a = (p3d_ModelViewMatrix * p3d_Vertex).xyz, b = (p3d_ModelViewMatrix * vec4(other.xyz, 1.0)).xyz;
    vec3 to_eye = unit(-(a + b)), line = b - a - to_eye * dot(b - a, to_eye);
    float span = length(line);
    vec3 along = span > 1e-6 ? line / span : unit(cross(to_eye, vec3(0.3, 0.9, 0.1)));
    float radius = max(other.w * length(p3d_ModelViewMatrix[0].xyz), 1e-9);
    v_half = span / 2.0 / radius;
    vec3 end = corner.x < 0.0 ? a : b;
    float depth = max((p3d_ProjectionMatrix * vec4(end, 1.0)).w, 0.0);
    float width = max(radius, 2.0 * depth / abs(p3d_ProjectionMatrix[1][1]) / FEWEST_ROWS);
    v_within = corner * vec2(v_half + 1.0, width / radius);
    v_paint = paint;
    vec3 point = end + radius * corner.x * along + width * corner.y * cross(to_eye, along);
    gl_Position = p3d_ProjectionMatrix * vec4(point, 1.0);
}
