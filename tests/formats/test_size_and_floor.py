"""A BVH file keeps its size, its way up and its height."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

import vrcanvas
from tests.support import gltf, studios
from vrcanvas.cli.main import main
from vrcanvas.formats.conventions import UNITS
from vrcanvas.formats.fbx import writer as fbx
from vrcanvas.motion import contacts, quaternions
from vrcanvas.motion.skeleton import FileSpace


@pytest.fixture
def through(tmp_path):
    def through(clip, unit=0.01, up="y", metres=None):
        """Written in `unit`, as if it measured `metres`, and read again."""
        stretch = metres / clip.skeleton.size if metres else 1
        skeleton = replace(clip.skeleton, space=FileSpace(unit / stretch, up))
        vrcanvas.save(replace(clip, skeleton=skeleton), tmp_path / "clip.bvh")
        return vrcanvas.load(tmp_path / "clip.bvh")

    return through


def tipped(clip, degrees, height, axis=quaternions.X, shift=(0.3, 0.4)):
    """Turned about the hips, and with its lowest point at a height."""
    rotations = clip.rotations.copy()
    turn = quaternions.about(axis, np.radians(degrees))
    rotations[:, 0] = quaternions.multiply(turn, rotations[:, 0])
    clip = clip.with_frames(clip.root, rotations, clip.offsets)
    return clip.moved(0.0, np.array([*shift, height - contacts.floor_level(clip)]))


@pytest.mark.parametrize("unit", ["cm", "m"])
@pytest.mark.parametrize("metres", [0.9, 1.1, 1.4, 1.7, 2.1, 2.6, 3.0, 3.5])
def test_a_person_of_a_believable_height_keeps_it(through, clips, unit, metres):
    clip = through(clips["walk"][:20], UNITS[unit], metres=metres)
    assert clip.skeleton.space.metres_per_unit == UNITS[unit]
    assert clip.skeleton.size == pytest.approx(metres, rel=1e-3)
    if 1.35 < metres < 2.15:
        assert not clip.warnings


def test_two_believable_readings_or_none_get_one_line(through, clips):
    (two,) = through(clips["walk"], metres=1.1).warnings
    assert "read as centimetres, it is 1.10 m tall (2.79 m in inches)" in two
    (none,) = through(clips["walk"], metres=5).warnings
    assert "believable in no unit, so it was made 1.7 m" in none
    assert "--source-units" in two and "--source-units" in none and "\n" not in two + none


@pytest.mark.parametrize("unit", ["cm", "m"])
@pytest.mark.parametrize("metres", [0.12, 0.6, 2.5, 5.0, 9.0])
def test_an_animal_has_a_wider_range(through, data, unit, metres):
    dog = vrcanvas.load(data / "dog" / "dog_quad_walkrun_001.bvh")[300:420]
    clip = through(through(dog), UNITS[unit], metres=metres)
    assert clip.skeleton.space.metres_per_unit == UNITS[unit]
    assert bool(clip.warnings) == (metres > 4 or (metres, unit) == (0.12, "cm")), "if in doubt"


def elephant(units_in_a_metre):
    """5 m long, with no tail, so that its anatomy is that of a person on hands and feet."""

    def joint(name, offset, *children):
        place = " ".join(str(units_in_a_metre * value) for value in offset)
        inner = "".join(children) or "End Site {\nOFFSET 0 0 0\n}\n"
        return f"JOINT {name} {{\nOFFSET {place}\nCHANNELS 1 Xrotation\n{inner}}}\n"

    def legs(upper, lower, end):
        return [
            joint(
                side + upper,
                (x, -0.3, 0),
                joint(side + lower, (0, -1, 0), joint(side + end, (0, -1, 0))),
            )
            for side, x in (("Left", 0.5), ("Right", -0.5))
        ]

    head = joint("Neck", (0, 0.2, 1), joint("Head", (0, 0, 1)))
    chest = joint("Chest", (0, 0, 3), head, *legs("Arm", "ForeArm", "Hand"))
    body = joint("Hips", (0, 2.3, 0), chest, *legs("UpLeg", "Leg", "Foot"))
    motion = "MOTION\nFrames: 1\nFrame Time: 0.1\n" + "0 " * body.count("JOINT")
    return "HIERARCHY\n" + body.replace("JOINT", "ROOT", 1) + motion


@pytest.mark.parametrize("units_in_a_metre", [1, 100])
def test_an_elephant_is_not_made_a_person_or_stood_on_its_hind_legs(tmp_path, units_in_a_metre):
    (tmp_path / "a.bvh").write_text(elephant(units_in_a_metre))
    extent = np.ptp(vrcanvas.load(tmp_path / "a.bvh").points()[0], axis=0)
    assert extent == pytest.approx((1, 5, 2.5), abs=1e-4)


@pytest.mark.parametrize("up", ["y", "z"])
@pytest.mark.parametrize(
    ("degrees", "height"), [(0, 0.8), (0, 3.0), (180, 0.0), (-90, 0.05), (90, 0.05)]
)
def test_standing_high_upside_down_or_lying_is_kept(through, clips, up, degrees, height):
    given = tipped(clips["idle"][:30], degrees, height)
    clip = through(given, up=up)
    assert (clip.skeleton.space.up, clip.warnings) == (up, ())
    assert np.allclose(clip.points(), given.points(), atol=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_a_body_at_any_angle_in_the_air_has_y_up(through, clips, seed):
    dice = np.random.default_rng(seed)
    axis = quaternions.unit(dice.normal(size=3))
    given = tipped(clips["idle"][:30], dice.uniform(60, 180), dice.uniform(0.3, 2), axis, (2, 2))
    assert np.allclose(through(given).points(), given.points(), atol=1e-4)


@pytest.mark.parametrize("up", ["y", "z", "x"])
def test_a_leading_t_pose_outranks_the_motion(through, clips, up):
    asleep = tipped(clips["idle"][:30], -90, 0.6)
    feet_at_zero = asleep.moved(0.0, np.array([0, -asleep.points()[..., 1].min(), 0]))
    clip = through(replace(feet_at_zero, leads_with_rest=True), up=up)
    assert clip.skeleton.space.up == up
    assert np.allclose(clip.points(), feet_at_zero.points(), atol=1e-4)


def test_a_dip_under_the_floor_does_not_lift_the_whole(through, clips):
    walk = clips["walk"]
    root = walk.root.copy()
    root[-60:, 2] -= 0.5
    assert through(walk.with_frames(root, walk.rotations, walk.offsets)).skeleton.space.lift == 0


# As 0.1.0 read them, but for meta_fair_dab, to which that gave no real unit.
DIALECTS = {
    "100style_geno_bind": "cm y",
    "cmu_3dsmax_release": "cmu y",
    "fairmotion_no_end_site": "dm y",
    "godot_vr_mocap": "m y",
    "humanfoot_dynamic": "in z",
    "humanfoot_wrong_frame_count": "cm y",
    "makehuman_tpose": "dm z",
    "makehuman_walk": "dm z",
    "meta_fair_dab": "in z",
    "pybvh_mixed_orders": "in z",
    "pybvh_rotation_first": "cm y",
    "pymo_walk": "in y",
    "rokoko_dance": "cm y",
    "sony_mocopi": "cm y",
    "threejs_pirouette": "cm y",
    "video2bvh": "mm z",
}


def test_real_files_keep_their_units_and_axes_and_few_get_a_word(data):
    expected = {data / "bvh-dialects" / f"{name}.bvh": facts for name, facts in DIALECTS.items()}
    expected |= dict.fromkeys((data / "cmu").glob("*.bvh"), "cmu y")
    expected |= dict.fromkeys((data / "dog").glob("*.bvh"), "cm y")
    in_doubt = set()
    for path, facts in expected.items():
        clip, (unit, up) = vrcanvas.load(path), facts.split()
        space = clip.skeleton.space
        assert (space.metres_per_unit, space.up) == (UNITS[unit], up), path.name
        if any("--source-units" in warning for warning in clip.warnings):
            in_doubt.add(path.stem)
    assert in_doubt == {"fairmotion_no_end_site", "meta_fair_dab"}


REPORTED = ("child_cm", "hand_cm", "handstand", "asleep_bed_T", "bird_cm", "platform")


@pytest.mark.parametrize("name", REPORTED)
@pytest.mark.parametrize("suffix", [".glb", ".bvh"])
def test_an_export_is_where_its_file_had_it(data, checker, tmp_path, name, suffix):
    source, output = data / "reported" / f"{name}.bvh", tmp_path / f"out{suffix}"
    assert main(["convert", str(source), str(output)]) == 0
    given, clip = checker.read(source, 0.01), vrcanvas.load(output)
    joints = [clip.skeleton.names.index(joint) for joint in given.names]
    y_up = clip.world_positions()[-1, joints][:, [0, 2, 1]] * (1, 1, -1)
    assert np.allclose(y_up, given.positions[-1], atol=1e-3)


@pytest.mark.parametrize("name", ["platform", "handstand", "asleep_bed_T"])
def test_another_character_keeps_the_height_and_the_way_up(data, clips, tmp_path, name):
    source, hero, output = data / "reported" / f"{name}.bvh", tmp_path / "a.glb", tmp_path / "b.glb"
    vrcanvas.save(clips["idle"][:2], hero)
    assert main(["convert", str(source), str(output), "--onto", str(hero)]) == 0
    heights = []
    for clip in map(vrcanvas.load, (source, output)):
        roles = clip.skeleton.anatomy.roles()
        heights.append(clip.points()[-1, [roles["left foot"], roles["left upper arm"]], 2])
    assert heights[1] == pytest.approx(heights[0], abs=0.25)


def test_the_word_reaches_the_commands_and_the_studio(data, tmp_path, capsys):
    child = shutil.copy(data / "reported" / "child_cm.bvh", tmp_path)
    assert main(["convert", child, str(tmp_path / "out.bvh")]) == 0
    (line,) = capsys.readouterr().err.splitlines()
    assert "read as centimetres" in line
    assert main(["info", child]) == 0 and "read as centimetres" in capsys.readouterr().out
    assert main(["convert", child, str(tmp_path / "out.bvh"), "--source-units", "cm"]) == 0
    assert not capsys.readouterr().err
    assert "read as centimetres" in studios.notices(studios.started("mouse", tmp_path, [child]))


@pytest.mark.parametrize("suffix", ["bvh", "glb", "fbx"])
def test_neither_the_studio_nor_convert_lowers_a_clip(data, checker, tmp_path, monkeypatch, suffix):
    monkeypatch.setenv(fbx.VARIABLE, gltf.blender())
    monkeypatch.chdir(tmp_path)
    source = data / "reported" / "platform.bvh"
    assert main(["convert", str(source), f"converted.{suffix}"]) == 0
    with studios.live(paths=[str(source)]) as hands:
        hands.click("export")
        hands.type(f"exported.{suffix}")
        hands.click("accept")
        studios.until(hands, (tmp_path / f"exported.{suffix}").exists)
    given = checker.read(source, 0.01)
    expected = given.positions[0, given.names.index("LeftFoot"), 1]
    outputs = [(tmp_path / f"{name}.{suffix}", 30, [0]) for name in ("converted", "exported")]
    for found in gltf.in_blender(*outputs):
        height = found["poses"][0]["rigs"][0]["LeftFoot"][2] * (0.01 if suffix == "bvh" else 1)
        assert expected > 0.8 and height == pytest.approx(expected, abs=1e-3)


def test_a_hand_of_175_units_is_said_to_have_two_readings(tmp_path, data):
    source, output = data / "reported" / "hand_cm.bvh", tmp_path / "a.bvh"
    assert main(["convert", str(source), str(output), "--units", "mm"]) == 0
    assert "in millimetres" in vrcanvas.load(output).warnings[0]
