"""The system's clipboard and file dialogs, neither of which may hold a frame up."""

import contextlib
import json
import queue
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

from vrcanvas import files
from vrcanvas.controls.state import Text
from vrcanvas.devices import foreground
from vrcanvas.editor.messages import Event, FilesChosen
from vrcanvas.editor.system_dialog import FileRequest
from vrcanvas.engine.notices import Notice
from vrcanvas.errors import reason

HELPER = Path(__file__).with_name("desktop_helper.py")
LINUX_DIALOGS = ("zenity", "kdialog", "matedialog", "qarma")  # the programs that can show one
PATIENCE = 2.0  # seconds for the helper to end


def has_file_dialogs() -> bool:
    return sys.platform in ("win32", "darwin") or any(map(shutil.which, LINUX_DIALOGS))


def one_line(text: str) -> str:
    """As a field can hold it: lines are joined by a space, and a tab is a space too."""
    lines = (line.replace("\t", " ") for line in text.splitlines() if line.strip())
    return " ".join(lines)


class Desktop:
    """Passes requests to a process that starts at the first, and makes events of its answers."""

    def __init__(self) -> None:
        self._sender = ThreadPoolExecutor(1, "desktop")
        self._process: subprocess.Popen[bytes] | None = None
        self._answers: queue.SimpleQueue[list[Any]] = queue.SimpleQueue()
        self._request: FileRequest | None = None
        self._ticket = 0  # of the latest request, so that an answer to an earlier one is dropped
        self._is_prepared = False

    def _send(self, *request: object) -> None:
        self._sender.submit(self._write, json.dumps(request).encode() + b"\n")

    def _write(self, line: bytes) -> None:
        try:
            if self._process is None or self._process.poll() is not None:
                self._end()
                self._process = self._start()
            assert self._process.stdin
            self._process.stdin.write(line)
            self._process.stdin.flush()
        except OSError as error:
            problem = f"The clipboard and file dialogs cannot be reached ({reason(error)})."
            self._answers.put(["problem", problem])

    def _start(self) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            [sys.executable, "-P", HELPER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl+C is for the studio, which then ends it
        )
        threading.Thread(target=self._listen, args=(process.stdout,), daemon=True).start()
        return process

    def _listen(self, output: IO[bytes]) -> None:
        with output:
            for line in output:
                self._answers.put(json.loads(line))

    def prepare(self) -> None:
        """Start the helper now, so that a first paste comes before the key after it."""
        if not self._is_prepared:
            self._is_prepared = True
            self._send("start")

    def copy(self, text: str) -> None:
        self._send("copy", text)

    def paste(self) -> None:
        """What the clipboard holds comes from `events`, as if it had been typed."""
        self._send("paste")

    def show_dialog(self, request: FileRequest | None) -> None:
        """Call it in every frame. Any dialog for another request is closed."""
        if request is self._request:
            return
        self._request, self._ticket = request, self._ticket + 1
        if request is None:
            self._send("withdraw")
            return
        foreground.give_way()
        kind, title, start, suffixes = request
        self._send("ask", self._ticket, kind, title, files.printable(str(start)), suffixes)

    def events(self) -> list[Event]:
        events: list[Event] = []
        while not self._answers.empty():
            match self._answers.get():
                case ["pasted", text]:
                    events.append(Text(one_line(text)))
                case ["chosen", self._ticket, paths]:
                    events.append(FilesChosen(paths))
                case ["problem", text]:
                    events.append(Notice(text))
        return events

    def _end(self) -> None:
        if process := self._process:
            assert process.stdin
            with contextlib.suppress(OSError):
                process.stdin.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(PATIENCE)
            process.kill()
            process.wait()
        self._process = None

    def close(self) -> None:
        self._sender.shutdown()
        self._end()
