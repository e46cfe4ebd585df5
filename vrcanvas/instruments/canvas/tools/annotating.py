"""Ink and Note: marks that mean something only to people."""

import numpy as np

from vrcanvas.editor.text_page import TextPage
from vrcanvas.instruments.canvas.elements import Note, Thing
from vrcanvas.instruments.canvas.operations.annotations import add_ink, write_note
from vrcanvas.instruments.canvas.records import NOTES
from vrcanvas.instruments.canvas.tools import deleting
from vrcanvas.instruments.canvas.tools.easel import NOTE_LINE, Easel, Gesture, Tool
from vrcanvas.instruments.canvas.tools.strokes import Stroke


def _hover_ink(easel: Easel) -> None:
    easel.say("Write or sketch freely. Ink lies under the curves and changes nothing.")


def _press_ink(easel: Easel) -> Gesture:
    # Handwriting is not smoothed, and a dot is a dot.
    (x, y), dot = easel.at, easel.reach(0.5)
    stroke = Stroke(easel, (x - dot, y), (x + dot, y))
    for _ in easel.drag():
        stroke.extend()
        easel.marks.stroke = ("ink", np.array(stroke.points))
        yield
    add_ink(easel.project, np.array(stroke.points), easel.group)


def _hover_note(easel: Easel) -> None:
    key = easel.note_under()
    easel.marks.glow = None if key is None else Thing("notes", key)
    aim = "type a note here" if key is None else "change this note"
    easel.say(f"{easel.verbs.click} to {aim}.")


def _press_note(easel: Easel) -> None:
    project, (x, y) = easel.workspace.project, easel.at
    key = easel.marks.glow.key if easel.marks.glow else project.new_id()
    note = easel.document[NOTES].get(key, Note(x, y - NOTE_LINE / 2 * easel.viewport.sign_size, ""))

    def typed(text: str) -> None:
        if not text:
            deleting.delete(easel, [Thing("notes", key)])
        elif text != note.text:
            write_note(project, key, note._replace(text=text))

    easel.show(TextPage("Note", note.text, typed))


INK = Tool("Ink", "i", "Write or sketch freehand", _hover_ink, _press_ink)
NOTE = Tool("Note", "o", "Type a note", _hover_note, _press_note)
