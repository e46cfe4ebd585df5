// glTF's physically based shading: Lambert under GGX, with the light that bounces more than once.
const float SHADOW_DEPTH = 0.8, SHADOW_CLEARANCE = 0.0;

// All that lighting needs to know of one point of a surface.
struct Spot {
    vec3 normal, to_eye;
    vec3 diffuse, specular;  // the latter seen head on
    float grazing;           // and seen edge on
    float alpha;             // its roughness, squared
    float facing;            // the cosine between the normal and the eye
    float rebound;           // the light that bounces again, for each unit that leaves at once
    float occlusion;
};

float fifth_power(float value) { return value * value * value * value * value; }

Spot spot_here(vec3 base, vec3 painted, vec3 normal, vec3 smooth_normal, vec3 to_eye, vec4 uvs) {
    Spot spot;
    vec4 finish = vec4(1.0);
#ifdef FINISH_MAP
    finish = texture(finish_map, placed(FINISH, uvs));
#endif
#ifdef SPECULAR
    spot.specular = v_finish.rgb * finish.rgb;
    spot.diffuse = base * (1.0 - max(max(spot.specular.r, spot.specular.g), spot.specular.b));
    spot.grazing = min(25.0 * (spot.specular.r + spot.specular.g + spot.specular.b), 1.0);
    float roughness = 1.0 - v_finish.a * finish.a;
#else
    float metallic = v_finish.x * finish.b, roughness = v_finish.y * finish.g;
    spot.specular = mix(vec3(v_finish.z), base, metallic);
    spot.diffuse = base * (1.0 - metallic) * (1.0 - v_finish.z);
    spot.grazing = mix(min(25.0 * v_finish.z, 1.0), 1.0, metallic);
#endif
    // A surface that curves within a pixel is rougher there, or its highlights would sparkle.
    vec3 curve = max(abs(dFdx(smooth_normal)), abs(dFdy(smooth_normal)));
    roughness = min(max(roughness, 0.045) + max(max(curve.x, curve.y), curve.z), 1.0);
    float alpha = roughness * roughness, facing = clamp(dot(normal, to_eye), 0.0, 1.0);
    spot.normal = normal;
    spot.to_eye = to_eye;
    spot.alpha = alpha;
    spot.facing = facing;
    // A rough fit to GGX's integral over the hemisphere.
    spot.rebound = alpha * (alpha * facing * (1.35 + 0.9 * alpha) + (1.0 - facing) * (0.8 - 0.7 * alpha));
    spot.occlusion = 1.0;
#ifdef OCCLUSION_MAP
    spot.occlusion = mix(1.0, texture(occlusion_map, placed(OCCLUSION, uvs)).r, occlusion_strength);
#endif
    return spot;
}

// What one lamp adds. Its colour is that of white paper facing it; `reached` is 0 in its shadow.
vec3 lamp_light(Spot spot, vec3 to_lamp, vec3 lamp, float reached) {
    vec3 halfway = unit(to_lamp + spot.to_eye);
    float slant = clamp(dot(spot.normal, to_lamp), 0.0, 1.0), aligned = clamp(dot(spot.normal, halfway), 0.0, 1.0);
    float alpha2 = spot.alpha * spot.alpha, spread = aligned * aligned * (alpha2 - 1.0) + 1.0;
    float hidden = slant * square_root(mix(spot.facing * spot.facing, 1.0, alpha2))
        + spot.facing * square_root(mix(slant * slant, 1.0, alpha2));
    float glint = 0.5 * alpha2 / max(spread * spread * hidden, 1e-12);
    float edge = fifth_power(1.0 - clamp(dot(spot.to_eye, halfway), 0.0, 1.0));
    vec3 mirrored = mix(spot.specular, vec3(spot.grazing), edge) * (1.0 + spot.specular * spot.rebound);
    return lamp * reached * slant * (spot.diffuse * (1.0 - edge * spot.grazing) + mirrored * glint);
}

// What the surroundings add, at a `level` of fill.
vec3 ambient_light(Spot spot, float level) {
    float alpha = spot.alpha, away = 1.0 - spot.facing;
    float edge = fifth_power(away) / (1.0 + alpha * away * (8.0 + 9.0 * alpha));
    vec3 once = mix(spot.specular, vec3(spot.grazing), edge);
    vec3 mirrored = once / (1.0 + spot.rebound * (1.0 - spot.specular));
    vec3 direction = unit(mix(reflect(-spot.to_eye, spot.normal), spot.normal, alpha * alpha));
    vec3 seen = level * surroundings(direction, MATT * alpha * alpha / (0.12 + 0.88 * alpha * alpha));
    // Under a sky they mirror that too, but never a colour that is to be keyed out.
    seen += 0.5 * on_stage * (1.0 - keyed) * mix(horizon, zenith, max(direction.z, 0.0)) * outdoors() * ease(-0.1 - alpha, 0.1 + alpha, direction.z);
    vec3 matt = level * surroundings(spot.normal, MATT) * spot.diffuse * (1.0 - edge * spot.grazing);
    return spot.occlusion * (matt + mirrored * seen);
}
