"""A shot is delivered as it plays. Blender and a video decoder read it back."""

import json
import math
import shutil
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile
from PIL import Image

import vrcanvas
from tests.support import gltf, needs, studios
from tests.support.deliveries import export, frames_at, mixer_of, paused_at, wardrobe_of
from tests.support.gltf_player import Player
from tools import shooting
from vrcanvas import jobs, settings
from vrcanvas.app.schema import SCHEMA
from vrcanvas.cli.main import main
from vrcanvas.controls import parameters, space
from vrcanvas.document import database
from vrcanvas.engine import operations, outfit_operations, scenery
from vrcanvas.engine.shots import things
from vrcanvas.engine.shots.curves import Trait
from vrcanvas.engine.shots.lanes import CAMERA, HOLD, LIGHT, PROP, Strip
from vrcanvas.engine.shots.operations import shots, strips
from vrcanvas.engine.shots.operations import things as thing_edits
from vrcanvas.formats import sound
from vrcanvas.formats.fbx import writer as fbx
from vrcanvas.render import pictures

FPS = 12
MILLIMETRE = 1e-3


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def key(hands, owner, kind, trait, values):
    for time, value in values.items():
        thing_edits.set_thing(mixer_of(hands), owner, kind, {trait: value}, time, keyed=True)


def add_camera(hands, name, place, focal):
    turn = space.looking(space.subtract((0, 0, 1), place))
    return thing_edits.add_camera(mixer_of(hands), space.Placement(place, turn), focal, name)


def save(hands, path="a.vrcanvas"):
    database.create(Path(path), hands.project.contents(), SCHEMA)


def knight_and_fox(data, folder):
    """The job, with a second camera that zooms, a cut to it, and a staff that is held and grows."""
    files = [data / "gltf" / name for name in ("Fox.glb", "KayKit_Knight.glb")]
    hands = studios.started("mouse", folder, files)
    hands.choose("Idle")
    hands.click("add-performer")
    hands.choose("Walk")
    shots.set_rate(hands.project, FPS)
    shooting.shot_job(hands, ("Walking_A", "Idle", "Running_A"), "Walk")
    mixer, (knight, _) = mixer_of(hands), hands.seen.performers
    close = add_camera(hands, "Close", (2.5, -4.0, 1.2), 50)
    key(hands, close, CAMERA, things.FOCAL, {9: 50, 13: 85})
    strips.cut_to(mixer, close, 10.0)
    staff = operations.add_prop(hands.workspace, scenery.built_in("staff"))
    hands.frame()
    key(hands, staff, PROP, things.SIZE, {3: 0.5, 8: 1.2})
    strips.add_aim(mixer, knight, Strip(0, HOLD, 4.0, 8.0, staff, limb="left hand"))
    shots.set_range(hands.project, 2.0, 17.0)
    hands.settle()
    return hands, staff


def joint_error(found, frames, performer, hands):
    """The farthest that any joint is in any frame, from Blender's bone or node of its name."""
    body = frames[0].poses.bodies[frames[0].performers.index(performer)]
    names = wardrobe_of(hands).skeletons[body].names
    expected, worst = np.array([frame.joints_of(performer) for frame in frames]), 0.0
    for joint, name in enumerate(names):
        tracks = [found[each] for each in found if each.split("/")[-1] == name]
        tracks = [track[:, :3, 3] if track.ndim == 3 else track for track in tracks]
        assert tracks, f"Blender has no {name}"
        errors = (np.linalg.norm(track - expected[:, joint], axis=1).max() for track in tracks)
        worst = max(worst, min(errors))
    return worst


def camera_error(found, name, cameras):
    """Metres, at the camera and at the middle and a corner of its picture 5 m away."""
    worst = 0.0
    for matrix, view, camera in zip(
        found[f"object/{name}"], found[f"view/{name}"], cameras, strict=True
    ):
        theirs, ours = (5 * math.tan(math.radians(each) / 2) for each in (view, camera.view))
        for share, far in ((0, 0), (0, 5), (1, 5)):
            seen = matrix @ (share * theirs, share * theirs, -far, 1)
            meant = camera.placement.outward((share * ours, far, share * ours))
            worst = max(worst, math.dist(seen[:3], meant))
    return worst


def test_blender_has_every_joint_camera_and_prop_where_the_studio_does(data, tmp_path, monkeypatch):
    monkeypatch.setenv(fbx.VARIABLE, gltf.blender())
    hands, staff = knight_and_fox(data, tmp_path)
    knight, fox = hands.seen.performers
    export(hands, "shot", "glb")
    export(hands, "shot", "fbx")
    export(hands, "fox", "/export/what:clip", "glb")
    export(hands, "fox", "/export/what:clip", "bvh")
    save(hands)
    assert main(["convert", "a.vrcanvas", "knight.bvh", "--performer", "kaykit knight"]) == 0
    frames = frames_at(hands, 2 + np.arange(15 * FPS + 1) / FPS)
    alone = {"fox.glb": fox, "fox.bvh": fox, "knight.bvh": knight}
    found = gltf.shots_in_blender(["shot.glb", "shot.fbx", *alone], FPS, len(frames))

    errors = {name: joint_error(found[name], frames, who, hands) for name, who in alone.items()}
    (wide, close), cut = frames[0].cameras, 8 * FPS
    for name in ("shot.glb", "shot.fbx"):
        file = found[name]
        errors[name] = max(joint_error(file, frames, who, hands) for who in (knight, fox))
        errors[name, "cameras"] = max(
            camera_error(file, "Live camera", [frame.camera for frame in frames]),
            camera_error(file, "Camera", [frame.cameras[wide] for frame in frames]),
            camera_error(file, "Close", [frame.cameras[close] for frame in frames]),
        )
        ends = [
            [frame.carried[staff].inward(corner)[2] for corner in corners.tolist()]
            for frame, corners in zip(frames, file["staff"], strict=True)
        ]
        errors[name, "staff"] = np.abs(np.sort(ends)[:, [0, -1]] - (0, 1.4)).max()
        assert json.loads(str(file["cuts"])) == [
            {"frame": 0, "time": 0, "camera": "Camera"},
            {"frame": cut, "time": 8, "camera": "Close"},
        ]
        old, new = (
            (*f.camera.placement.position, f.camera.view) for f in frames[cut - 1 : cut + 1]
        )
        assert file["before the cut"] == pytest.approx(np.array([old, old, new]), abs=MILLIMETRE)
    assert max(errors.values()) < MILLIMETRE, errors
    assert frames[-1].camera.view < frames[cut].camera.view - 3, "it zooms"
    assert math.dist(*(frames[n].carried[staff].position for n in (3 * FPS, 9 * FPS))) > 0.1
    assert Player("shot.glb").seconds(0) == pytest.approx(15) == vrcanvas.load("fox.bvh").duration
    assert gltf.errors(tmp_path / "shot.glb") == [[]]


@pytest.fixture
def duet(mouse):
    """A walker and one who waves, in a shot of 0.5 s to 2 s at 8 a second, with a cut at 1 s."""
    mouse.click("add-performer")
    shots.set_rate(mouse.project, 8)
    for number, clip in ((1, "walk"), (2, "wave")):
        mouse.tab("shot")
        mouse.click(f"performer:{number}")
        shooting.add(mouse, "add-clip", clip)
    add_camera(mouse, "Wide", (0.0, -7.0, 1.5), 35)
    strips.cut_to(mixer_of(mouse), add_camera(mouse, "Side", (5.0, -2.0, 1.0), 28), 1.0)
    shots.set_range(mouse.project, 0.5, 2.0)
    mouse.settle()
    return mouse


def bang_at(seconds, path=Path("bang.wav")):
    samples = np.zeros(3 * 48000)
    samples[round(seconds * 48000) :][:2400] = 0.8 * np.sin(np.arange(2400) / 8)
    soundfile.write(path, samples, 48000)
    return sound.read(path)


def heard_in(path):
    with av.open(path) as video:
        frames = list(video.decode(audio=0))
    heard = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    return frames[0].time + np.argmax(np.abs(heard) > 0.3) / frames[0].sample_rate


def test_footage_has_the_shots_range_rate_cuts_light_and_sound(duet, monkeypatch):
    key(duet, 0, LIGHT, Trait("", parameters.LIGHTS[0].address), {0.5: 0.2, 2: 1.5})
    shots.set_sound(duet.project, bang_at(1.0))
    shots.move_sound(duet.project, 0.25)
    save(duet)
    frames = frames_at(duet, 0.5 + np.arange(13) / 8)
    assert frames[0].look != frames[-1].look and frames[3].camera.key != frames[4].camera.key
    assert main(["render", "a.vrcanvas", "-o", "a_##.png", "--size", "96x54", "--alpha"]) == 0
    assert len(list(Path().glob("a_*.png"))) == len(frames)
    meant = pictures.filmed(frames, wardrobe_of(duet), settings.read(), (96, 54), alpha=True)
    for number, picture in enumerate(meant, start=1):
        assert np.abs(np.asarray(Image.open(f"a_{number:02}.png"), int) - picture).mean() < 0.05

    shots.move_sound(duet.project, 0.75)  # now it begins after the shot does
    shots.set_rate(duet.project, 2)
    shares = []
    monkeypatch.setattr(jobs, "listeners", [shares.append])
    export(duet, "a", "mp4", "/export/size:960x540", "mp4")
    assert shares.pop() is None and shares == sorted(shares) and shares[-1] == pytest.approx(1)
    assert main(["render", "a.vrcanvas", "-o", "b.mp4", "--size", "96x54", "--fps", "4"]) == 0
    assert (heard_in("a.mp4"), heard_in("b.mp4")) == pytest.approx((1.25, 0.75), abs=0.005)
    for name, count, rate, width in (("a.mp4", 4, 2, 960), ("b.mp4", 7, 4, 96)):
        with av.open(name) as video:
            stream = video.streams.video[0]
            assert (stream.frames, stream.average_rate, stream.width) == (count, rate, width)


def page_text(hands):
    return " | ".join(widget.text for widget in hands.shown("text"))


def test_the_shot_tab_offers_the_whole_shot_and_only_formats_that_hold_it(duet):
    duet.click("export")
    assert "Shot 1, with all 2 performers: frames 4 to 16, at 8 a second" in page_text(duet)
    assert duet.showing("glb").on and duet.showing("mp4") and not duet.showing("bvh")
    duet.type("a.bvh")
    duet.click("accept")
    assert "BVH holds one character" in studios.notices(duet)
    duet.click("/export/what:clip")
    duet.wait(0.1)
    assert "alone, where they are on the stage" in page_text(duet) and duet.showing("bvh").on
    duet.click("cancel")
    Path("a_0001.png").touch()
    studios.export(duet, "a", "png")
    duet.wait(0.1)
    assert duet.showing("accept").text == "Replace", "its first picture is there"


def test_one_who_is_absent_or_not_asked_for_is_not_delivered(duet, capsys):
    walker, waver = duet.seen.performers
    operations.set_name(duet.scene, waver, "Wanda")
    save(duet, "both.vrcanvas")
    shots.set_absent(duet.project, walker, True)
    save(duet)
    export(duet, "a", "glb")
    file = Player("a.glb").json
    tops = [file["nodes"][node]["name"] for node in file["scenes"][0]["nodes"]]
    assert tops == ["Wanda", "Live camera", "Wide", "Side"]
    render = ["--shot", "shot 1", "--frame", "2", "--size", "96x54", "--alpha"]
    assert main(["render", "a.vrcanvas", "-o", "a.png", *render]) == 0
    assert main(["render", "both.vrcanvas", "-o", "b.png", "--performer", "Wanda", *render]) == 0
    assert main(["render", "both.vrcanvas", "-o", "c.png", *render]) == 0
    absent, alone, both = (np.asarray(Image.open(f"{name}.png"))[..., 3] for name in "abc")
    assert np.array_equal(absent, alone) and 0 < alone.sum() < 0.8 * both.sum()
    assert main(["convert", "a.vrcanvas", "a.bvh", "--performer", "Mannequin"]) == 1
    assert "Mannequin is not in this shot" in capsys.readouterr().err


def test_commands_take_a_shot_by_its_name_and_leave_the_project_alone(duet, capsys):
    waver = duet.seen.performers[1]
    outfit_operations.set_scale(duet.scene, waver, 1.5)
    expected = [frame.joints_of(waver) for frame in frames_at(duet, 0.5 + np.arange(13) / 8)]
    shots.add_shot(duet.project, "Later")
    operations.move_mark(duet.workspace, waver, duet.seen.marks[waver]._replace(x=3))
    shooting.add(duet, "add-clip", "jump")
    save(duet)
    before = Path("a.vrcanvas").read_bytes()
    one = ["--performer", "Mannequin 2"]
    assert main(["convert", "a.vrcanvas", "a.bvh", "--shot", "Shot 1", *one]) == 0
    assert vrcanvas.load("a.bvh").world_positions() == pytest.approx(np.array(expected), abs=1e-3)
    assert main(["convert", "a.vrcanvas", "b.bvh", "--fps", "30", *one]) == 0
    later = vrcanvas.load("b.bvh")
    assert later.fps == pytest.approx(30) and later.root[0, 0] == pytest.approx(3, abs=0.1)
    for words, problem in (
        ("convert a.vrcanvas c.glb --shot Sooner", "choose one of 'Shot 1', 'Later'"),
        ("render a.vrcanvas -o c.png --shot Sooner", "there is no shot 'Sooner'"),
        ("convert a.vrcanvas c.bvh", "choose one performer ('Mannequin', 'Mannequin 2')"),
        ("convert a.vrcanvas c.glb --performer Ann", "there is no performer 'Ann'"),
        ("convert a.vrcanvas c.glb --onto a.bvh", "--onto is for clips"),
        ("convert a.vrcanvas c.glb --in-place", "give --performer"),
        ("convert a.bvh c.glb --shot Later", "--shot is for a project"),
    ):
        capsys.readouterr()
        assert main(words.split()) == 1 and problem in capsys.readouterr().err
    assert Path("a.vrcanvas").read_bytes() == before and not list(Path().glob("c.*"))


def test_one_who_has_no_lanes_is_delivered_from_where_the_range_finds_them(duet):
    duet.click("add-performer")
    duet.use("gait")
    duet.tab("shot")
    shots.set_range(duet.project, 3.0, 4.0)
    export(duet, "horse", "/export/what:clip", "bvh")
    meant = paused_at(duet, 3.0).joints_of(duet.seat.performer)
    horse = vrcanvas.load("horse.bvh")
    assert horse.frames == 9 and horse.world_positions()[0] == pytest.approx(meant, abs=1e-3)


def test_a_project_from_before_shots_keeps_the_rate_that_it_was_played_at():
    shutil.copy(needs.ROOT / "tests" / "fixtures" / "version-1-tracks.vrcanvas", "a.vrcanvas")
    before = Path("a.vrcanvas").read_bytes()
    assert main(["convert", "a.vrcanvas", "a.glb"]) == 0
    assert gltf.json_of("a.glb")["animations"][0]["extras"]["fps"] == 60
    assert Path("a.vrcanvas").read_bytes() == before
