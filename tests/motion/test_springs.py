"""Springs and constraints in exported clips: their numbers, and what a file says of them."""

import copy
from dataclasses import replace

import numpy as np
import pytest

from tests.support import gltf, three_springs
from tools import springy
from vrcanvas.cli.main import main
from vrcanvas.engine import body, delivery
from vrcanvas.engine.springs import chains
from vrcanvas.engine.springs.baking import baked
from vrcanvas.engine.springs.flesh import FleshSample, distances
from vrcanvas.engine.springs.records import SpringSettings, character_of
from vrcanvas.formats import clips as formats
from vrcanvas.motion import quaternions
from vrcanvas.motion.conform import conform

TIP = f"Tail{springy.LINKS - 1}"


@pytest.fixture(scope="module")
def avatars(tmp_path_factory):
    """By their version of VRM; None has no springs of its own."""
    folder = tmp_path_factory.mktemp("avatars")
    return {
        version: springy.character(folder / f"v{version}.glb", version) for version in (0, 1, None)
    }


def worn(clip, avatar):
    return replace(conform(clip, replace(avatar, fps=clip.fps)), loops=clip.loops)


def flesh_of(clip):
    return FleshSample(clip.skeleton, body.body_of(clip.skeleton))


def with_chain(clip, joint, **fields):
    """The settings that a project would have."""
    chain = chains.suggested(flesh_of(clip), clip.skeleton.names.index(joint))._replace(**fields)
    return {character_of(clip.skeleton): SpringSettings(chains=(chain,))}


def path_of(clip, joint):
    return clip.world_positions()[:, clip.skeleton.names.index(joint)]


def held(clip, seconds):
    return replace(clip[np.zeros(round(seconds * 60) + 1, int)], fps=60.0)


def test_springs_and_constraints_have_three_vrm_s_numbers(avatars, data, tmp_path):
    run = formats.load(data / "cmu" / "127_15_run_turn_left.bvh")
    characters = [avatars[0], avatars[1], formats.load(data / "gltf" / "Godette.vrm")]
    paths = [tmp_path / f"{number}.glb" for number in range(3)]
    for character, path in zip(characters, paths, strict=True):
        delivery.save([run], path, onto=character)
    found = three_springs.played(*paths)
    for ways in found:
        apart = three_springs.degrees_apart(ways["keyed"], ways["exact"])
        # Ours settle in the rest pose first, so a strand may lie a little elsewhere on a collider.
        assert apart[0].max() < 0.5 and np.median(apart[0]) < 0.001
        # three-vrm starts a run from a standstill, and has forgotten that after a while.
        assert apart[50:].max() < 0.1 and apart[50:].mean() < 0.002
        assert three_springs.degrees_apart(ways["keyed"], ways["keyed"][:1]).max() > 30
    assert three_springs.degrees_apart(found[2]["keyed"], found[2]["stock"])[50:].mean() < 1
    assert gltf.errors(paths[1]) == [[]]


@pytest.mark.parametrize("flags", [["--fps", "24"], ["--fps", "90"], ["--in-place"]])
def test_an_export_has_the_same_springs_at_any_rate_and_in_place(avatars, clips, tmp_path, flags):
    delivery.save([clips["run"]], tmp_path / "run.bvh")
    avatar = springy.write(tmp_path / "avatar.vrm", 0)
    for name, more in (("usual", []), ("other", flags)):
        words = ["convert", tmp_path / "run.bvh", tmp_path / f"{name}.glb", "--onto", avatar, *more]
        assert main(list(map(str, words))) == 0
    usual, other = (formats.load(tmp_path / f"{name}.glb") for name in ("usual", "other"))
    hair = np.isin(usual.skeleton.names, usual.baked)
    assert hair.sum() == 4 * springy.LINKS
    times = np.arange(0, usual.duration, 1 / 6)
    first, second = (clip.sampled(times * clip.fps).rotations[:, hair] for clip in (usual, other))
    assert np.abs(first - second).max() < 2e-3 < 0.05 < np.ptp(first, axis=0).max()


@pytest.mark.parametrize("version", [1, None])
def test_baked_springs_are_not_simulated_again(avatars, clips, tmp_path, version):
    options = delivery.Options(springs=with_chain(avatars[version], "Tail0"))
    delivery.save([clips["jump"]], tmp_path / "once.glb", options, avatars[version])
    once = formats.load(tmp_path / "once.glb")
    assert character_of(once.skeleton) in options.springs and "Tail0" in once.baked
    for name, clip in (("whole", once), ("cut", once[5:])):
        assert delivery.save([clip], tmp_path / f"{name}.glb", options) == []
        twice = formats.load(tmp_path / f"{name}.glb")
        assert np.allclose(twice.world_positions(), clip.world_positions(), atol=1e-4)
    delivery.save([clips["run"]], tmp_path / "other.glb", options, once)
    afresh = baked(worn(clips["run"], avatars[version]), options.springs)
    other = formats.load(tmp_path / "other.glb")
    assert np.allclose(other.world_positions(), afresh.world_positions(), atol=1e-4)


def test_an_untouched_avatar_goes_out_as_it_came_in(avatars, clips, tmp_path):
    off = {character_of(avatars[0].skeleton): SpringSettings(own=False)}
    delivery.save([clips["run"]], tmp_path / "own.glb", delivery.Options(springs=off), avatars[0])
    own = formats.load(tmp_path / "own.glb")
    assert not own.baked
    delivery.save([own], tmp_path / "again.glb")
    assert (tmp_path / "again.glb").read_bytes() == (tmp_path / "own.glb").read_bytes()
    delivery.save([avatars[1]], tmp_path / "still.glb")
    assert "animations" not in gltf.json_of(tmp_path / "still.glb")
    delivery.save([own[3:]], tmp_path / "edited.glb")
    assert formats.load(tmp_path / "edited.glb").baked


def test_a_cycle_s_springs_are_a_cycle(avatars, clips):
    run = baked(replace(worn(clips["run"], avatars[0]), loops=False), {})
    hair = run.rotations[:, np.isin(run.skeleton.names, run.baked)]
    assert np.abs(hair[0] - hair[-1]).max() < 1e-5
    lap = np.concatenate([hair[:-1], hair[:2]])
    jerks = np.abs(np.diff(lap, 2, axis=0)).max(axis=(1, 2))
    assert jerks[-1] <= jerks[:-1].max()


@pytest.mark.parametrize("fps", [24.0, 120.0])
def test_a_jump_in_a_clip_flings_nothing(avatars, fps):
    still = held(avatars[0], 1).at_rate(fps)
    root = still.root + (np.arange(still.frames) > fps / 2)[:, None] * (1.5, 0, 0)
    jumped = baked(replace(still, root=root), with_chain(still, "Tail0"))
    assert np.abs(jumped.rotations - jumped.rotations[0]).max() < 1e-3


def test_a_chain_moves_alike_at_any_size(avatars, clips, tmp_path):
    usual, bends = worn(clips["jump"], avatars[None]), []
    for size in (0.05, 1.0, 20.0):
        other = springy.character(tmp_path / f"{size}.glb", size=size)
        clip = replace(
            usual, skeleton=other.skeleton, root=size * usual.root, offsets=other.offsets
        )
        bends.append(baked(clip, with_chain(clip, "Tail0")).rotations - clip.rotations)
    assert np.allclose(bends[0], bends[1], atol=0.01) and np.allclose(bends[2], bends[1], atol=0.01)
    assert np.abs(bends[1]).max() > 0.05


def test_a_chain_follows_its_own_animation_and_lags_more_as_it_is_softer(avatars):
    clip = held(avatars[None], 3)
    rotations, wag = clip.rotations.copy(), 0.6 * np.sin(np.linspace(0, 4 * np.pi, clip.frames))
    rotations[:, clip.skeleton.names.index("Tail0")] = quaternions.about(quaternions.Z, wag)
    clip = replace(clip, rotations=rotations)
    gaps = []
    for stiffness in (1.0, 0.5, 0.1):
        sprung = baked(clip, with_chain(clip, "Tail0", stiffness=stiffness, gravity=0.0))
        gaps.append(np.abs(path_of(sprung, TIP) - path_of(clip, TIP)).max())
    assert gaps == sorted(gaps) and gaps[0] < 0.01 < gaps[1] < 0.1 < np.ptp(
        path_of(clip, TIP)[:, 0]
    )


def test_a_limp_chain_keeps_out_of_the_body_and_the_floor(avatars):
    limp, clip = {"stiffness": 0.0, "gravity": 2.0, "thickness": 0.04}, held(avatars[None], 1)
    radius, (hips, head) = (
        0.02 * clip.skeleton.size,
        map(clip.skeleton.names.index, ("Hips", "Head")),
    )
    rotations = clip.rotations.copy()
    rotations[:, hips] = quaternions.about(quaternions.X, -np.pi / 2.2)  # lying on the tail
    lying = replace(clip, rotations=rotations, root=clip.root * (1, 1, 0) + (0, 0, 0.3))
    sprung = baked(replace(lying, placed=True), with_chain(clip, "Tail0", **limp))
    assert path_of(lying, TIP)[:, 2].max() < 0
    assert path_of(sprung, TIP)[:, 2] == pytest.approx(radius, abs=0.002)

    rotations[:, hips] = quaternions.about(quaternions.X, np.pi / 2)  # face down, under the hair
    prone = replace(clip, rotations=rotations)
    sprung = baked(prone, with_chain(clip, "Hair1_0", **limp)).world_positions()[-1]
    hair = sprung[np.char.startswith(clip.skeleton.names, "Hair1_")]
    assert distances(hair, sprung[hips], sprung[head]).min() > 0.07
    assert hair[:, 2].min() < hair[0, 2], "it has fallen onto the back"


@pytest.mark.parametrize("name", ["Fox.glb", "Quaternius_Husky.glb", "Quaternius_Horse.glb"])
def test_an_animal_s_tail_is_offered_first(data, name):
    flesh = flesh_of(formats.load(data / "gltf" / name))
    likely = [flesh.skeleton.names[joint].lower() for joint in chains.likely(flesh)]
    assert "tail" in likely[0] and not [name for name in likely if "leg" in name]


def test_a_spring_on_a_node_that_no_skin_has_moves_its_mesh(tmp_path, clips):
    def add_a_pendant(document):
        nodes = document["nodes"]
        head = next(node for node in nodes if node.get("name") == "Head")
        head["children"].append(len(nodes))
        nodes.append({"name": "Pendant", "translation": [0.1, 0, 0], "children": [len(nodes) + 1]})
        nodes.append({"name": "Jewel", "translation": [0, -0.1, 0], "mesh": 0, "scale": [0.01] * 3})
        springs = document["extensions"]["VRMC_springBone"]["springs"]
        springs.append({"joints": [{"node": len(nodes) - 2}, {"node": len(nodes) - 1}]})

    avatar = springy.character(tmp_path / "a.vrm", 1, change=add_a_pendant)
    run = baked(worn(clips["run"], avatar), {})
    assert np.ptp(run.rotations[:, run.skeleton.names.index("Pendant")], axis=0).max() > 0.02


def places_in(value):
    """Every holder and key in some JSON."""
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, inner in items:
        yield value, key
        if isinstance(inner, dict | list):
            yield from places_in(inner)


@pytest.mark.parametrize("version", [0, 1])
def test_damaged_springs_never_refuse_a_character_or_break_its_pose(tmp_path, version):
    generator = np.random.default_rng(version)
    wrong = [None, -1, 0, 3, 10**9, 1e300, -0.5, "x", [], {}, [[]], [0, 0, 0], True]

    def damage(document):
        nodes = [node["extensions"] for node in document["nodes"] if "extensions" in node]
        places = [
            place for top in (*document["extensions"].values(), *nodes) for place in places_in(top)
        ]
        for number in generator.integers(len(places), size=6):
            holder, key = places[number]
            holder[key] = copy.deepcopy(wrong[generator.integers(len(wrong))])

    for case in range(15):
        clip = held(springy.character(tmp_path / f"{case}.vrm", version, 1, change=damage), 0.2)
        turns = baked(replace(clip, root=clip.root + np.arange(clip.frames)[:, None] / 50), {})
        assert np.allclose(np.linalg.norm(turns.rotations, axis=-1), 1, atol=1e-4)


def test_a_capture_s_tail_is_baked_into_bvh_once(data, tmp_path):
    dog = formats.load(data / "dog" / "dog_quad_walkrun_006.bvh")[:240]
    tail = dog.skeleton.names[chains.likely(flesh_of(dog))[0]]
    options = delivery.Options(springs=with_chain(dog, tail))
    delivery.save([dog], tmp_path / "once.bvh", options)
    once = formats.load(tmp_path / "once.bvh")
    assert once.skeleton.names == dog.skeleton.names and tail in once.baked
    assert np.abs(once.world_positions() - dog.world_positions()).max() > 0.03
    delivery.save([once], tmp_path / "twice.bvh", options)
    twice = formats.load(tmp_path / "twice.bvh")
    assert np.allclose(twice.world_positions(), once.world_positions(), atol=1e-4)
