"""Exports and films of the stage show what the studio shows. Another player reads them back."""

import math
import shutil
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from tests.support import gltf, needs, projects, studios
from tests.support.deliveries import (
    export,
    length_of,
    paused_at,
    played_from_the_start,
    stage_state,
    stop_at_share,
    wardrobe_of,
)
from tests.support.gltf_player import Player
from tools import puppetry
from tools.guiding import guide_job
from tools.scripted import canvas_job
from tools.sketching import sketch_job
from vrcanvas import settings
from vrcanvas.app.baking import Baking
from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.schema import SCHEMA
from vrcanvas.cli.main import main
from vrcanvas.document import database
from vrcanvas.document.stored import StoredRecord
from vrcanvas.engine.records import CLIPS, TAKES
from vrcanvas.engine.shots.lanes import FIRST_SHOT
from vrcanvas.engine.shots.records import SHOTS, Shot
from vrcanvas.render import pictures

STAGE = ["/export/what:stage", "/export/fps:30"]
Z_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])  # from glTF's axes


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def places_in(file, seconds):
    """Of each node, with Z up."""
    return file.matrices(file.properties(0, seconds))[:, :3, 3] @ Z_UP.T


def worst_gap(file, seconds, frame, performer, hands):
    """Metres from a performer's joints in a frame to the file's joints of the same names."""
    body = frame.poses.bodies[frame.performers.index(performer)]
    skeleton, places = wardrobe_of(hands).skeletons[body], places_in(file, seconds)
    names, expected = skeleton.names, frame.joints_of(performer)
    in_file = np.array([node.get("name", "") for node in file.json["nodes"]])
    gaps = []
    for name, place in zip(names, expected, strict=True):
        candidates = places[in_file == (name if name in in_file else "")]  # some files name none
        assert len(candidates), f"the file has no {name}"
        gaps.append(np.linalg.norm(candidates - place, axis=1).min())
    return max(gaps)


def cast_an_animal(hands, clip=None):
    """As a new performer, in the body of a clip if one is named."""
    hands.click("add-performer")
    if clip:
        hands.choose(clip)
    hands.use("gait")
    hands.settle()
    return hands.seat.performer


@pytest.mark.parametrize(
    ("files", "clip", "animal_clip"),
    [
        ((), "walk", None),
        (("CesiumMan.glb", "Quaternius_Husky.glb"), "CesiumMan", "AnimalArmature|Idle"),
    ],
    ids=["built in", "from files"],
)
def test_an_animal_and_a_person_go_out_as_the_studio_shows_them(
    request, tmp_path, files, clip, animal_clip
):
    paths = [request.getfixturevalue("data") / "gltf" / name for name in files]
    hands = studios.started("mouse", tmp_path, paths)
    hands.choose(clip)
    person = hands.seat.performer
    animal = cast_an_animal(hands, animal_clip)
    export(hands, "stage", "glb", *STAGE)
    frames = played_from_the_start(hands, 45)
    file = Player("stage.glb")
    bodies = [wardrobe_of(hands).skeletons[body] for body in frames[0].poses.bodies]
    assert [body.anatomy.on_all_fours for body in bodies] == [False, True]
    assert not files or [f"{body.space.file}.glb" for body in bodies] == list(files)
    for number in (0, 20, 44):
        for performer in (person, animal):
            assert worst_gap(file, number / 30, frames[number], performer, hands) < 1e-3
    assert math.dist(frames[0].place_of(animal), frames[-1].place_of(animal)) > 0.3
    assert gltf.errors(tmp_path / "stage.glb") == [[]]


@pytest.mark.parametrize("what", ["clip", "stage"])
def test_a_finished_stage_take_of_a_gait_can_be_exported(tmp_path, what):
    hands = studios.started("mouse", tmp_path)
    hands.use("gait")
    hands.settle()
    puppetry.add_track(hands, "stage")
    hands.click("record")
    hands.wait(4)  # with the count-in
    hands.click("record")
    (take,) = hands.document[TAKES].values()
    hands.tab("gait")
    export(hands, "take", "glb", f"/export/what:{what}")
    animal, frames = hands.seat.performer, [paused_at(hands, time) for time in (0.5, 1.5)]
    file = Player("take.glb")
    assert file.seconds(0) == pytest.approx(take.span[1], abs=1 / 60)
    first, last = (frame.joints_of(animal) for frame in frames)
    assert np.linalg.norm(last - first, axis=1).min() > 0.3, "it walks"
    if what == "stage":
        assert max(worst_gap(file, frame.time, frame, animal, hands) for frame in frames) < 1e-3
    else:  # a clip is not put on the performer's mark, so compare how far each joint goes
        skeleton = wardrobe_of(hands).skeletons[frames[0].poses.bodies[0]]
        names = [node["name"] for node in file.json["nodes"]]
        nodes = [names.index(name) for name in skeleton.names]
        moves = (places_in(file, 1.5) - places_in(file, 0.5))[nodes]
        expected = np.linalg.norm(last - first, axis=1)
        assert np.linalg.norm(moves, axis=1) == pytest.approx(expected, abs=1e-3)


def test_a_gait_that_was_never_recorded_is_exported_as_it_plays(tmp_path):
    hands = studios.started("mouse", tmp_path)
    hands.use("gait")
    hands.settle()
    export(hands, "horse", "glb")
    file = Player("horse.glb")
    assert file.seconds(0) == pytest.approx(8)
    assert np.linalg.norm(file.vertices(0, 2) - file.vertices(0, 1), axis=1).min() > 0.3


def test_someone_who_stands_on_scenery_is_on_it_from_the_first_frame(tmp_path):
    hands = studios.started("mouse", tmp_path)
    hands.tab("stage")
    hands.click("steps")
    path = np.linspace((0.62, 2.2, 0.05), (0.62, -0.3, 0.05), 8).tolist()
    hands.carry([hands.around.floor.outward(tuple(point)) for point in path])
    export(hands, "stage", "glb", *STAGE)
    frame, performer = paused_at(hands, 0.0), hands.seat.performer
    assert frame.joints_of(performer)[:, 2].min() > 0.4
    assert worst_gap(Player("stage.glb"), 0, frame, performer, hands) < 1e-3


@pytest.mark.parametrize("job", [canvas_job, guide_job, sketch_job])
def test_a_stage_plays_the_same_without_the_clips_that_its_export_leaves_behind(tmp_path, job):
    hands = studios.started("ray" if job is guide_job else "mouse", tmp_path)
    job(hands)
    sent = stage_state(hands)
    assert len(sent.document[CLIPS]) < len(hands.document[CLIPS])
    whole = sent._replace(document=hands.document)
    for frame, expected in zip(Baking(sent).frames(5), Baking(whole).frames(5), strict=True):
        assert np.array_equal(frame.poses.places, expected.poses.places)


def unlike(picture, other):
    """The share of pixels that differ by more than compression would make them."""
    return (np.abs(picture.astype(int) - other).max(axis=2) > 40).mean()


def test_a_fixed_camera_gives_one_framing_to_the_audience_the_export_and_every_film(tmp_path):
    size, project = (320, 180), tmp_path / "a.vrcanvas"
    hands = studios.started("mouse", tmp_path)
    hands.choose("jump")
    for name, value in (
        ("mode", "fixed"),
        ("view", 54.0),
        ("around", 54.0),
        ("distance", 10.7),
    ):
        hands.workspace.set_value(PARAMETERS.at(f"/camera/{name}"), value)
    export(hands, "stage", "glb", *STAGE)
    database.create(project, hands.project.contents(), SCHEMA)
    frames = played_from_the_start(hands, 31)
    camera, around = frames[30].camera, math.radians(54)
    place = (10.7 * math.sin(around), -10.7 * math.cos(around), 1.5)
    assert camera.view == 54 and camera.placement.position == pytest.approx(place)

    file = Player("stage.glb")
    (node,) = [index for index, node in enumerate(file.json["nodes"]) if "camera" in node]
    assert math.degrees(file.json["cameras"][0]["perspective"]["yfov"]) == pytest.approx(54)
    for seconds in (0, 1):
        matrix = Z_UP @ file.matrices(file.properties(0, seconds))[node, :3]
        assert matrix[:, 3] == pytest.approx(place, abs=1e-4)
        assert -matrix[:, 2] == pytest.approx(camera.placement.forward, abs=1e-4)

    shots = pictures.filmed([frames[0], frames[30]], wardrobe_of(hands), settings.read(), size)
    first, later = shots
    jumped = unlike(first, later)  # the figure is small, so this is the measure of a mistake
    command = ["render", str(project), "--size", "320x180", "-o"]
    assert main([*command, "a.mp4", "--fps", "2"]) == main([*command, "a.png", "--sheet", "1"]) == 0
    with av.open("a.mp4") as container:
        video = [picture.to_ndarray(format="rgb24") for picture in container.decode(video=0)]
    assert max(unlike(video[0], first), unlike(video[2], later)) < jumped / 3
    under_its_label = np.s_[30:]
    assert unlike(np.asarray(Image.open("a.png"))[under_its_label], first[under_its_label]) == 0


def test_a_camera_in_the_users_settings_frames_a_film_as_a_projects_own_does(tmp_path):
    project = shutil.copy(needs.ROOT / "tests" / "fixtures" / "version-1.vrcanvas", tmp_path)

    def picture():
        assert main(["render", project, "-o", "a.png", "--alpha", "--size", "160x90"]) == 0
        return np.asarray(Image.open("a.png"))

    automatic = picture()
    settings.user_file().parent.mkdir(parents=True, exist_ok=True)
    settings.user_file().write_text("vrcanvas-camera-distance 10\n")
    by_settings = picture()
    settings.user_file().unlink()
    with projects.editing(Path(project)) as records:
        records["parameters", "/camera/distance"] = StoredRecord(10.0)
    assert np.array_equal(by_settings, picture()) and unlike(by_settings, automatic) > 0.01


def test_a_stage_with_no_rate_of_its_own_has_its_highest_whoever_is_chosen(tmp_path):
    hands = studios.started("mouse", tmp_path)
    puppetry.add_track(hands, "stage")
    hands.click("record")
    hands.wait(3.5)
    hands.click("record")
    hands.tab("clips")
    cast_an_animal(hands)
    assert Baking(stage_state(hands)).fps == 30, "the shot's"
    hands.project.note(SHOTS.change(FIRST_SHOT, Shot("Shot 1", fps=None)))  # as a migration has it
    rates = []
    for _ in range(2):
        rates.append(Baking(stage_state(hands)).fps)
        hands.click("next-performer")
    assert rates == [60, 60] and Baking(stage_state(hands)).fps_of(hands.seat.performer) == 30


def test_setting_the_camera_is_one_step_of_undo(tmp_path):
    hands = studios.started("mouse", tmp_path)
    hands.tab("show")
    for change in (
        lambda: hands.click("/camera/mode:fixed"),
        lambda: hands.slide("/camera/distance", 0.8),
        lambda: hands.click("my-view"),
    ):
        with studios.one_step(hands):
            change()
    for _ in range(3):
        hands.click("undo")
    assert hands.seen.camera.automatic


def test_a_paused_stage_shows_the_moment_that_is_filmed(mouse):
    mouse.choose("walk")
    paused_at(mouse, 2.8)
    mouse.key("n")
    mouse.choose("jump")  # which is shorter, and so has looped
    mouse.target = None
    mouse.wait(0.3)

    def is_as_filmed(seconds):
        *_, filmed = Baking(stage_state(mouse)).frames(30, seconds)
        both = zip(
            *(map(each.joints_of, each.performers) for each in (filmed, mouse.seen)), strict=True
        )
        return all(np.allclose(ours, theirs, atol=1e-3) for ours, theirs in both)

    assert is_as_filmed(2.8)
    walker = mouse.seen.performers[0]
    stop_at_share(mouse, 3 / length_of(mouse, walker), walker)
    assert is_as_filmed(3.0)
