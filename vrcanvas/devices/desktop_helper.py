"""The program that uses the system's clipboard and file dialogs for `Desktop`.

Both libraries hold Python's lock while they wait for other programs, so not even a thread of the
studio's could call them without stopping its frames. This reads requests and writes answers, each
a line of JSON, and ends when its input does. It imports nothing of ours, so that it starts quickly.
"""

import json
import os
import queue
import sys
import threading
from pathlib import Path
from typing import Any

import copykitten

LOOK_EVERY = 0.03  # seconds between looks at a dialog that is open
LONGEST_PASTE = 4096  # letters


def _open_dialog(kind: str, title: str, start: str, suffixes: list[str]) -> Any:
    from imgui_bundle import portable_file_dialogs as dialogs  # a paste need not wait for it

    # Linux's dialogs tell capitals apart.
    patterns = [f"*{case(suffix)}" for case in (str.lower, str.upper) for suffix in suffixes]
    filters = [", ".join(suffixes), " ".join(patterns)]
    if kind == "folder":
        return dialogs.select_folder(title, f"{start}/" if sys.platform == "linux" else start)
    if kind == "save":  # macOS would take the whole path for the name
        name = Path(start).name if sys.platform == "darwin" else start
        return dialogs.save_file(title, name, filters)
    options = dialogs.opt.multiselect if kind == "files" else dialogs.opt.none
    return dialogs.open_file(title, start, filters, options)


def _say(*answer: object) -> None:
    print(json.dumps(answer), flush=True)


def _say_choice(ticket: int, dialog: Any) -> None:
    try:
        chosen = dialog.result()
    except UnicodeDecodeError:
        _say("problem", "That name is not in Unicode. Choose the file with Browse here.")
    else:
        _say("chosen", ticket, list(filter(None, [chosen] if isinstance(chosen, str) else chosen)))


def _paste() -> None:
    try:
        _say("pasted", copykitten.paste()[:LONGEST_PASTE])
    except copykitten.CopykittenError:
        _say("problem", "The clipboard has no text to paste.")


def _copy(text: str) -> None:
    try:
        copykitten.copy(text)
    except copykitten.CopykittenError as error:
        _say("problem", f"Nothing was copied: {error}")


def main() -> None:
    requests: queue.SimpleQueue[list[Any]] = queue.SimpleQueue()
    # On Windows, loading a library can wait for ever while a thread reads the standard input.
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def listen() -> None:
        for line in pipe:
            requests.put(json.loads(line))
        requests.put(["end"])

    threading.Thread(target=listen, daemon=True).start()
    dialog, ticket, name = None, 0, ""
    while name != "end":
        try:
            name, *values = requests.get(timeout=LOOK_EVERY if dialog else None)
        except queue.Empty:
            if dialog and dialog.ready(0):
                _say_choice(ticket, dialog)
                dialog = None
            continue
        if dialog and name in ("ask", "withdraw", "end"):
            dialog.kill()
            dialog = None
        if name == "ask":
            ticket, dialog = values[0], _open_dialog(*values[1:])
        elif name == "paste":
            _paste()
        elif name == "copy":
            _copy(*values)


if __name__ == "__main__":
    main()
