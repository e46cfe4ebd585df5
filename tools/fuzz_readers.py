"""Damage files at random, and use what still reads: python -m tools.fuzz_readers [CASES] [SEED]

Anything but a result or a UserError is a fault, and so is more memory or time than the caps allow.
"""

import contextlib
import copy
import json
import random
import re
import resource
import signal
import sqlite3
import struct
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tools import fbx_scenes
from vrcanvas import save, writing
from vrcanvas.app.player import Player
from vrcanvas.app.schema import SCHEMA
from vrcanvas.cli import demo
from vrcanvas.controls.state import Controls, Key
from vrcanvas.devices import recording
from vrcanvas.document import database
from vrcanvas.editor.messages import Opened
from vrcanvas.engine.act import prepare
from vrcanvas.errors import UserError
from vrcanvas.formats import clips
from vrcanvas.motion.builtin import locomotion

ROOT = Path(__file__).resolve().parent.parent
MEMORY, SECONDS = 3 * 2**30, 120  # of address space; for one case, which may have to compile
DEEP = "\0deep"  # stands for nesting that Python could not write
ODD: list[Any] = [None, True, -1, 0, 1, 3, 0.5, 1e-30, 1e30, 2**31, 10**30, 10**400, float("nan")]
ODD += ["", "x", "\ud800", [], [[]], [0], {}, {"": 0}, DEEP]
NUMBERS = [0, -1, 1, 2, 7, 1e-30, 1e11, -1e11, 1e39, 2**31, 2**62, float("nan")]
WORDS = [b"", b"{", b"}", b"-1", b"0", b"1e39", b"nan", b"9" * 30, b"\xff", b"JOINT a {" * 300]


def _odd_json(text: str | bytes, dice: random.Random) -> str:
    """One value somewhere is replaced, dropped or doubled. Each level is as likely as the next."""
    holder, key = (top := [json.loads(text)]), 0
    while isinstance(holder[key], dict | list) and holder[key] and dice.random() < 0.85:
        holder = holder[key]
        key = dice.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    roll = dice.random()
    if roll < 0.15 and holder is not top:
        del holder[key]
    elif roll < 0.25 and isinstance(holder, list):
        holder.append(copy.deepcopy(holder[key]))
    else:
        holder[key] = dice.choice(ODD)
    return json.dumps(top[0]).replace(json.dumps(DEEP), "[" * 50_000 + "]" * 50_000)


def _odd_bytes(data: bytes, dice: random.Random) -> bytes:
    at, patch = dice.randrange(len(data) + 1), dice.choice([b"\xff" * 4, b"\x7e" * 4, bytes(64)])
    patch = dice.randbytes(4) if dice.random() < 0.5 else patch
    return (
        data[:at]
        if dice.random() < 0.15
        else (data[:at] + patch + data[at + len(patch) :])[: len(data)]
    )


def _bvh(data: bytes, path: Path, dice: random.Random) -> None:
    words = re.split(rb"(\s+)", data)
    for _ in range(dice.randint(1, 3)):
        words[int(len(words) * dice.random() ** 2)] = dice.choice([*WORDS, dice.choice(words)])
    path.write_bytes(_odd_bytes(data, dice) if dice.random() < 0.2 else b"".join(words))
    prepare(clips.load_all(path)[0])


def _glb(data: bytes, path: Path, dice: random.Random) -> None:
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    text = _odd_json(data[20:end], dice).encode()
    text += b" " * (-len(text) % 4)
    sizes = struct.pack("<II", 20 + len(text) + len(data) - end, len(text))
    changed = data[:8] + sizes + b"JSON" + text + data[end:]
    path.write_bytes(_odd_bytes(data, dice) if dice.random() < 0.25 else changed)
    prepare(clips.load_all(path)[0])


def _vrma(data: bytes, path: Path, dice: random.Random) -> None:
    """Avatars come this way too. What still reads is given a face, and written in both forms."""
    _glb(data, path, dice)
    clip = clips.load_all(path)[0][:3]
    with warnings.catch_warnings(action="ignore"):
        for suffix in (".glb", ".vrma"):
            save(replace(clip, morphs=clip.morphs + 0.6), path.with_name(f"out{suffix}"))


def _odd_entry(scene: fbx_scenes.FbxScene, dice: random.Random) -> None:
    """One element somewhere is dropped or doubled, or one of its values is replaced."""
    holder = dice.choice(scene.elements[1:] + scene.elements[2:3] * 4).children
    while (element := dice.choice(holder)).children and dice.random() < 0.85:
        holder = element.children
    if (roll := dice.random()) < 0.1 or not element.values:
        holder[:] = [other for other in holder if other is not element] or holder
    elif roll < 0.2:
        holder.append(element)
    elif isinstance(array := element.values[at := dice.randrange(len(element.values))], np.ndarray):
        odd = array.ravel()[: dice.choice([1, -1, None, None, None])].copy()
        with np.errstate(all="ignore"):
            odd[dice.randrange(len(odd) or 1) :][:1] = np.array(dice.choice(NUMBERS)).astype(
                odd.dtype
            )
        element.values[at] = odd
    else:
        element.values[at] = dice.choice([*NUMBERS, "", "x", dice.randrange(1000, 1020)])


def _fbx(data: bytes, path: Path, dice: random.Random) -> None:
    """Damage to a compressed array seldom gets past its checksum, so half are made damaged."""
    if dice.random() < 0.5:
        scene = fbx_scenes.flag()
        for _ in range(dice.randint(1, 3)):
            _odd_entry(scene, dice)
        scene.write(path, as_text=dice.random() < 0.5)
    elif data.startswith(b"Kaydara"):
        path.write_bytes(_odd_bytes(data, dice))
    else:
        words = re.split(rb"([\s,]+)", data)
        words[dice.randrange(len(words))] = dice.choice([*WORDS, dice.choice(words)])
        path.write_bytes(b"".join(words))
    prepare(clips.load_all(path)[0])


def _input(data: bytes, path: Path, dice: random.Random) -> None:
    lines = data.splitlines()[:40]
    at = dice.choice([0, 1, dice.randrange(len(lines))])
    lines[at] = (
        _odd_bytes(lines[at], dice) if dice.random() < 0.1 else _odd_json(lines[at], dice).encode()
    )
    path.write_bytes(b"\n".join(lines))
    header, frames = recording.read(path, SCHEMA)
    player = Player(header)
    for controls, events in frames:
        player.step(controls, events)


def _project(data: bytes, path: Path, dice: random.Random) -> None:
    path.write_bytes(_odd_bytes(data, dice) if (raw := dice.random() < 0.1) else data)
    if not raw:
        with contextlib.closing(sqlite3.connect(path)) as connection, connection:
            rows = connection.execute("SELECT kind, rowid, json, data FROM records").fetchall()
            kind, roll = dice.choice(sorted({row[0] for row in rows})), dice.random()
            _, row, text, blob = dice.choice(
                [candidate for candidate in rows if candidate[0] == kind]
            )
            if roll < 0.1:
                connection.execute("DELETE FROM records WHERE rowid = ?", (row,))
            else:
                new = (
                    (text, _odd_bytes(blob, dice)) if roll < 0.25 else (_odd_json(text, dice), blob)
                )
                connection.execute(
                    "UPDATE records SET json = ?, data = ? WHERE rowid = ?", (*new, row)
                )
    player = Player(recording.Header({}))
    loaded = database.load(path, SCHEMA, on_demand=True)
    for address, record in loaded.contents().items():  # whatever was read can be saved again
        loaded.codec.row_of(address, record)
    player.step(Controls(0.0), [Opened("fuzz", loaded.document)])
    for step, key in enumerate(
        ["1", "2", "3", "4", "6", "7", "8", "space", "space", "space"] * 2, start=1
    ):
        player.step(Controls(step / 2, in_vr=step > 10), [Key(key)])
    if failed := [problem for problem in player.problems if " failed (" in problem]:
        raise RuntimeError(failed[0])


READERS: dict[str, Callable[[bytes, Path, random.Random], None]] = {
    ".bvh": _bvh,
    ".fbx": _fbx,
    ".glb": _glb,
    ".vrma": _vrma,
    writing.RECORDING: _input,
    writing.PROJECT: _project,
}


def _seeds(folder: Path) -> list[Path]:
    for suffix in (".bvh", ".glb", ".vrma"):
        save(locomotion.walk()[:4], folder / f"walk{suffix}")
    fbx_scenes.flag().write(folder / "flag.fbx")
    contents = demo.contents()
    kept = {
        change.key
        for change in contents
        if change.table == "clips" and change.value.clip.name in ("idle", "wave")
    }
    database.create(
        folder / "show.vrcanvas",
        [o for o in contents if o.table != "clips" or o.key in kept],
        SCHEMA,
    )
    data = ROOT.parent / "shared" / "data"
    for pattern in ("*/draco.glb", "*/webp.glb", "*/*.vrma", "*/vrm1.vrm", "*/Godette.vrm"):
        for path in data.glob(pattern):
            name = path.stem + (".glb" if path.suffix == ".glb" else ".vrma")
            (folder / name).write_bytes(path.read_bytes())
    found = [*folder.iterdir(), *(ROOT / "tests" / "fixtures").iterdir()]
    found += (data / "gltf").glob("R*.glb")
    found += (ROOT.parent / "shared" / "data" / "fbx").glob("*.fbx")
    return sorted((path for path in found if path.suffix in READERS), key=lambda path: path.name)


def _too_slow(*_: object) -> None:
    raise RuntimeError("it took too long")


def main(cases: int = 2000, first: int = 0) -> int:
    warnings.simplefilter("ignore", RuntimeWarning)  # of arithmetic on absurd numbers
    signal.signal(signal.SIGALRM, _too_slow)
    faults, refused = dict[str, str](), 0
    with tempfile.TemporaryDirectory() as folder:
        seeds = {path: path.read_bytes() for path in _seeds(Path(folder))}
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        for case in range(first, first + cases):
            dice, suffix = random.Random(case), list(READERS)[case % len(READERS)]
            seed = dice.choice([path for path in seeds if path.suffix == suffix])
            signal.alarm(SECONDS)
            try:
                READERS[suffix](seeds[seed], Path(folder, f"case{suffix}"), dice)
            except UserError:
                refused += 1
            except Exception as error:
                frames = traceback.extract_tb(error.__traceback__)
                where = [frame for frame in frames if str(ROOT / "vrcanvas") in frame.filename][
                    -1:
                ] or frames
                place = (
                    f"{type(error).__name__} at {Path(where[-1].filename).name}:{where[-1].lineno}"
                )
                faults.setdefault(place, f"case {case}, of {seed.name}: {ascii(str(error))[:150]}")
    for place, case_text in faults.items():
        print(place, case_text)
    print(f"{cases} cases: {refused} refused, {len(faults)} kinds of fault")
    return int(bool(faults))


if __name__ == "__main__":
    raise SystemExit(main(*map(int, sys.argv[1:])))
