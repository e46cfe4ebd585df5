"""No shader relies on what GLSL leaves undefined, which llvmpipe forgives and GPUs may not."""

import contextlib
import re

import pytest
from panda3d import core as p3d

from vrcanvas import files, settings
from vrcanvas.render import nodes
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.lens import Lens

FOLDER = files.DATA / "assets" / "shaders"
# Chapter 8 of the GLSL 3.30 specification leaves each of these undefined for some arguments.
PARTIAL = "pow|sqrt|inversesqrt|log|log2|normalize|smoothstep|asin|acos|atan|acosh|atanh|inverse"
# A driver that notes each call whose result is undefined.
STRICT = """#version 330
bool undefined = false;
float checked(float result, bool bad) { undefined = undefined || bad; return result; }
#define pow(x, y) checked(pow(x, y), (x) < 0.0 || ((x) == 0.0 && (y) <= 0.0))
#define sqrt(x) checked(sqrt(x), (x) < 0.0)
#define atan(y, x) checked(atan(y, x), (x) == 0.0 && (y) == 0.0)
#define smoothstep(a, b, x) checked(smoothstep(a, b, x), (a) >= (b))
#define normalize(v) (normalize(v) * checked(1.0, dot(v, v) == 0.0))
"""
VALUES = {
    "power(-0.5, 3.0)": 0.0,
    "power(0.0, 2.2)": 0.0,
    "power(vec3(-1.0, 0.25, 0.0), 0.5).y": 0.5,
    "square_root(-1.0)": 0.0,
    "square_root(0.16)": 0.4,
    "unit(vec3(0.0)).z": 1.0,
    "unit(vec3(3e-19, 4e-19, 0.0)).x": 0.6,
    "unit(vec3(3e25, 4e25, 0.0)).y": 0.8,
    "angle_of(0.0, 0.0)": 0.0,
    "angle_of(1.0, 1.0)": 0.7854,
    "ease(0.0, 4.0, 1.0)": 0.15625,
    "ease(4.0, 0.0, 1.0)": 0.84375,
    "ease(4.0, 0.0, 5.0)": 0.0,
    "ease(2.0, 2.0, 3.0)": 1.0,
}


def test_shaders_call_only_functions_that_are_defined_everywhere():
    sources = {path.name: path.read_text("utf-8") for path in FOLDER.iterdir()}
    calls = {
        name: re.findall(rf"\b({PARTIAL})\s*\(", re.sub(r"//.*", "", text))
        for name, text in sources.items()
    }
    assert [name for name, found in calls.items() if found] == ["defined.glsl"]


def test_the_replacements_are_right_and_defined_at_the_edges():
    cases = "".join(
        f"if (column == {column}) value = {call};\n" for column, call in enumerate(VALUES)
    )
    main = f"""out vec4 colour;
    void main() {{
        int column = int(gl_FragCoord.x);
        float value = 0.0;
        {cases}
        colour = vec4(value, float(undefined || isnan(value)), 1.0, 1.0);
    }}"""
    vertex = "#version 330\n" + (FOLDER / "mirror.vert").read_text("utf-8")
    fragment = STRICT + (FOLDER / "defined.glsl").read_text("utf-8") + main
    with contextlib.closing(Graphics(settings.read(), windowed=False)) as graphics:
        buffer, texture = graphics.flat_buffer("values", (len(VALUES), 1))
        card = nodes.attach(scene := p3d.NodePath("scene"), "card", nodes.square(1.0))
        card.set_shader(p3d.Shader.make(p3d.Shader.SL_GLSL, vertex, fragment))
        card.set_shader_input("crop", p3d.LVecBase2f(1, 1))
        Lens(buffer, scene)
        graphics.render()
        values, undefined, drawn = graphics.pixels(texture)[0].T / 255
    assert drawn.all() and not undefined.any()
    assert dict(zip(VALUES, values, strict=True)) == pytest.approx(VALUES, abs=0.005)
