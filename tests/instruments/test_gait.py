import json
from itertools import pairwise

import numpy as np
import pytest

from tests.support import needs
from tools import fit_gaits
from vrcanvas.engine.act import prepare
from vrcanvas.errors import UserError
from vrcanvas.formats import clips as files
from vrcanvas.instruments.gait import (
    blend,
    design,
    fitting,
    herd,
    jobs,
    library,
    side_view,
    stepping,
    strides,
)
from vrcanvas.instruments.gait.blend import Settings
from vrcanvas.instruments.gait.build import build_of
from vrcanvas.instruments.gait.library import Library
from vrcanvas.instruments.gait.shape import POINTS, PRESETS, Shape
from vrcanvas.motion.clip import concatenate
from vrcanvas.motion.splice import jolt

TOES = ("LeftHindToe", "RightHindToe", "LeftFrontToe", "RightFrontToe")
TABLE = blend.table(Library().twelve())
BUILDS = {name: build_of(shape.skeleton()) for name, shape in PRESETS.items()}
LIMITS = np.array([(0, 20), (-50, 50), (-50, 50), (-50, 50), (0, 2), (-1, 1)])


def cycle(shape="horse", count=1, fps=240, **settings):
    return herd.cycles(BUILDS[shape], TABLE, Settings(**settings), count, fps, False)


def toes(clip):
    return clip.world_positions()[:, list(map(clip.skeleton.names.index, TOES))]


def down(clip):
    return toes(clip)[:-1, :, 2] < 1e-3


def falls(clip):
    contact = down(clip)
    at = (contact & ~np.roll(contact, 1, axis=0)).argmax(axis=0) / len(contact)
    return (at - at[0]) % 1


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [
        ({"gait": 0}, (0, 0.5, 0.25, 0.75)),
        ({"gait": 10}, (0, 0.5, 0.5, 0)),
        ({"gait": 20}, (0, 0.1, 0.5, 0.6)),
        ({"gait": 20, "rotary": 1}, (0, 0.1, 0.6, 0.5)),
        ({"gait": 20, "right_first": 1}, (0, 0.9, 0.5, 0.4)),
        ({"gait": 20, "rotary": 1, "right_first": 1}, (0, 0.9, 0.4, 0.5)),
    ],
)
def test_footfalls_match_the_table(settings, wanted):
    for shape in ("horse", "cheetah", "bear"):
        assert np.abs((falls(cycle(shape, **settings)) - wanted + 0.5) % 1 - 0.5).max() < 0.02


def test_suspension_comes_in_a_fast_trot_and_in_gallops():
    def aloft(**settings):
        return (~down(cycle(**settings)).any(axis=1)).mean()

    assert aloft(gait=0, speed=2) == aloft(gait=10, speed=0.4) == 0
    assert min(aloft(gait=10, speed=1.5), aloft(gait=20), aloft(gait=20, rotary=1)) > 0.1
    assert down(cycle()).sum(axis=1).min() == 2


@pytest.mark.parametrize(
    ("trait", "duty", "stride", "neck"),
    [("weight", 0.04, -0.08, 6), ("age", 0.04, -0.14, 12), ("danger", 0.02, 0.06, 16)],
)
@pytest.mark.parametrize("gait", [0, 10, 20])
def test_each_trait_does_steadily_what_the_docs_say(gait, trait, duty, stride, neck):
    rows = []
    for amount in (-50, -25, 0, 25, 50):
        clip = cycle(gait=gait, fps=600, **{trait: amount})
        base, head = (
            clip.world_positions()[:, clip.skeleton.names.index(n)] for n in ("Neck", "Head")
        )
        pitch = np.degrees(np.arctan2((head - base)[:, 2], (base - head)[:, 1])).mean()
        rows.append((down(clip).mean(), clip.root[0, 1] - clip.root[-1, 1], -pitch))
    changes = (np.array(rows) - rows[2]) / (1, rows[2][1], 1)
    wanted = np.outer(np.linspace(-1, 1, 5), (duty, stride, neck))
    assert (np.abs(changes - wanted) < (0.008, 0.003, 1.0)).all()


def test_everything_moves_in_three_dimensions_and_a_cycle_loops_exactly():
    clip = cycle("lion", 2, 30, gait=3)
    points = clip.world_positions() - clip.root[:, None] * (0, 1, 0)
    for name in ("Hips", "Chest", "Head", "Tail4", "LeftFrontFoot"):
        assert (np.ptp(points[:, clip.skeleton.names.index(name)], axis=0)[[0, 2]] > 0.003).all(), (
            name
        )
    hips, chest = points[:, 0, 2], points[:, clip.skeleton.names.index("Chest"), 2]
    assert np.corrcoef(hips, chest)[0, 1] < 0.5
    assert points[-1] == pytest.approx(points[0], abs=1e-5)
    assert cycle(fps=24, seconds=20 / 24).frames == 21


def driven(build, wanted):
    """A frame for each row of settings, at 120 Hz, and whether each foot was down."""
    animals, poses, planted = herd.Herd(build, [Settings(*wanted[0])]), [], []
    for row in wanted:
        animals.wanted[0] = row
        animals.advance(TABLE, 1 / 120)
        poses.append(animals.pose(0))
        planted.append(animals.feet[0, :, stepping.LEFT_AT] < 0)
    clip = concatenate(poses)
    return clip.__class__(
        "", clip.skeleton, 120, clip.root, clip.rotations, clip.offsets
    ), np.array(planted)


def check_feet(clip, build, planted):
    ends = clip.points()[:, build.points[:, 4]]
    speeds = np.linalg.norm(np.diff(ends, axis=0), axis=2) * clip.fps
    assert speeds[planted[1:] & planted[:-1]].max() < 0.02


@pytest.mark.parametrize("shape", PRESETS)
def test_at_any_setting_a_toe_is_still_in_its_stance(shape):
    dice = np.random.default_rng(len(shape))
    for _ in range(8):
        corner = LIMITS[np.arange(6), dice.integers(0, 2, 6)]
        values = np.where(dice.random(6) < 0.5, corner, dice.uniform(*LIMITS.T))
        clip, planted = driven(
            BUILDS[shape], [[*values, dice.integers(2), 0, *dice.integers(0, 2, 2)]] * 200
        )
        check_feet(clip, BUILDS[shape], planted)
        assert toes(clip)[..., 2].min() > -1e-3


@pytest.mark.parametrize("control", range(10))
@pytest.mark.parametrize("gait", [0, 20])
def test_sweeping_or_jerking_any_control_never_pops(control, gait):
    low, high = [*LIMITS, (0, 1), (0, 1.4), (0, 1), (0, 1)][control]
    wanted = np.tile(Settings(gait), (840, 1))
    sweep = np.concatenate(
        [np.linspace(0, 1, 240), np.linspace(1, 0, 240), np.repeat([1, 0, 1], 120)]
    )
    wanted[:, control] = low + (high - low) * (sweep if control < 6 else sweep.round())
    clip, planted = driven(BUILDS["lion"], wanted)
    check_feet(clip, BUILDS["lion"], planted)
    steady = max(jolt(driven(BUILDS["lion"], [row] * 240)[0]) for row in wanted[[0, 120, 180, 239]])
    assert jolt(clip) < 1.5 * steady


def test_the_speed_can_choose_the_gait():
    clips = [cycle(speed=speed, by_speed=1, fps=120) for speed in np.linspace(0.2, 2, 19)]
    speeds = [(clip.root[0, 1] - clip.root[-1, 1]) / clip.duration for clip in clips]
    assert all(a < b for a, b in pairwise(speeds))
    for clip, speed in zip(clips, speeds, strict=True):
        froude, (_, hind, fore, _) = speed**2 / 9.81 / 1.28, falls(clip)
        assert froude > 0.25 or fore == pytest.approx(0.25, abs=0.03)
        assert not 0.45 < froude < 1.9 or (hind, fore) == pytest.approx((0.5, 0.5), abs=0.03)
        assert froude < 3.1 or hind == pytest.approx(0.1, abs=0.03)


@pytest.mark.parametrize(
    "file",
    [
        "gltf/Fox.glb",
        "gltf/Quaternius_Horse.glb",
        "gltf/Quaternius_Husky.glb",
        "dog/dog_quad_walkrun_001.bvh",
    ],
)
def test_it_plays_on_an_imported_quadruped(file, data):
    build = jobs.imported(prepare(files.load_all(data / file, jobs.LIFE_SIZE)[0])).build
    for gait in (0, 10, 20):
        clip, planted = driven(build, [Settings(gait, steer=0.3)] * 200)
        check_feet(clip, build, planted)
    # A hoof that is no child of its leg must stay on the leg's end, in a cycle too.
    points = herd.cycles(build, TABLE, Settings(20), 1, 60, False).points()
    for leg in np.flatnonzero(build.tables.legs[:, -1] >= 0):
        gaps = points[:, build.tables.legs[leg, -1]] - points[:, build.points[leg, 4]]
        assert np.ptp(np.linalg.norm(gaps, axis=1)) < 1e-3


def test_at_no_speed_it_stands():
    clip = cycle(speed=0, fps=30)
    assert clip.name == "stand" and np.ptp(clip.world_positions(), axis=0).max() < 1e-3


@pytest.mark.parametrize("shape", ["horse", "bear"])
def test_one_exported_cycle_is_a_sample(shape):
    for gait, kind in ((0, "walk"), (10, "trot"), (20, "run")):
        assert jobs.of_clip(cycle(shape, fps=60, gait=gait))[0].origin.startswith(
            f"{kind}, 1 stride,"
        )


def test_untidy_tracks_are_read_and_nonsense_is_refused(tmp_path):
    path, rows = tmp_path / "a.csv", filmed("spreadsheet").decode("utf-8-sig").splitlines()
    head = (
        rows[0]
        .replace("Time (s)", "time")
        .replace("hind_paw", "Nearhindfoot")
        .replace("hip", "back_left_thai")
    )
    cells = [row.split(";")[1:] for row in rows[2:]]
    late = [[""] * 12] * 15 + cells
    path.write_text(
        "\n".join(
            [head, *(";".join([f"{i * 1000 / 60:.0f}", *cells]) for i, cells in enumerate(late))]
        )
    )
    (sample,) = jobs.of_file(path, 24)
    assert sample.period == pytest.approx(library.built_in()[1].period, rel=0.25)
    for seed, rate in ((0, 60), (1, 60), (2, 0.5)):
        noise = np.random.default_rng(seed).uniform(0, 900, (300, 12)).astype(str)
        lines = map(";".join, noise if rate == 60 else cells)
        path.write_text("\n".join([rows[0].partition(";")[2], *lines]))
        with pytest.raises(UserError, match=r"no cycle|no gait"):
            jobs.of_file(path, rate)


def test_the_shipped_samples_are_what_the_dog_gives(data):
    for fitted, shipped in zip(fit_gaits.fitted(data / "dog"), library.built_in(), strict=False):
        assert (
            fitted.series == pytest.approx(shipped.series, abs=1e-3)
            and fitted.origin == shipped.origin
        )


@pytest.mark.parametrize("gait", [0, 10, 20])
def test_a_sample_fitted_to_a_gait_gives_that_gait_back(gait):
    clip = cycle("dog", 4, 120, gait=gait, age=30)
    sample = fitting.sample_of(strides.of_clip(clip), library.usual)
    again = herd.cycles(BUILDS["dog"], blend.table([sample] * 12), Settings(gait), 1, 120, False)
    assert again.duration == pytest.approx(clip.duration / 4, rel=0.06)
    assert again.root[-1, 1] == pytest.approx(clip.root[-1, 1] / 4, rel=0.08)
    assert sample.kind == ("walk", "trot", "run")[gait // 10] and "strides, error" in sample.origin
    assert np.abs((falls(again) - falls(cycle("dog", gait=gait)) + 0.5) % 1 - 0.5).max() < 0.07


def test_real_loops_give_samples_and_a_still_clip_is_explained(data, clips):
    kinds = {
        entry.name.split("|")[-1]: entry.kind
        for entry in jobs.of_file(data / "gltf" / "Quaternius_Husky.glb", 30)
    }
    assert (kinds["Walk)"], kinds["Gallop)"]) == ("walk", "run") and not {"Idle)", "Attack)"} & {
        *kinds
    }
    assert jobs.of_file(data / "gltf" / "Fox.glb", 30)
    with pytest.raises(UserError, match="no cycle"):
        jobs.of_clip(cycle("dog", 3, 30, speed=0))
    with pytest.raises(UserError, match="not a four-legged"):
        jobs.of_clip(clips["walk"])


NAMED = {
    "hip": "LeftHindUpperLeg",
    "hock": "LeftHindFoot",
    "hind_paw": "LeftHindToe",
    "Shoulder": "LeftFrontUpperLeg",
    "frontPaw": "LeftFrontToe",
    "head": "Head",
}


def filmed(style, lost=()):
    """A trot's left side in pixels, Y down, as each program would save it."""
    clip = cycle("dog", 5, 60, gait=10)
    places = clip.world_positions()[:, list(map(clip.skeleton.names.index, NAMED.values()))]
    pixels = (900, 700) + places[..., 1:] * (-400, -400)
    if style == "deeplabcut":
        sure = np.ones((*pixels.shape[:2], 1))
        sure[list(lost), 2], pixels[list(lost), 2] = 0.01, 5
        heads = [
            ["scorer", *["DLC_resnet50"] * 18],
            ["bodyparts", *np.repeat([*NAMED], 3)],
            ["coords", *["x", "y", "likelihood"] * 6],
        ]
        rows = [[i, *row] for i, row in enumerate(np.dstack([pixels, sure]).reshape(-1, 18))]
        return "\n".join(",".join(map(str, row)) for row in heads + rows).encode()
    rows = [["Time (s)", *(f"{name} {axis}" for name in NAMED for axis in "XY")], []]
    rows += [
        [f"{v:.4f}".replace(".", ",") for v in (i / 60, *row)]
        for i, row in enumerate(pixels.reshape(-1, 12))
    ]
    return "\r\n".join(";".join(row) for row in rows).encode("utf-8-sig")


def test_tracks_read_alike_from_a_spreadsheet_and_from_deeplabcut(tmp_path):
    path, samples = tmp_path / "trot.csv", []
    for text in (filmed("spreadsheet"), filmed("deeplabcut", [40, 41])):
        path.write_bytes(text)
        samples += jobs.of_file(path, 60)
    for sample in samples:
        assert sample.kind == "trot" and sample.stride == pytest.approx(
            library.built_in()[1].stride, rel=0.12
        )
    assert samples[0].series == pytest.approx(samples[1].series, abs=0.03)
    for text, why in (
        (filmed("deeplabcut", range(40, 70)), "hind_paw has a gap from line 44 to line 73"),
        (b"hip_x,hip_y\n1,2\n3,4", "no track of a shoulder"),
        (b"a,b\n1,2", "no tracks"),
    ):
        path.write_bytes(text)
        with pytest.raises(UserError, match=why):
            side_view.read(path, 60)


def test_a_chosen_sample_stands_for_its_extreme_and_a_library_is_shared(tmp_path):
    slow = fitting.sample_of(strides.of_clip(cycle("dog", 4, 120, speed=0.5)), library.usual)
    mine = Library(
        (slow,), (Shape("mine", "dog", PRESETS["dog"].points * 2),), (("old walk", (slow.name,)),)
    )
    library.write(mine, path := tmp_path / "mine.gaits")
    other = Library().joined(library.from_table(library.read(path)))
    assert library.to_table(other.joined(other)) == library.to_table(mine)
    row = np.zeros(blend.WIDTH)
    blend.blend(blend.table(other.twelve()), np.array(Settings(age=50), float), row, row.copy())
    assert row[:2] == pytest.approx((slow.period, slow.stride), abs=1e-4)
    table = json.loads(path.read_text())
    for change, why in (
        ({"version": 2}, "newer"),
        ({"samples": [{}]}, "'hind' is missing"),
        ({"format": 1}, "something else"),
    ):
        path.write_text(json.dumps(table | change))
        with pytest.raises(UserError, match=why):
            library.read(path)


def test_a_bone_of_no_length_is_named():
    points = PRESETS["horse"].points.copy()
    points[POINTS.index("Neck1")] = points[POINTS.index("Neck")]
    with pytest.raises(UserError, match="from Neck to Neck1 has no length"):
        Shape("bad", "horse", points).check()


def test_version_1_files_open():
    folder = needs.ROOT / "tests" / "fixtures"
    loaded = library.from_table(library.read(folder / "version-1.gaits"))
    assert (loaded.picked("old walk"), loaded.shapes[0].name) == (["amble"], "Rosie")
    stored = design.from_table(design.read(folder / "version-1.gait"))
    assert (stored.settings().gait, stored.shape.name) == (10, "tiger")


def test_no_change_of_the_controls_sinks_an_animal_through_the_floor():
    dice = np.random.default_rng(0)

    def anyhow():
        seconds = dice.choice([0, np.exp(dice.uniform(np.log(1 / 30), np.log(10)))])
        return Settings(*dice.uniform(*LIMITS.T), dice.integers(2), seconds)

    horses = herd.Herd(BUILDS["horse"], [anyhow() for _ in range(60)])
    for _ in range(15):
        horses.wanted[:] = [anyhow() for _ in horses.wanted]
        for _ in range(20):
            horses.advance(TABLE, 0.1)
            assert (horses.poses.root[:, 2] > 0.2 * horses.build.tables.height).all()
