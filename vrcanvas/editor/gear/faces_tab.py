"""The Gear page's tab on which each phone's face is given to a performer."""

from functools import partial

from vrcanvas.controls import arkit
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.live_faces import LiveFaces
from vrcanvas.engine.records import PERFORMERS
from vrcanvas.engine.workspace import Workspace

_METERS = {"Left blink": "eyeBlinkLeft", "Right blink": "eyeBlinkRight", "Jaw": "jawOpen"}


def _draw_face(ui: Ui, faces: LiveFaces, name: str, performer_count: int) -> None:
    face = faces.all[name]
    ui.title(name.capitalize(), "face-smile", "lost" if face.lost else "")
    numbers = sorted({*range(1, performer_count + 1), face.number} - {0})
    labels = {"0": "Nobody"} | {str(number): f"Performer {number}" for number in numbers}
    hint = "Whose face, head and eyes it moves"
    if picked := ui.choice(f"face-of:{name}", "Drives", labels, str(face.number), hint):
        faces.give(name, int(picked))
    hint = "Swap left and right, so that the performer moves as your reflection does"
    if ui.switch(f"face-mirror:{name}", "Mirror", face.setup.is_mirrored, hint):
        faces.mirror(name, not face.setup.is_mirrored)
    hint = "Take the way that your head and eyes point now as straight ahead"
    ahead = Button(
        f"face-ahead:{name}",
        "Look ahead",
        hint,
        partial(faces.look_ahead, name),
        enabled=not face.lost,
        icon="crosshairs",
    )
    ui.buttons(ahead)
    width = (ui.width - 2 * ui.metrics.gap) / len(_METERS)
    for index, (label, shape) in enumerate(_METERS.items()):
        if index:
            ui.beside()
        ui.meter(label, float(face.shapes[arkit.ROWS[shape]]), width)
    if face.has_performer and face.moves:
        ui.note(f"On this character it moves {face.moves}.")


def draw(ui: Ui, workspace: Workspace, faces: LiveFaces) -> None:
    if not faces.all:
        ui.empty("face-smile", "No phone has been heard. Set vrcanvas-face-port, and use --listen.")
    for name in faces.all:
        _draw_face(ui, faces, name, len(workspace.document[PERFORMERS]))
