#include slanted.glsl
uniform sampler2D glyphs;
uniform vec4 clip;   // left, top, right, bottom
uniform vec3 paper;
uniform vec4 grid;   // its origin and spacing on the panel
in vec2 v_panel, v_within;
flat in vec4 v_shape, v_paint;
out vec4 colour;

const int BOX = 0, GLYPH = 1, RIBBON = 2, ARROW = 3, DOTS = 4;

void main() {
    int kind = int(v_shape.w + 0.5);
    vec2 across = dFdx(v_within), down = dFdy(v_within);
    float pixel = 0.7 * length(vec2(length(across), length(down))) + 1e-6;
    colour = v_paint;
    if (kind == GLYPH) {
        // A slightly sharper mipmap level than the hardware would choose keeps small text crisp.
        colour.a *= slanted(glyphs, v_within, 0.7 * across, 0.7 * down).r;
    } else if (kind == BOX) {
        vec2 beyond = abs(v_within) - v_shape.xy + v_shape.z;
        float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - v_shape.z;
        colour.a *= clamp(0.5 - outside / pixel, 0.0, 1.0);
    } else if (kind == DOTS) {
        vec2 cell = (fract((v_panel - grid.xy) / grid.z + 0.5) - 0.5) * grid.z;
        colour.a *= clamp(0.5 - (length(cell) - 1.1) / pixel, 0.0, 1.0);
    } else {
        // A ribbon or an arrowhead, with a halo of paper that parts it from whatever it crosses.
        float outside = abs(v_within.y) - v_shape.x;
        if (kind == ARROW) {
            float side = dot(vec2(v_within.x - v_shape.x, abs(v_within.y)), vec2(0.41, 0.912));
            outside = max(side, -v_within.x - v_shape.x * 0.8 - 0.35 * abs(v_within.y));
        } else {
            pixel *= 1.4;
        }
        colour.rgb = mix(paper, colour.rgb, v_shape.y > 0.0 ? clamp(0.5 - outside / pixel, 0.0, 1.0) : 1.0);
        colour.a *= clamp(0.5 - (outside - v_shape.y) / pixel, 0.0, 1.0);
    }
    if (any(lessThan(v_panel, clip.xy)) || any(greaterThan(v_panel, clip.zw))) colour.a = 0.0;
}
