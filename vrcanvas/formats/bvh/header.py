"""The text of a BVH file up to its first row of numbers."""

import math
import re
from collections import deque
from dataclasses import dataclass, field

MAX_JOINTS = 1024
MAX_DEPTH = 128
MAX_FRAMES = 1_000_000
MAX_HEADER_BYTES = 4 * 2**20  # counted as characters
MAX_VALUE = 1e12
RATES = (1e-3, 1e4)  # frames a second
CHANNELS = {
    f"{axis}{kind}".lower(): f"{axis}{kind}"
    for kind in ("position", "rotation", "scale")
    for axis in "XYZ"
}
# Ends the line of a joint whose springs are baked. BVH has no comments, but readers skip blanks.
BAKED = "\t \t "
_LINE = re.compile(r"([^\r\n]*)(\r*\n|\r|$)")
_OPENING = re.compile(r"\s*\{")
_WORD = re.compile(r"[{}]|[^\s{}]+")
_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")

Vector = tuple[float, float, float]


class BvhError(Exception):
    """A fault at one line of a file."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


@dataclass
class BvhHeader:
    """The hierarchy as its file gives it, and where the rows of motion begin."""

    names: list[str] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    offsets: list[Vector] = field(default_factory=list)
    channels: list[tuple[str, ...]] = field(default_factory=list)
    tips: list[tuple[int, Vector]] = field(default_factory=list)  # parent, offset
    baked: list[str] = field(default_factory=list)  # the names of joints
    frames: int = 0
    frames_line: int = 0
    fps: float = 0.0
    body_start: int = 0  # character
    body_line: int = 0


def shown(word: str) -> str:
    return ascii(word[:24]) if not word.isprintable() else f"'{word[:24]}'"


class _Words:
    """The file's words, read a line at a time so that the motion rows are never split here."""

    def __init__(self, data: str) -> None:
        self._data, self.position, self.line = data, 0, 0
        self._text = ""
        self._waiting: deque[re.Match[str]] = deque()

    def peek(self, expected: str) -> str:
        while not self._waiting:
            if self.position >= len(self._data):
                problem = f"the file ends where {expected} should be; it is cut short"
                raise BvhError(max(self.line, 1), f"{problem}, so export or copy it again")
            match = _LINE.match(self._data, self.position, MAX_HEADER_BYTES)
            assert match
            self.position, self.line = match.end(), self.line + 1
            if "\0" in match[1]:
                raise BvhError(self.line, "this is binary data, not BVH text; export it as BVH")
            if self.position >= MAX_HEADER_BYTES:
                raise BvhError(self.line, "no motion in the first 4 MB; is this a BVH file?")
            self._text = match[1]
            if not self._text.lstrip().startswith(("#", "//")):
                self._waiting.extend(_WORD.finditer(self._text))
        return self._waiting[0][0]

    def take(self, expected: str) -> str:
        self.peek(expected)
        return self._waiting.popleft()[0]

    def unexpected(self, word: str, expected: str) -> BvhError:
        problem = f"expected {expected}, found {shown(word)}"
        return BvhError(self.line, f"{problem}; mend that line or export the file as BVH again")

    def expect(self, keyword: str) -> None:
        word = self.take(keyword)
        if word.upper() != keyword:
            raise self.unexpected(word, keyword)

    def line_ends_with(self, text: str) -> bool:
        return self._text.endswith(text)

    def name(self) -> str:
        """All that is left of the line before its brace, with the spaces inside it."""
        self.peek("a joint's name")
        taken = []
        brace_follows = _OPENING.match(self._data, self.position)  # so any here is of the name
        while self._waiting and (brace_follows or self._waiting[0][0] != "{"):
            taken.append(self._waiting.popleft())
        return self._text[taken[0].start() : taken[-1].end()] if taken else ""

    def number(self, what: str, word: str | None = None) -> float:
        word = self.take(what) if word is None else word
        plain = word.replace(",", ".").replace("−", "-")
        value = float(plain) if _NUMBER.fullmatch(plain) else math.nan
        if not abs(value) <= MAX_VALUE:
            raise self.unexpected(word, f"a finite number for {what}")
        return value

    def labelled(self, label: str) -> str:
        """The value after a label such as 'Frame Time:', however it is spaced."""
        wanted, seen = label.replace(" ", "").lower(), ""
        while True:
            word = self.take(f"'{label}:'")
            seen += word.lower()
            if seen.startswith(wanted):
                if value := seen[len(wanted) :].lstrip(":"):
                    return value
            elif not wanted.startswith(seen):
                raise self.unexpected(word, f"'{label}:'")

    def rest_of_line(self) -> int:
        """Where in the text the words not yet taken begin."""
        if not self._waiting:
            self.line += 1
            return self.position
        end = len(self._data[: self.position].rstrip("\r\n"))
        return end - (len(self._text) - self._waiting[0].start())


def parse(data: str) -> BvhHeader:
    """`data` is the start of a file, or all of it."""
    words, header = _Words(data), BvhHeader()
    words.expect("HIERARCHY")
    words.expect("ROOT")
    _joint(words, header, parent=-1, depth=1)
    if words.peek("MOTION").upper() == "ROOT":
        raise BvhError(words.line, "a second ROOT; export each character to a file of its own")
    words.expect("MOTION")

    count = words.labelled("Frames")
    frames, header.frames_line = words.number("the frame count", count), words.line
    if frames > MAX_FRAMES:
        raise BvhError(words.line, f"{count} frames, but the limit is {MAX_FRAMES:,}; split it")
    header.frames = int(frames)
    written = words.labelled("Frame Time")
    seconds = words.number("the frame time", written)
    if not 1 / RATES[1] <= seconds <= 1 / RATES[0]:
        problem = f"a frame time of {written} s is outside {1 / RATES[1]:g} to {1 / RATES[0]:g}"
        raise BvhError(words.line, f"{problem}; for 30 frames a second write 0.033333")
    header.fps = _rate(seconds, written)
    header.body_start = words.rest_of_line()
    header.body_line = words.line
    return header


def _joint(words: _Words, header: BvhHeader, parent: int, depth: int) -> None:
    joint = len(header.names)
    if joint >= MAX_JOINTS:
        raise BvhError(words.line, f"more than {MAX_JOINTS} joints, the limit; export fewer")
    if depth > MAX_DEPTH:
        raise BvhError(words.line, f"joints nest deeper than {MAX_DEPTH}, the limit; export fewer")
    header.names.append(words.name() or f"joint{joint}")
    header.baked += header.names[-1:] if words.line_ends_with(BAKED) else []
    header.parents.append(parent)
    header.offsets.append((0.0, 0.0, 0.0))
    header.channels.append(())
    words.expect("{")
    has_children = False
    while (word := words.take("a closing brace")) != "}":
        keyword = word.upper()
        if keyword == "OFFSET":
            header.offsets[joint] = _vector(words)
        elif keyword == "CHANNELS" and not has_children:
            header.channels[joint] = _channels(words)
        elif keyword == "JOINT":
            has_children = True
            _joint(words, header, joint, depth + 1)
        elif keyword in ("END", "ENDSITE", "END_SITE"):
            if len(header.tips) >= MAX_JOINTS:
                raise BvhError(words.line, f"more than {MAX_JOINTS} End Sites; export fewer")
            words.name()
            words.expect("{")
            words.expect("OFFSET")
            header.tips.append((joint, _vector(words)))
            words.expect("}")
        else:
            raise words.unexpected(word, "OFFSET, CHANNELS, JOINT, End Site or a closing brace")


def _vector(words: _Words) -> Vector:
    return words.number("OFFSET"), words.number("OFFSET"), words.number("OFFSET")


def _channels(words: _Words) -> tuple[str, ...]:
    word = words.take("the number of channels")
    if not re.fullmatch("[0-9]", word):
        raise words.unexpected(word, "a number of channels from 0 to 9")
    names = []
    for _ in range(int(word)):
        name = words.take("a channel")
        if name.lower() not in CHANNELS:
            raise words.unexpected(name, "a channel such as Xposition or Zrotation")
        names.append(CHANNELS[name.lower()])
    return tuple(names)


def _rate(seconds: float, written: str) -> float:
    """The usual rate that the frame time was rounded from, if there is one."""
    digits = len(re.split("[.,]", written)[-1]) if "e" not in written else 9
    tolerance = min(max(10.0**-digits, 1e-7 * seconds), 0.005 * seconds)
    whole = round(1 / seconds)
    usual = [24, 25, 30, 48, 50, 60, 72, 90, 100, 120, 240, 24000 / 1001, 30000 / 1001]
    for rates in ([*usual, 60000 / 1001], [whole] if whole else []):
        nearest = min(rates, key=lambda rate: abs(1 / rate - seconds), default=None)
        if nearest and abs(1 / nearest - seconds) <= tolerance:
            return float(nearest)
    return 1 / seconds
