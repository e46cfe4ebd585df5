// The shadow of a cut-out, or of something that is seen through.
#include maps.glsl
in vec4 v_uvs;
in float v_opacity;

void main() {
    float opacity = v_opacity * base_factor.a;
#ifdef BASE_MAP
    opacity *= texture(base_map, placed(BASE, animated(v_uvs))).a;
#endif
#ifdef CUT_OUT
    if (opacity < cutoff) discard;
#else
    // Each square of four texels has as many filled as its opacity asks, and the blur evens them.
    ivec2 corner = ivec2(gl_FragCoord.xy) & 1;
    if (4.0 * opacity < float(2 * (corner.x ^ corner.y) + corner.y) + 0.5) discard;
#endif
}
