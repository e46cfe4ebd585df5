"""Feet on steps and slopes. Heights are checked against the outlines of the scenery."""

import numpy as np
import pytest

from tests.support.strides import sole_vertices
from vrcanvas.engine import scenery, stock_props
from vrcanvas.engine.act import prepare
from vrcanvas.engine.footing import on_scenery
from vrcanvas.engine.scenery import Ground, Prop
from vrcanvas.formats import clips as formats
from vrcanvas.formats.conventions import Overrides
from vrcanvas.formats.gltf import modelling, reader
from vrcanvas.formats.gltf.meshes import Surface
from vrcanvas.instruments.gait import blend, stepping, treading
from vrcanvas.instruments.gait.build import build_of
from vrcanvas.instruments.gait.herd import Herd
from vrcanvas.instruments.gait.library import Library
from vrcanvas.instruments.gait.shape import PRESETS
from vrcanvas.motion import splice, travel
from vrcanvas.motion.stance import Stance

# Each is met by someone who walks towards −Y from the origin, and is not left by its cliff.
WAYS = {
    "up": ("steps", Stance(0, -2.1, np.pi)),
    "down": ("steps", Stance(0, -0.1, 0)),
    "slope": ("slope", Stance(0, -2.2, np.pi)),
}
FAR = 2.3


def ground_of(way):
    name, mark = WAYS[way]
    return Ground([Prop(scenery.built_in(name), mark)])


def heights(way, y):
    name, mark = WAYS[way]
    along, up = np.array({"steps": stock_props.STEPS, "slope": stock_props.SLOPE}[name]).T
    along = along + 1e-9 * np.arange(len(along))
    return np.interp((y - mark.y) * np.cos(mark.heading), along, up, 0, 0)


def from_the_origin(clip):
    clip = clip.carried(Stance(), -prepare(clip).centre[2]).carried(Stance(*-clip.root[0, :2]))
    return clip[: int(np.argmax(clip.root[:, 1] < -FAR))]


@pytest.fixture(scope="module", params=["person", "mannequin", "horse"])
def walker(request, clips):
    if request.param == "person":
        return from_the_origin(clips["walk"])
    file, name, units = {
        "mannequin": ("Quaternius_Mannequin/AnimationLibrary_Godot_Standard.gltf", "Walk_Loop", 1),
        "horse": ("Quaternius_Horse.glb", "AnimalArmature|Walk", 0.34),
    }[request.param]
    path = request.getfixturevalue("data") / "gltf" / file
    stride = travel.as_stride(formats.load(path, Overrides.parse(units, None), name), 30.0)
    walk = splice.repeated(stride, 4)
    return from_the_origin(walk)[: 60 if request.param == "horse" else None]


@pytest.mark.parametrize("way", WAYS)
def test_each_foot_stands_on_its_own_ground_and_clears_the_rest(walker, way):
    fitted = on_scenery(walker, ground_of(way), Stance())
    legs = [point for leg in walker.skeleton.anatomy.feet for point in leg.chain]
    pops = np.diff(fitted.at_rate(30.0).points()[:, legs], 2, axis=0) * 30**2
    assert fitted.placed and np.linalg.norm(pops, axis=2).max() < 160  # a hard cut has 400 or more
    for foot, flat in zip(sole_vertices(fitted), sole_vertices(walker), strict=True):
        gaps, own = (
            (foot[..., 2] - heights(way, foot[..., 1])).min(axis=1),
            flat[..., 2].min(axis=1),
        )
        assert np.percentile(gaps - np.minimum(own, 0), 3) > -0.01
        steps, own_steps = (
            np.linalg.norm(np.diff(v.mean(axis=1), axis=0), axis=1) for v in (foot, flat)
        )
        planted = (own[1:] < 0.005) & (own_steps * walker.fps < 0.3)
        assert planted.any() and np.median(np.abs(gaps - own)[1:][planted]) < 0.006
        assert np.mean((steps - own_steps)[planted]) * walker.fps < 0.02, "it does not slide"


def test_a_foot_lies_along_a_slope_whichever_way_it_faces(clips):
    idle, ground = clips["idle"][:20], Ground([Prop(scenery.built_in("slope"), Stance())])
    for heading in np.random.default_rng(1).uniform(-np.pi, np.pi, 4):
        mark = Stance(0.0, -0.4, heading)
        flat = idle.carried(Stance(), -prepare(idle).centre[2])
        fitted = on_scenery(flat, ground, mark).carried(mark)
        for foot, was in zip(sole_vertices(fitted), sole_vertices(flat), strict=True):
            sole = foot[0][was[0, :, 2] < was[0, :, 2].min() + 0.004]
            assert np.abs(sole[:, 2] - 0.2 * (sole[:, 1] + 1.6)).max() < 0.012


def test_scenery_that_is_not_met_changes_nothing(clips):
    walk, aside = clips["walk"], Ground([Prop(scenery.built_in("steps"), Stance(4, 0))])
    assert on_scenery(walk, aside, Stance()) is walk


def prop_of(*quads):
    """Each is four corners, anticlockwise from the side that it faces."""
    corners = np.array(quads, float).reshape(-1, 3)
    triangles = (np.arange(len(quads))[:, None] * 4 + (0, 1, 2, 0, 2, 3)).reshape(-1, 3)
    look = (np.tile((0.0, 0.0, 1.0), (len(corners), 1)), corners[:, :2], np.ones((len(corners), 4)))
    surface = Surface(corners, *look, np.zeros(0), np.zeros(0), triangles)
    act = prepare(reader.from_bytes(modelling.glb_of("set", [surface], None), "set")[0])
    return Prop(act, act.origin.inverse())


def sheet(near, far, height, wide=1.0):
    return [(-wide, far, height), (wide, far, height), (wide, near, height), (-wide, near, height)]


def test_a_step_under_a_roof_in_a_large_set_is_where_it_was_modelled(clips):
    floor, step, roof = sheet(20, -20, 0, 20), sheet(-1.013, -9, 0.15), sheet(9, -9, 2.6)
    ground = Ground([prop_of(floor, step, roof[::-1], sheet(9, -9, 2.7))])
    assert ground.storey(Stance()) == 0
    assert [ground.height(0, y, 1) for y in (-1.012, -1.014)] == pytest.approx([0, 0.15], abs=1e-5)
    walk = from_the_origin(clips["walk"])
    rises = on_scenery(walk, ground, Stance()).root[:, 2] - walk.root[:, 2]
    assert rises[[0, -1]] == pytest.approx([0, 0.15], abs=0.005)


def test_a_wall_is_passed_through_and_a_mark_on_it_is_on_top(clips):
    walk, wall = (
        from_the_origin(clips["walk"]),
        Ground([prop_of(sheet(9, -9, 0), sheet(-1, -2, 2))]),
    )
    assert on_scenery(walk, wall, Stance()) is walk
    assert wall.storey(Stance(0, -1.5)) == pytest.approx(2, abs=1e-5)


def test_an_enlarged_performer_finds_the_ground_smaller_about_their_mark():
    props, mark = [Prop(scenery.built_in("slope"), Stance(0.3, 0.2, 0.7))], Stance(0.5, -0.4, 1.0)
    real, theirs = Ground(props), Ground(props, mark, 2.5)
    for spot in np.random.default_rng(2).uniform(-0.6, 0.6, (50, 2)):
        wanted = real.height(*(mark[:2] + 2.5 * spot)) / 2.5
        assert theirs.height(*(mark[:2] + spot)) == pytest.approx(wanted, abs=1e-6)


@pytest.mark.parametrize("way", ["up", "slope"])
def test_a_gaits_paws_clear_the_risers_and_tilt_with_a_slope(way):
    build, table = build_of(PRESETS["dog"].skeleton()), blend.table(Library().twelve())
    herd, ground, skeleton = Herd(build, [blend.Settings()]), ground_of(way), build.skeleton
    toes = [joint for joint, name in enumerate(skeleton.names) if "Toe" in name]
    tips = [len(skeleton.names) + list(skeleton.tip_parents).index(toe) for toe in toes]
    paws = []
    while herd.stance(0).y > -1.9:
        treading.look_ahead(herd, np.arange(1), np.zeros((1, 3)), ground)
        herd.advance(table, 1 / 60)
        paws.append(herd.poses.points()[0, [toes, tips]])
    gaps = np.array(paws)[..., 2] - heights(way, np.array(paws)[..., 1])
    assert gaps.min() > -0.005 and paws[-1][..., 2].min() > 0.15
    is_planted = (herd.feet[0, :, stepping.LEFT_AT] < 0).sum()
    assert (np.abs(gaps[-1]).max(axis=0) < 0.003).sum() >= is_planted > 0
