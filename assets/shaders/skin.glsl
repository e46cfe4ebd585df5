// Three rows of a matrix for each bone of each character, and after each one's bones, its dials.
uniform samplerBuffer bones;
uniform ivec2 first;            // the character's first bone, and where its dials begin
uniform samplerBuffer shapes;   // the morph targets' changes, vertex by vertex; see engine/body.py
uniform ivec2 shaping;          // how many vertices they have, or 0, and the first target's dial
const int PAGE = 4096;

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

// Where a normal points in a pose. Under an uneven scale it does not turn as the surface does.
vec3 posed_normal(vec3 normal, mat3x4 pose) {
    vec3 x = pose[0].xyz, y = pose[1].xyz, z = pose[2].xyz;
    mat3 cofactors = mat3(cross(y, z), cross(z, x), cross(x, y));
    return unit(normal * cofactors) * (dot(x, cofactors[0]) < 0.0 ? -1.0 : 1.0);
}

// How far the morph targets move this vertex (column 0) and its normal (column 1).
mat2x3 shaped() {
    mat2x3 moves = mat2x3(0.0);
    if (shaping.x == 0) return moves;
    ivec3 listing = ivec3(texelFetch(shapes, gl_VertexID % shaping.x).xyz);  // a mesh may repeat
    for (int change = 0; change < listing.z; change++) {
        int texel = listing.x * PAGE + listing.y + 2 * change;
        vec4 move = texelFetch(shapes, texel);
        int dial = shaping.y + int(move.w);
        float weight = texelFetch(bones, 3 * first.y + dial / 4)[dial % 4];
        if (weight != 0.0) moves += weight * mat2x3(move.xyz, texelFetch(shapes, texel + 1).xyz);
    }
    return moves;
}
