uniform samplerBuffer bones;  // three rows of a matrix for each joint of each character
uniform int first_bone;

mat3x4 bone(float joint) {
    int row = 3 * (first_bone + int(joint + 0.5));
    return mat3x4(texelFetch(bones, row), texelFetch(bones, row + 1), texelFetch(bones, row + 2));
}

// `joints` is two joints and the second one's weight. Multiply a row vector by the result.
mat3x4 skinning(vec3 joints) {
    return bone(joints.x) * (1.0 - joints.z) + bone(joints.y) * joints.z;
}
