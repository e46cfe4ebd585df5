#include skin.glsl
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelViewMatrixInverse;
uniform mat4 p3d_ModelMatrix;
in vec4 p3d_Vertex;
in vec3 normal, grain, tint;
in vec4 joints, weights;
out vec3 v_shadowed, v_normal, v_to_eye, v_grain, v_tint;

void main() {
    mat3x4 pose = skinning(joints, weights);
    mat2x3 moves = shaped();
    vec3 point = (p3d_Vertex + vec4(moves[0], 0.0)) * pose;
    vec3 outward = posed_normal(normal + moves[1], pose);
    v_shadowed = point + 0.02 * outward;
    v_normal = mat3(p3d_ModelMatrix) * outward;
    v_to_eye = mat3(p3d_ModelMatrix) * (p3d_ModelViewMatrixInverse[3].xyz - point);
    v_grain = grain;
    v_tint = tint;
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(point, 1.0);
}
