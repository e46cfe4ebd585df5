// Fits a picture to a wall. Points are shares of the frame or of the picture, from the top left.
uniform sampler2D eye;
uniform vec4 fit[15];
#define blend fit[3]      // each edge's ramp: left, top, right, bottom
#define part fit[4]       // of the whole picture
#define master fit[5].x
#define gamma fit[5].y
#define flip fit[5].z
#define pattern int(fit[5].w)
#define masks int(fit[6].x)
in vec2 v_at;
out vec4 colour;

float cross2(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

// Two opposite ramps add up to one.
float ramp(float at, float width) { return width > 0.0 ? ease(0.0, width, at) : 1.0; }

float unmasked(vec2 at, vec4 first, vec4 second) {
    vec2 corners[4] = vec2[](first.xy, first.zw, second.xy, second.zw);
    bool inside = false;
    float gap = 1.0;
    for (int i = 0; i < 4; i++) {
        vec2 a = corners[i], side = corners[(i + 1) % 4] - a, to = at - a;
        gap = min(gap, length(to - side * clamp(dot(to, side) / (dot(side, side) + 1e-9), 0.0, 1.0)));
        if ((to.y >= 0.0) != (to.y >= side.y) && cross2(side, to) * side.y > 0.0) inside = !inside;
    }
    return inside ? 0.0 : ease(0.0, 0.004, gap);
}

vec3 tested(vec2 at) {
    if (pattern == 2) return vec3(1.0);
    if (pattern == 3) return vec3(0.5);
    if (pattern == 4) {
        int bar = int(clamp(at.x * 8.0, 0.0, 7.0));  // % is undefined for a negative
        return at.y > 0.75 ? vec3(floor(at.x * 16.0) / 15.0) : 0.75 * vec3(bar % 4 < 2, bar < 4, bar % 2 == 0);
    }
    vec2 cells = at * vec2(16.0, 9.0), off = abs(fract(cells + 0.5) - 0.5) / (fwidth(cells) + 1e-9);
    float out_from_middle = length(cells - vec2(8.0, 4.5));
    float line = min(min(off.x, off.y), abs(out_from_middle - 4.0) / (fwidth(out_from_middle) + 1e-9));
    // A red cell at the top left shows which way round it is.
    return mix(vec3(1.0), max(cells.x, cells.y) < 1.0 ? vec3(0.8, 0.1, 0.1) : vec3(0.06), clamp(line - 0.5, 0.0, 1.0));
}

void main() {
    vec2 frame = vec2(mix(v_at.x, 1.0 - v_at.x, flip), 1.0 - v_at.y);
    vec3 point = vec3(frame, 1.0) * mat3(fit[0].xyz, fit[1].xyz, fit[2].xyz);
    vec2 at = point.xy / max(point.z, 1e-9), edge = min(at, 1.0 - at) / (fwidth(at) + 1e-9);
    float light = point.z > 0.0 ? clamp(min(edge.x, edge.y) + 0.5, 0.0, 1.0) : 0.0;
    light *= ramp(at.x, blend.x) * ramp(at.y, blend.y) * ramp(1.0 - at.x, blend.z) * ramp(1.0 - at.y, blend.w);
    for (int i = 0; i < masks; i++) light *= unmasked(frame, fit[7 + 2 * i], fit[8 + 2 * i]);
    vec3 picture = pattern > 0 ? tested(mix(part.xy, part.zw, at)) : texture(eye, vec2(at.x, 1.0 - at.y)).rgb;
    colour = vec4(light > 0.0 ? picture * power(light, 1.0 / gamma) * master : vec3(0.0), 1.0);
}
