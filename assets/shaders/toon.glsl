// MToon 1.0. Avatars are painted for a light of 1, which the key and the fill together come to.
const float TOON_KEY = 0.75, TOON_FILL = 1.35;
// A face is drawn with no shadow of its own nose or fringe, so only what is further off casts one.
const float SHADOW_DEPTH = 1.0, SHADOW_CLEARANCE = 0.25;
uniform mat4 p3d_ViewMatrixInverse;

// All that lighting needs to know of one point of a surface.
struct Spot {
    vec3 normal;
    vec3 lit, shade, rim;
    float shift;
};

Spot spot_here(vec3 base, vec3 painted, vec3 normal, vec3 smooth_normal, vec3 to_eye, vec4 uvs) {
    Spot spot = Spot(normal, base, v_finish.rgb, vec3(0.0), shading_shift);
#if defined(SHADE_MAP)
    spot.shade *= texture(shade_map, placed(SHADE, uvs)).rgb;
#elif defined(SHADE_AS_BASE)
    spot.shade *= painted;
#endif
#ifdef SHIFT_MAP
    spot.shift += shift_scale * texture(shift_map, placed(SHIFT, uvs)).r;
#endif
    spot.rim = rim_colour * power(clamp(1.0 - dot(normal, to_eye) + rim_lift, 0.0, 1.0), rim_power);
#ifdef MATCAP_MAP
    vec3 right = unit(cross(p3d_ViewMatrixInverse[1].xyz, to_eye)), up = cross(to_eye, right);
    vec2 on_ball = 0.5 + 0.495 * vec2(dot(right, normal), -dot(up, normal));
    spot.rim += matcap_colour * texture(matcap_map, placed(MATCAP, on_ball.xyxy)).rgb;
#endif
#ifdef RIM_MAP
    spot.rim *= texture(rim_map, placed(RIM, uvs)).rgb;
#endif
    return spot;
}

// What one lamp adds; `reached` is 0 in its shadow, where the colour is the shade's.
vec3 lamp_light(Spot spot, vec3 to_lamp, vec3 lamp, float reached) {
    float soft = max(1.0 - toony, 1e-4);
    float shading = clamp(0.5 + 0.5 * (dot(spot.normal, to_lamp) + spot.shift) / soft, 0.0, 1.0);
    return TOON_KEY * lamp * (mix(spot.shade, spot.lit, shading * reached) + rim_lit * spot.rim);
}

// What the surroundings add, at a `level` of fill, and the share of the rim that needs no light.
vec3 ambient_light(Spot spot, float level) {
    vec3 around = TOON_FILL * level * mix(BELOW, ABOVE, 0.5 + 0.5 * spot.normal.z * (1.0 - evenness));
    return around * spot.lit + mix(vec3(1.0), around, rim_lit) * spot.rim;
}
