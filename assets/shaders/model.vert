// A model's surface. Its mesh may be there again, as its own back or as the hull of its outline.
#include skin.glsl
#include maps.glsl
uniform mat4 p3d_ModelViewProjectionMatrix, p3d_ModelViewMatrixInverse, p3d_ModelMatrix;
uniform mat4 p3d_ProjectionMatrix;
in vec4 p3d_Vertex;
in vec3 normal, grain, tint;  // the grain is u, v and opacity
in vec4 joints, weights, finish, tangent;
in vec2 second_uv;
in float side;  // 1 for the front, -1 for the back, and 0 for the hull
out vec3 v_point, v_outward, v_normal, v_to_eye;
out vec4 v_uvs, v_colour, v_tangent;
flat out vec4 v_finish;
flat out float v_side;

void main() {
    mat3x4 pose = skinning(joints, weights);
    mat2x3 moves = shaped();
    vec3 point = (p3d_Vertex + vec4(moves[0], 0.0)) * pose;
    vec3 outward = posed_normal(normal + moves[1], pose);
    v_point = point;
    v_outward = outward;
    v_normal = mat3(p3d_ModelMatrix) * outward;
    v_to_eye = mat3(p3d_ModelMatrix) * (p3d_ModelViewMatrixInverse[3].xyz - point);
    v_uvs = vec4(grain.xy, second_uv);
    v_colour = vec4(tint, grain.z) * base_factor;
    v_finish = finish * finish_factor;
    v_side = side;
#ifdef TANGENTS
    float mirrored = dot(pose[0].xyz, cross(pose[1].xyz, pose[2].xyz)) < 0.0 ? -1.0 : 1.0;
    v_tangent = vec4(mat3(p3d_ModelMatrix) * unit(vec4(tangent.xyz, 0.0) * pose), tangent.w * mirrored);
#else
    v_tangent = vec4(0.0);
#endif
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(point, 1.0);

#ifdef OUTLINED
    if (side != 0.0) return;
    float width = outline_width;
#ifdef OUTLINE_MAP
    width *= textureLod(outline_map, placed(OUTLINE, v_uvs), 0.0).g;
#endif
#ifdef OUTLINE_ON_SCREEN
    width *= gl_Position.w / abs(p3d_ProjectionMatrix[1].y) * length(p3d_ModelViewMatrixInverse[0].xyz);
#else
    width *= length(pose[0].xyz);  // it grows with the character
#endif
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(point + width * outward, 1.0);
    gl_Position.z += 1e-6 * gl_Position.w;  // where it has no width, the surface must win
#endif
}
