// GLSL leaves these built-in functions undefined for some arguments, and drivers differ in what
// they give. Every shader is given this file, and uses these in their place.
const float TINY = 1e-20;

// pow, with a negative base counted as 0. Multisampling extrapolates colours to below 0.
float power(float base, float exponent) { return base > 0.0 ? pow(base, exponent) : 0.0; }

vec3 power(vec3 base, float exponent) {
    return vec3(power(base.x, exponent), power(base.y, exponent), power(base.z, exponent));
}

// sqrt, with a negative counted as 0.
float square_root(float value) { return sqrt(max(value, 0.0)); }

// normalize, which gives +Z for a vector with no direction.
vec3 unit(vec3 vector) {
    float largest = max(max(abs(vector.x), abs(vector.y)), abs(vector.z));
    return largest > TINY ? normalize(vector / largest) : vec3(0.0, 0.0, 1.0);
}

// atan(y, x), which gives 0 at the origin.
float angle_of(float y, float x) { return abs(x) + abs(y) > TINY ? atan(y, x) : 0.0; }

// smoothstep, from 0 at `start` to 1 at `end`, which may come in either order or be equal.
float ease(float start, float end, float at) {
    if (start == end) return step(start, at);
    return smoothstep(0.0, 1.0, (at - start) / (end - start));
}
