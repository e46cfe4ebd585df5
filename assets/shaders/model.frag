// A model's surface: its maps are read here, and toon.glsl or physical.glsl lights it.
#include light.glsl
#include surroundings.glsl
#include slanted.glsl
#include maps.glsl
uniform float on_stage;  // 0 for a model in the room, which has the house's light and no shadow
in vec3 v_point, v_outward, v_normal, v_to_eye;
in vec4 v_uvs, v_colour, v_tangent;
flat in vec4 v_finish;
flat in float v_side;
out vec4 colour;

const float SOLID = 0.99;  // engine/finishes.py has the same

#if defined(TOON)
#include toon.glsl
#elif !defined(UNLIT)
#include physical.glsl
#endif

vec4 base_colour(vec4 uvs, out vec4 painted) {
#ifdef BASE_MAP
    vec2 at = placed(BASE, uvs);
    painted = slanted(base_map, at, dFdx(at), dFdy(at));
#else
    painted = vec4(1.0);
#endif
    return max(v_colour, 0.0) * painted;
}

// The front's normal, bent by the normal map.
vec3 bumped(vec3 normal, vec4 uvs) {
#ifdef NORMAL_MAP
    vec2 at = placed(NORMAL, uvs);
    vec3 bump = (2.0 * texture(normal_map, at).xyz - 1.0) * vec3(normal_scale, normal_scale, 1.0);
#ifdef TANGENTS
    vec3 right = unit(v_tangent.xyz), up = cross(normal, right) * (v_tangent.w < 0.0 ? -1.0 : 1.0);
#else
    // The ways in which u grows and v falls along the surface, from the neighbouring pixels.
    vec3 across = -dFdx(v_to_eye), above = -dFdy(v_to_eye);
    mat2x3 slopes = mat2x3(cross(above, normal), cross(normal, across)) * sign(dot(across, cross(above, normal)));
    vec3 right = slopes * vec2(dFdx(at.x), dFdy(at.x)), up = -(slopes * vec2(dFdx(at.y), dFdy(at.y)));
    right /= max(length(right), TINY);
    up /= max(length(up), TINY);
#endif
    return unit(mat3(right, up, normal) * bump);
#else
    return normal;
#endif
}

bool is_cut_away(float opacity) {
#if defined(OUTLINED) && defined(TWO_SIDED)
    if (v_side == 0.0 && !gl_FrontFacing) return true;  // a hull has only its inside
#endif
#if defined(CUT_OUT)
    return opacity < cutoff;
#elif defined(SOLID_SPOTS)
    return opacity < SOLID;
#elif defined(BLENDED) && defined(AFTER_SOLID_SPOTS)
    return opacity >= SOLID;
#elif defined(BLENDED)
    return opacity <= 0.0;
#else
    return false;
#endif
}

void main() {
    vec4 uvs = animated(v_uvs), painted;
    vec4 base = base_colour(uvs, painted);
#ifdef UNLIT
    vec3 light = base.rgb;
#else
    float side = (v_side < 0.0 || !gl_FrontFacing) ? -1.0 : 1.0;
    vec3 smooth_normal = unit(v_normal);
    Spot spot = spot_here(base.rgb, painted.rgb, side * bumped(smooth_normal, uvs), smooth_normal, unit(v_to_eye), uvs);
    vec3 glow = emission;
#ifdef EMISSION_MAP
    glow *= texture(emission_map, placed(EMISSION, uvs)).rgb;
#endif
    float reached = mix(1.0, lit_past(v_point + 0.02 * side * v_outward, 0.018, SHADOW_CLEARANCE), SHADOW_DEPTH * on_stage);
    vec3 light = glow + ambient_light(spot, mix(1.0, fill, on_stage));
    light += lamp_light(spot, key_direction, mix(KEY, key_colour, on_stage), reached);
#ifdef OUTLINED
    if (v_side == 0.0) light = outline_colour * mix(vec3(1.0), light, outline_lit);
#endif
    light = tone_mapped(light);
#endif
    // This comes last, as textures need their neighbouring pixels.
    if (is_cut_away(base.a)) discard;
    colour = vec4(to_srgb(mix(light, SILHOUETTE, shadows)), 1.0);
#ifdef BLENDED
    colour *= min(base.a, 1.0);
#endif
}
