// Three rows of a matrix for each bone of each character, and after each one's bones, its dials.
uniform samplerBuffer bones;
uniform ivec2 first;            // the character's first bone, and where its dials begin
uniform samplerBuffer shapes;   // for each morph target and vertex: its move, then its normal's
uniform ivec3 shaping;          // how many targets and vertices, and the first target's dial

mat3x4 bone(float joint) {
    int row = 3 * (first.x + int(joint + 0.5));
    return mat3x4(texelFetch(bones, row), texelFetch(bones, row + 1), texelFetch(bones, row + 2));
}

// Multiply a row vector by the result.
mat3x4 skinning(vec4 joints, vec4 weights) {
    mat3x4 pose = bone(joints.x) * weights.x + bone(joints.y) * weights.y;
    if (weights.z + weights.w > 0.0) pose += bone(joints.z) * weights.z + bone(joints.w) * weights.w;
    return pose;
}

// How far the morph targets move this vertex (0) or its normal (1).
vec3 shaped(int what) {
    vec3 move = vec3(0.0);
    for (int target = 0; target < shaping.x; target++) {
        int dial = shaping.z + target;
        float weight = texelFetch(bones, 3 * first.y + dial / 4)[dial % 4];
        if (weight != 0.0) move += weight * texelFetch(shapes, 2 * (target * shaping.y + gl_VertexID) + what).xyz;
    }
    return move;
}
