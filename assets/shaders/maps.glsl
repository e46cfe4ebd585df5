// A material's numbers and textures, as render/shading.py lays them out. That also defines the
// names that the #if lines test, so a material pays only for what it has.
uniform vec4 factors[8];
#define base_factor factors[0]
#define finish_factor factors[1]
#define emission factors[2].rgb
#define cutoff factors[2].w
#define normal_scale factors[3].x
#define occlusion_strength factors[3].y
#define outline_width factors[3].z
#define evenness factors[3].w
#define shading_shift factors[4].x
#define shift_scale factors[4].y
#define toony factors[4].z
#define rim_lift factors[4].w
#define rim_colour factors[5].rgb
#define rim_power factors[5].w
#define matcap_colour factors[6].rgb
#define rim_lit factors[6].w
#define outline_colour factors[7].rgb
#define outline_lit factors[7].w
uniform vec3 uv_speed;  // u, v and radians, a second
uniform float seconds;

const int BASE = 0, FINISH = 1, NORMAL = 2, OCCLUSION = 3, EMISSION = 4, SHADE = 5, SHIFT = 6;
const int MATCAP = 7, RIM = 8, OUTLINE = 9, MOTION = 10;
uniform vec4 placings[22];  // for each: a 2 by 2 matrix; then an offset, and which set of u and v
uniform sampler2D base_map, finish_map, normal_map, occlusion_map, emission_map, shade_map;
uniform sampler2D shift_map, matcap_map, rim_map, outline_map, motion_map;

// Where a map is read, given both sets of u and v.
vec2 placed(int map, vec4 uvs) {
    vec4 matrix = placings[2 * map], rest = placings[2 * map + 1];
    return mat2(matrix.xy, matrix.zw) * mix(uvs.xy, uvs.zw, rest.z) + rest.xy;
}

// MToon's UV animation: a turn about the texture's middle, and then a scroll.
vec4 animated(vec4 uvs) {
#ifdef MOVING
    vec3 moved = uv_speed * seconds;
#ifdef MOTION_MAP
    moved *= texture(motion_map, placed(MOTION, uvs)).b;
#endif
    mat2 turn = mat2(cos(moved.z), -sin(moved.z), sin(moved.z), cos(moved.z));
    return vec4(turn * (uvs.xy - 0.5), turn * (uvs.zw - 0.5)) + 0.5 + moved.xyxy;
#else
    return uvs;
#endif
}
