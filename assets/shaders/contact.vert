// A soft dark spot on the floor under a joint, which fades as the joint rises.
#include skin.glsl
uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
in vec4 spot;  // corner, radius, joint
out vec2 v_corner;
out float v_strength;

void main() {
    vec3 joint = p3d_Vertex * bone(spot.w);
    float radius = spot.z * length(bone(spot.w)[0].xyz);  // a scaled character's bones are scaled
    float height = max(joint.z, 0.0) / max(radius, 1e-9);
    v_corner = spot.xy;
    v_strength = 0.55 / (1.0 + 1.2 * height * height);
    vec2 corner = joint.xy + spot.xy * radius * (1.0 + 0.15 * height);
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(corner, 0.0, 1.0);
}
