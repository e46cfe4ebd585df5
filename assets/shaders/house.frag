// The room round the stage: a dark floor and a ring of velvet, a sky, a lit cloth or a flat colour.
#include light.glsl
uniform mat4 p3d_ModelViewMatrixInverse;
in vec3 v_point;
out vec4 colour;

void main() {
    float angle = angle_of(v_point.x, v_point.y), height = v_point.z;
    float folds = angle * 150.0 + 2.2 * sin(angle * 37.0) + 1.4 * sin(angle * 83.0 + 0.1 * height);
    float crest = power(0.5 + 0.5 * sin(folds), 1.5);
    float lamp = ease(0.0, 1.6, height) * exp(-0.3 * height) * (0.62 + 0.38 * cos(angle - 0.4));
    vec3 velvet = vec3(0.125, 0.012, 0.012) * (0.25 + 0.75 * crest);
    float sky = outdoors();
    float hills = sky * (0.5 + 0.3 * sin(angle * 9.0 + 1.0) + 0.13 * sin(angle * 23.0) + 0.04 * sin(angle * 61.0));
    vec3 above = mix(zenith, horizon, exp(-mix(0.13, 0.55, sky) * max(height - 0.4 * sky, 0.0)));
    vec3 light = mix(ground_haze(), above, ease(hills - 0.015, hills + 0.015, height));
    light += velvet * lamp * curtain;

    vec3 eye = p3d_ModelViewMatrixInverse[3].xyz;
    float off_lamp = distance(unit(v_point - eye), unit(vec3(0.0, 0.0, 1.1) - eye));
    light = mix(light, mix(zenith, horizon, exp(-6.0 * off_lamp * off_lamp)), shadows);
    colour = vec4(mix(to_screen(light), horizon, keyed), 1.0);
}
