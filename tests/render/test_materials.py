"""What three.js cannot check of materials: shadows, the theatre, and where we mean to differ."""

import numpy as np
import pytest

import vrcanvas
from tests.support.sample_sheets import GOLD, HOLES, PATCHES, WHITE
from tests.support.swatches import RED, YELLOW, Swatches, ball, card, paint, quarters
from tests.support.viewers import View, difference, frame_of, view_of
from vrcanvas.engine import body
from vrcanvas.engine.look import BACKDROPS, Look
from vrcanvas.motion.stance import Stance

FRONT = View((0, 1, 4), (0, 1, 0), 16, (48, 48))
UNLIT = {"KHR_materials_unlit": {}}
CENTRE_STAGE = (0.0, 0.0)


def model(path, *pieces, sheet=None, **node):
    """A metre above the middle of the stage."""
    sheet = sheet or Swatches()
    sheet.add("piece", *pieces, **{"translation": [0, 1, 0]} | node)
    return sheet.write(path)


def middle(picture):
    return picture[len(picture) // 2, picture.shape[1] // 2]


@pytest.fixture
def shadows_under(ours):
    """How much light each quarter of a level card lets reach the floor, seen from beneath it."""

    def measure(path, left_out=()):
        view = View((0, 0.9, 0.001), (0, 0, 0), 60, (32, 32))
        frame, wardrobe = frame_of([path], view, CENTRE_STAGE)
        frame = frame._replace(look=Look(direction=(0.0, -0.02, 0.9998), fill=0.0))
        ((key, whole),) = wardrobe.bodies.items()
        wardrobe = wardrobe._replace(bodies={key: body.without(whole, left_out)})
        shaded, clear = (
            (ours(shown, wardrobe, view.size, room=True)[..., 0] / 255) ** 2.2
            for shown in (frame, frame._replace(offstage=frozenset({0})))
        )
        spots = (slice(6, 11), slice(21, 26))
        return [shaded[y, x].mean() / clear[y, x].mean() for y in spots for x in spots]

    return measure


@pytest.mark.parametrize(
    ("mode", "let_through"),
    [("OPAQUE", [0, 0, 0, 0]), ("MASK", [0, 0, 1, 1]), ("BLEND", [0, 0.25, 0.75, 1])],
)
def test_a_shadow_has_the_holes_of_what_casts_it(mode, let_through, shadows_under, tmp_path):
    sheet, level = Swatches(), [-(0.5**0.5), 0, 0, 0.5**0.5]
    material = paint(WHITE, texture=sheet.texture(HOLES), alphaMode=mode)
    path = model(tmp_path / "card.glb", (card(half=0.6), material), sheet=sheet, rotation=level)
    assert shadows_under(path) == pytest.approx(let_through, abs=0.2)
    assert shadows_under(path, left_out={0}) == pytest.approx([1] * 4, abs=0.2)


def test_specular_and_glossiness_look_like_the_same_metal_and_roughness(ours, tmp_path):
    sheet, pairs = Swatches(), {}
    glosses = quarters(*[(255, 226, 158, level) for level in (40, 100, 160, 220)])  # sRGB gold
    roughnesses = quarters(*[(0, 255 - level, 255) for level in (40, 100, 160, 220)])
    pairs["plastic"] = (
        paint(WHITE, texture=sheet.texture(PATCHES), roughness=0.3),
        {"diffuseTexture": sheet.texture(PATCHES), "specularFactor": [0.04] * 3}
        | {"glossinessFactor": 0.7},
    )
    pairs["gold"] = (
        paint(GOLD, metallic=1, roughness=1, finish=sheet.texture(roughnesses)),
        {"diffuseFactor": [0, 0, 0, 1], "specularGlossinessTexture": sheet.texture(glosses)},
    )
    for name, (metal, gloss) in pairs.items():
        sheet.add(name, (ball(), metal))
        sheet.add(f"glossy {name}", (ball(), paint(KHR_materials_pbrSpecularGlossiness=gloss)))
    view = view_of(sheet)._replace(eye=(3, -0.5, 80), view=0.716)
    tiles = sheet.tiles(ours(*frame_of([sheet.write(tmp_path / "a.glb")], view), view.size))
    assert all(difference(tiles[name], tiles[f"glossy {name}"]) < 2 for name in pairs)
    assert difference(tiles["gold"], tiles["plastic"]) > 50


def test_blended_characters_are_sorted_by_where_they_stand_and_who_looks(ours, tmp_path):
    paths = [
        model(
            tmp_path / f"{index}.glb",
            (card(), paint(tint, alphaMode="BLEND", doubleSided=True, **UNLIT)),
        )
        for index, tint in enumerate([(1, 0, 0, 0.5), (0, 0, 1, 0.5)])
    ]
    red_on_blue, blue_on_red = (128, 0, 64, 191), (64, 0, 128, 191)
    for view, upstage, expected in (
        (FRONT, 0.5, red_on_blue),
        (FRONT, -0.5, blue_on_red),
        (FRONT._replace(eye=(0, 1, -4)), 0.5, blue_on_red),
    ):
        seen = ours(*frame_of(paths, view, marks=[Stance(), Stance(0, upstage)]), view.size)
        assert middle(seen) == pytest.approx(expected, abs=2)


def test_the_solid_parts_of_a_blended_mesh_hide_the_rest_of_it(ours, tmp_path):
    """The far card comes later in the mesh, so with no depth it would be drawn over the near."""
    sheet, near, far = Swatches(), card(0.2), card(-0.2)
    near["TEXCOORD_0"], far["TEXCOORD_0"] = np.full((4, 2), 0.25), np.full((4, 2), (0.75, 0.25))
    far["indices"] = far["indices"] + 4
    both = {name: np.concatenate([near[name], far[name]]) for name in near}
    material = paint(WHITE, texture=sheet.texture(HOLES), alphaMode="BLEND", **UNLIT)
    path = model(tmp_path / "a.glb", (both, material), sheet=sheet)
    assert middle(ours(*frame_of([path], FRONT), FRONT.size)) == pytest.approx(HOLES[0, 0], abs=1)


def test_glass_shows_what_is_behind_it_and_the_floor_shows_through(ours, tmp_path):
    glass = paint(WHITE, KHR_materials_transmission={"transmissionFactor": 1})
    view = FRONT._replace(eye=(0, 3, 1.5), view=8)
    frame, wardrobe = frame_of([model(tmp_path / "a.glb", (card(), glass))], view, CENTRE_STAGE)
    opacity = middle(ours(frame, wardrobe, view.size))[3] / 255
    assert opacity == pytest.approx(0.15, abs=0.01)
    pane = middle(ours(frame, wardrobe, view.size))[:3]
    floor = middle(ours(frame._replace(offstage={0}), wardrobe, view.size, room=True))[:3]
    seen = middle(ours(frame, wardrobe, view.size, room=True))[:3]
    assert seen == pytest.approx(pane + (1 - opacity) * floor, abs=3)


def test_a_mirror_shines_in_the_dark_and_takes_a_sky_but_never_a_green_screen(ours, tmp_path):
    path = model(tmp_path / "a.glb", (ball(), paint(WHITE, metallic=1, roughness=0.1)))
    frame, wardrobe = frame_of([path], FRONT, CENTRE_STAGE)
    seen = {
        name: ours(frame._replace(look=Look(backdrop=BACKDROPS[name])), wardrobe, (48, 48), True)
        for name in ("black", "green", "day", "shadow")
    }
    mirrors = {name: picture[16:24, 16:32, :3].mean(axis=(0, 1)) for name, picture in seen.items()}
    assert mirrors["black"].min() > 120 and seen["black"][0, 0, :3].max() < 3
    assert mirrors["green"] == pytest.approx(mirrors["black"], abs=1)
    assert seen["green"][0, 0, :3].tolist() == [0, 255, 0]
    assert mirrors["day"][2] > mirrors["black"][2] + 15
    assert mirrors["shadow"].max() < 25, "a shadow play has only silhouettes"


def test_an_outline_and_a_back_follow_morph_targets(ours, tmp_path):
    line = {"outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.05}
    material = paint((1, 1, 1, 0.7), alphaMode="BLEND", doubleSided=True, VRMC_materials_mtoon=line)
    sheet = Swatches()
    sheet.add("ball", (ball(0.2), material), translation=[0, 1, 0])
    growth = sheet.builder.accessor(ball(0.2)["POSITION"], bounded=True)
    sheet.json["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": growth}]
    small, large = sheet.write(tmp_path / "a.glb"), model(tmp_path / "b.glb", (ball(0.4), material))
    grown = ours(*frame_of([small], FRONT, morphs=[np.ones(1, "f4")]), FRONT.size)
    assert difference(grown, ours(*frame_of([large], FRONT), FRONT.size)) < 0.5


def test_an_expression_changes_the_colour_and_the_texture_of_one_performer(ours, tmp_path):
    sheet = Swatches()
    material = paint(WHITE, texture=sheet.texture(PATCHES), **UNLIT)
    shape = card(half=0.2) | {"TEXCOORD_0": np.full((4, 2), 0.25)}
    expressions = {
        "happy": {"textureTransformBinds": [{"material": 0, "offset": [0.5, 0.5]}]},
        "sad": {
            "materialColorBinds": [{"material": 0, "type": "color", "targetValue": [0, 1, 1, 1]}]
        },
    }
    vrm = {
        "specVersion": "1.0",
        "humanoid": {"humanBones": {}},
        "expressions": {"preset": expressions},
    }
    sheet.json["extensions"] = {"VRMC_vrm": vrm}
    path = model(tmp_path / "a.vrm", (shape, material), sheet=sheet)
    names = np.array([morph.name for morph in vrcanvas.load(path).skeleton.morphs])
    morphs = [
        np.float32(weight * (names == name))
        for name, weight in (("happy", 1), ("sad", 0.75), ("sad", 0))
    ]
    view, marks = FRONT._replace(size=(144, 48)), [Stance(x, 0) for x in (-1.12, 0, 1.12)]
    seen = ours(*frame_of([path] * 3, view, marks=marks, morphs=morphs), view.size)
    dimmed = (123, *RED[1:])  # a quarter of the light of 230
    assert seen[24, 24::48, :3] == pytest.approx(np.array([YELLOW, dimmed, RED]), abs=1)


def test_the_reported_tree_casts_the_shadow_of_a_tree(ours, data):
    """From above, with the lamp at 45° behind it, its card's shadow lies flat before it."""
    path = data / "reported" / "set.glb"
    whole = body.body_of(vrcanvas.load(path).skeleton)
    (tree,) = (part for part in whole.parts if part.finish.material.alpha_mode == "MASK")
    (left, _, depth), (right, high, _) = np.sort(tree.vertices[:, :3], axis=0)[[0, -1]]
    x, z = float(left + right) / 2, float(depth + high / 2)
    view = View((x, 12, z + 0.01), (x, 0, z), 20, (64, 64))
    frame, wardrobe = frame_of([path], view, (x, -z))
    frame = frame._replace(look=Look(direction=(0.0, 0.7071, 0.7071), fill=0.0, pool=30.0))
    alone = wardrobe._replace(bodies={whole.key: body.without(whole, {0, 2, 3})})
    in_front = frame.look._replace(direction=(0.0, -0.7071, 0.7071))
    shaded, clear = (
        (ours(shown, alone, view.size, room=True)[..., 0] / 255) ** 2.2
        for shown in (frame, frame._replace(look=in_front))
    )
    lost = (clear - shaded) / (clear - shaded.min())  # the share of the key light
    area = lost.mean() * (24 * np.tan(np.radians(10))) ** 2
    solid = (tree.finish.material.map("base").bitmap.pixels[..., 3] > 127).mean()
    assert solid < 0.6 and area / ((right - left) * high) == pytest.approx(solid, abs=0.06)
