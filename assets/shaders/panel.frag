#include slanted.glsl
uniform sampler2D letters, thumbnails, monitor;
uniform float opacity;
in vec2 v_panel, v_within;
in vec4 v_paint;
flat in vec4 v_clip;
flat in int v_source;
out vec4 colour;

const int GLYPHS = 1, THUMBNAILS = 2, MONITOR = 3;  // as PanelTexture has them

void main() {
    vec2 across = dFdx(v_within), down = dFdy(v_within);
    colour = v_paint;
    if (v_source == THUMBNAILS) {
        colour *= textureGrad(thumbnails, v_within, 0.7 * across, 0.7 * down);
    } else if (v_source == MONITOR) {
        colour.rgb *= textureLod(monitor, v_within, 0.0).rgb;
    } else if (across != vec2(0.0) || down != vec2(0.0)) {  // a plain fill has one texel, all white
        // A slightly sharper mipmap level than the hardware would choose keeps small text crisp.
        colour.a *= slanted(letters, v_within, 0.7 * across, 0.7 * down).r;
    }
    // A scissor cannot tilt, so each triangle is clipped here.
    bool is_clipped = any(lessThan(v_panel, v_clip.xy)) || any(greaterThan(v_panel, v_clip.zw));
    colour.a *= is_clipped ? 0.0 : opacity;
}
