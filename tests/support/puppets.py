"""Real controller recordings as hands, and ways to look at what a puppet does."""

import functools
import json

import numpy as np
import soundfile
from scipy.spatial.transform import Rotation

from tests.support import needs
from tests.support.flaws import dropouts, real_tremor, unsteady
from tests.support.studios import heard_lanes, started
from tools import puppetry
from tools.pointing import OnPanel
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES, Controls, Hand
from vrcanvas.engine.act import prepare
from vrcanvas.engine.life.operations import set_alive
from vrcanvas.engine.records import RIGS, TAKES
from vrcanvas.engine.shots.records import LANES, STRIPS
from vrcanvas.engine.tracks import mix
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.formats import clips
from vrcanvas.formats.conventions import Overrides
from vrcanvas.instruments.puppet import library, links
from vrcanvas.instruments.puppet.grip import Clutch
from vrcanvas.motion import slots

MAPPINGS = [mapping["name"] for mapping in library.read()["mappings"]]
Y_UP = Rotation.from_euler("x", 90, degrees=True)
BODIES = {"knight": "KayKit_Knight.glb", "robot": "RobotExpressive.glb", "vrm": "Godette.vrm"}
DROPOUT = 0.12  # seconds


def wiring(name):
    return links.from_table(
        next(mapping for mapping in library.read()["mappings"] if mapping["name"] == name)
    )


def body_file(name):
    return needs.shared() / "data" / "gltf" / BODIES[name]


@functools.cache
def rig_of(name):
    return rig_for(prepare(clips.load_all(body_file(name), Overrides(life_size=True))[0]))


def wobble():
    return real_tremor(needs.shared() / "data" / "controllers" / "tracked-recording.json")


def held_frames(gesture, seconds, frame, seed=None):
    """What the clutches hold in each frame. With a seed, the hands are imperfect in every way."""
    clutches = {side: Clutch() for side in SIDES}
    if seed is not None:
        gesture, tremor = unsteady(gesture, seed), wobble()
        is_lost = dropouts(seed, seconds, DROPOUT)
    for clutch in clutches.values():
        clutch.update(Placement(), {}, True, 0.0, frame)
    for time in np.arange(0, seconds, frame).tolist():
        held = {}
        for side, clutch in clutches.items():
            spin, shift = gesture(time, side)
            place = Placement(shift, space.from_vector(np.radians(spin).tolist()))
            if seed is not None:
                place = None if is_lost(time, side) else place.carrying(next(tremor))
            held[side] = clutch.update(place, {}, True, 0.0, frame)
        yield held


def imperfect(folder, body=None):
    """Controllers with recorded wobble, in a studio with one of the BODIES or the mannequin."""
    return started("ray", folder, [body_file(body)] if body else [], wobble())


def play_imperfectly(hands, gesture, seconds, seed):
    """With drift, an uneven tempo, and each hand lost for a moment."""
    gesture, is_lost, began = unsteady(gesture, seed), dropouts(seed, seconds, DROPOUT), hands.time
    while (time := hands.time - began) < seconds:
        for side in SIDES:
            puppetry.hold(hands, side, *gesture(time, side))
            if is_lost(time, side):
                hands.held[side] = {"tracked": False}
        hands.frame()


def _places(poses):
    places = Y_UP.apply([[pose["position"][axis] for axis in "xyz"] for pose in poses])
    turns = Rotation.from_euler(
        "YXZ", [[pose["rotation"][axis] for axis in "yxz"] for pose in poses], degrees=True
    )
    pairs = zip(places.tolist(), (Y_UP * turns * Y_UP.inv()).as_quat().tolist(), strict=True)
    return [Placement(tuple(place), tuple(turn)) for place, turn in pairs]


def _hands(track, times):
    if track is None:
        return [Hand()] * len(times)
    pulls = [e for e in track["events"] if e["name"] in ("buttondown", "buttonup")]
    pulls = [(e["timestamp"], e["name"] == "buttondown") for e in pulls if e["detail"]["id"] == 1]
    triggers = [next((down for at, down in pulls[::-1] if at <= time), False) for time in times]
    aimed = Placement(rotation=(-0.7071, 0.0, 0.0, 0.7071))  # at the floor, and so at no button
    return [
        Hand(True, aimed, place, float(trigger), 1.0)
        for place, trigger in zip(_places(track["poses"]), triggers, strict=True)
    ]


def real_controls(path):
    """With their own timestamps, from zero. Both hands grip throughout."""
    recording = json.loads(path.read_text())
    times = [pose["timestamp"] for pose in recording["camera"]["poses"]]
    left, right = (
        _hands(recording.get(side) or recording.get(side[0] + "hand"), times)
        for side in ("left", "right")
    )
    frames = zip(times, _places(recording["camera"]["poses"]), left, right, strict=True)
    return [Controls((time - times[0]) / 1000, *rest, True) for time, *rest in frames]


def perform(hands, frames):
    """Record them on the armed track."""
    hands.click("record")
    began = hands.time + 2.0  # after the count-in
    for controls in frames:
        hands.time = began + controls.time
        hands.player.step(controls._replace(time=hands.time), [])
    hands.key("r")


def track(hands, name):
    return next(track for track in hands.document[LANES].values() if track.name == name)


def strips_of(document, name):
    """Those on the lane of that name, in the order in which they were made."""
    lane = next(key for key, lane in document[LANES].items() if lane.name == name)
    return [strip for _, strip in sorted(document[STRIPS].items()) if strip.lane == lane]


def strip(hands, name):
    """The only one on the lane of that name."""
    (only,) = strips_of(hands.document, name)
    return only


def take(hands, name):
    return hands.document[TAKES][strip(hands, name).key]


def rig(hands):
    return hands.document[RIGS][hands.seat.performer]


def _skeleton(hands):
    frame, studio = hands.seen, hands.studio
    return studio.wardrobe.skeletons[
        frame.poses.bodies[frame.performers.index(hands.seat.performer)]
    ]


def joint_names(hands):
    """Of the chosen performer, in the order that frames have them."""
    return _skeleton(hands).names


def joint(hands, name):
    """Where the chosen performer's is in the frame, as seen from their mark."""
    (pose, _), skeleton = hands.seen.pose_of(hands.seat.performer), _skeleton(hands)
    return skeleton.points(*(part[None] for part in pose))[0, skeleton.names.index(name)]


def frame_at(hands, time):
    """Pause, and go to a time exactly."""
    transport = hands.scene.transport
    transport.playing = False
    transport.seek(time)
    hands.frame()
    return hands.seen


def armed_names(hands):
    """Of the lanes whose Arm button is lit."""
    lit = (widget.name for widget in hands.widgets if widget.on)
    return [name.removeprefix("arm:") for name in lit if name.startswith("arm:")]


def open_tab(hands):
    (name,) = (widget.name for widget in hands.widgets if widget.name[:4] == "tab:" and widget.on)
    return name.removeprefix("tab:")


def over_the_stage(mouse, right, up):
    """A spot of a desk's window, in the window's widths from the middle of the stage's part."""
    desk = mouse.around.desk
    (x, y), width = desk.stage_part.centre, desk.window.width
    return OnPanel(x + right * width, y - up * width)


def readout(hands):
    """Both of its lines."""
    (widget,) = (widget for widget in hands.widgets if widget.kind == "readout")
    return f"{widget.text} | {widget.detail}"


def shortcuts(hands):
    """Every key that does something on the tab that is showing."""
    return [key for action in hands.editor.actions.offered().values() for key in action.keys]


def before_walking(hands):
    """The pose, as slots, that the hands give the armed puppet before its feet move its root."""
    (live,) = hands.editor.seat_tracks.armed.values()
    return live.puppeteer.play(live.playing, rig(hands).doll.pose, 0)[0]


def press_pedal(hands, address):
    """As one does that is mapped to this address."""
    hands.editor.remote.endpoints[address].set(True)
    hands.frame()


def unlock(hands):
    hands.editor.booth.pages.lock(False)


def bone(hands, start, end):
    way = joint(hands, end) - joint(hands, start)
    return way / np.linalg.norm(way)


def mixed_slots(hands, time):
    """The chosen performer's joints (joints, 7), each against its parent, at a time of the mix."""
    pose, morphs = mix.at_ease(rig(hands))
    for lane in heard_lanes(hands):
        lane.lay(time, pose, morphs)
    return pose


def mixed(hands, time):
    """The same joints, as seen from the performer's mark."""
    return slots.in_world(rig(hands).act.clip.skeleton.parents, mixed_slots(hands, time))


def contacts(puppet_rig, pose):
    """Worked out by scipy, from a pose as slots."""
    turns, places = [], []
    for parent, slot in zip(puppet_rig.act.clip.skeleton.parents, pose.astype(float), strict=True):
        turn = Rotation.from_quat(slot[:4])
        places.append(slot[4:] if parent < 0 else places[parent] + turns[parent].apply(slot[4:]))
        turns.append(turn if parent < 0 else turns[parent] * turn)
    return np.array(
        [
            places[j] + turns[j].apply(at) - (0, 0, radius)
            for j, at, _, radius in puppet_rig.doll.contacts
        ]
    )


def tone(path, seconds=3.0, rate=22050):
    """Silent but for a tenth of a second from 1 s."""
    times = np.arange(int(seconds * rate)) / rate
    soundfile.write(path, 0.8 * np.sin(2 * np.pi * 440 * times) * (abs(times - 1.05) < 0.05), rate)
    return path


def add_still_track(hands, name):
    """For a performer who does not breathe, so that only the hands move them."""
    key = puppetry.add_track(hands, name)
    set_alive(hands.project, hands.seat.performer, False)
    return key
