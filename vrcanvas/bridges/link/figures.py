"""Bodies as parcels: a skeleton and a model, each as a project would store it."""

import hashlib
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import platformdirs

from vrcanvas import writing
from vrcanvas.bridges.link.letters import FigureLabel, Figures, ParcelLabel
from vrcanvas.controls.registry import Registry
from vrcanvas.document import stored
from vrcanvas.document.codec import Codec
from vrcanvas.document.rows import StoredRow
from vrcanvas.document.schema import Schema
from vrcanvas.document.stored import MODELS
from vrcanvas.document.tables import Table
from vrcanvas.engine import body as bodies
from vrcanvas.engine.body import Body
from vrcanvas.engine.stored_clips import CLIP_FORM
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.errors import UserError
from vrcanvas.motion.clip import Clip, posed
from vrcanvas.motion.skeleton import Model, Skeleton

LARGEST_CACHE = 2 * 2**30  # bytes; those that were used longest ago go first
_SKELETONS = Table("skeletons", int, Clip, form=CLIP_FORM)
_CODEC = Codec(Schema([_SKELETONS], Registry().at, {}))
_Parcel = tuple[str | int, str, bytes]  # a record's key, its JSON and its data


def _packed(kind: str, key: str | int, value: object) -> tuple[ParcelLabel, bytes]:
    row = _CODEC.row_of((kind, key), value)
    data = msgspec.msgpack.encode((key, row.text, b"".join(row.data)))
    return ParcelLabel(hashlib.sha256(data).hexdigest(), len(data)), data


def _unpacked(kind: str, parcel: bytes, models: dict[str, Model]) -> Any:
    key, text, data = msgspec.msgpack.decode(parcel, type=_Parcel)
    return _CODEC.decode((kind, key), stored.parse(StoredRow(kind, key, text, [data])), models)


class ParcelShelf:
    """The host's parcels. Packing is slow, so it is not for the frame's thread."""

    def __init__(self) -> None:
        self.parcels: dict[str, bytes] = {}  # by checksum, of the last wardrobe
        self._packed: weakref.WeakKeyDictionary[Body, list[tuple[ParcelLabel, bytes]]]
        self._packed = weakref.WeakKeyDictionary()

    def stock(self, wardrobe: Wardrobe) -> Figures:
        labels, parcels = [], dict[str, bytes]()
        for body in dict.fromkeys((*wardrobe.bodies.values(), *wardrobe.expected)):
            if body not in self._packed:
                skeleton = wardrobe.skeletons[body.key]
                model = skeleton.model
                packed = [_packed(_SKELETONS.name, 0, posed("", skeleton, skeleton.rest))]
                self._packed[body] = packed + ([_packed(MODELS, model.key, model)] if model else [])
            own = [label for label, _ in self._packed[body]]
            labels.append(FigureLabel(body.key, own[0], own[1] if own[1:] else None, body.hidden))
            parcels |= {label.checksum: data for label, data in self._packed[body]}
        self.parcels = parcels
        return Figures(tuple(labels))


def body_of(label: FigureLabel, parcel_of: Callable[[ParcelLabel], bytes]) -> tuple[Body, Skeleton]:
    """It is slow. Raises one of `errors.MALFORMED` for parcels that no project would accept."""
    model = _unpacked(MODELS, parcel_of(label.model), {}) if label.model else None
    models = {model.key: model} if model else {}
    clip = _unpacked(_SKELETONS.name, parcel_of(label.skeleton), models)
    return bodies.without(bodies.body_of(clip.skeleton), label.hidden), clip.skeleton


class ParcelCache:
    """A peer's parcels, by checksum. One that cannot be kept is only fetched again next time."""

    def __init__(self) -> None:
        self.folder = platformdirs.user_cache_path("vrcanvas", appauthor=False) / "models"

    def read(self, label: ParcelLabel) -> bytes | None:
        """None unless it is there, and whole."""
        try:
            data = (self.folder / label.checksum).read_bytes()
            (self.folder / label.checksum).touch()
        except OSError:
            return None
        return data if is_whole(label, data) else None

    def keep(self, label: ParcelLabel, data: bytes) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with writing.replacing(self.folder / label.checksum) as scratch:
                scratch.write_bytes(data)
            self._trim()
        except (OSError, UserError):
            return

    def _trim(self) -> None:
        kept: list[Path] = [path for path in self.folder.iterdir() if len(path.name) == 64]
        total = 0
        for path in sorted(kept, key=lambda path: -path.stat().st_mtime):
            if (total := total + path.stat().st_size) > LARGEST_CACHE:
                path.unlink()


def is_whole(label: ParcelLabel, data: bytes | bytearray) -> bool:
    return hashlib.sha256(data).hexdigest() == label.checksum
