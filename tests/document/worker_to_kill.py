"""Draws and records without end, saying how far it has got. test_store.py kills it."""

import sys
import time
from pathlib import Path

from tests.support import studios
from tools.scripted import on_sheet
from vrcanvas.instruments.canvas.records import CURVES

if __name__ == "__main__":
    with studios.live(project=Path(sys.argv[1]) if sys.argv[1:] else None) as hands:
        hands.click("record")
        began = time.monotonic() - hands.editor.recording.clips.take.seconds
        for number in range(150):
            row, column = divmod(number, 12)
            across, down = 0.03 + 0.08 * column, 0.03 + 0.07 * row
            hands.drag([on_sheet(across, down), on_sheet(across + 0.025, down)])
            seconds = hands.editor.recording.clips.take.seconds
            time.sleep(max(began + seconds - time.monotonic(), 0))  # keep to the clock
            print(len(hands.document[CURVES]), seconds, flush=True)
