#include skin.glsl
uniform mat4 shadow_matrix;
in vec4 p3d_Vertex;
in vec4 joints, weights;
#ifdef HOLED
in vec3 grain;  // u, v and opacity
in vec2 second_uv;
out vec4 v_uvs;
out float v_opacity;
#endif

void main() {
    vec3 at = (shadow_matrix * vec4((p3d_Vertex + vec4(shaped()[0], 0.0)) * skinning(joints, weights), 1.0)).xyz;
    gl_Position = vec4(2.0 * at - 1.0, 1.0);
#ifdef HOLED
    v_uvs = vec4(grain.xy, second_uv);
    v_opacity = grain.z;
#endif
}
