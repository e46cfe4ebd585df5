"""What the operator is told of the devices: each one's name, and what is wrong with it."""

from vrcanvas.app.host_devices import HostDevices
from vrcanvas.app.studio import Studio
from vrcanvas.controls.state import SIDES
from vrcanvas.engine.records import VOICES
from vrcanvas.show.records import AUDIO

RECENT = 30.0  # seconds for which a loss of packets counts as a fault


def of_devices(studio: Studio, workstation: HostDevices) -> dict[str, str]:
    gear, workspace, found = studio.host.gear, studio.workspace, {}
    controls = gear.controls
    if workstation.lost_headset:
        found["Headset"] = "it is lost"
    elif workstation.headset:
        found["Headset"] = "" if controls.head else "it is not tracked"
    for side in SIDES:
        hand = controls.hand(side)
        if workstation.headset or gear.setup.hands[side].tracker:
            seen = hand.tracked and not hand.lost and (controls.in_vr or hand.in_air)
            found[f"{side.title()} hand"] = "" if seen else "it is not tracked"
    for name, body in gear.bodies.all.items():
        found[f"Body {name}"] = "it is lost" if body.lost else ""
    for name, face in gear.bodies.faces.all.items():
        found[name.capitalize()] = "it is lost" if face.lost else ""
    if gear.listening.ports:
        name, lost = f"OSC on {', '.join(map(str, gear.listening.ports))}", gear.traffic.lost
        if lost and workspace.time - gear.last_loss < RECENT:
            found[name] = f"{lost:,} packets have been lost"
        else:
            found[f"{name} ({lost:,} packets were lost earlier)" if lost else name] = ""
    has_voices = bool(workspace.document[VOICES])
    if workspace.document[AUDIO] or has_voices or studio.engine.tracks.mixer.sound:
        found["Sound"] = workstation.speaker.problem
    if gear.bodies.voice.is_on:
        found["Microphone"] = gear.bodies.voice.state.problem
    found["Saving"] = ""
    if not workspace.saved:
        found["Saving"] = f"changes do not reach the {'project' if workspace.saving else 'disk'}"
    return found
