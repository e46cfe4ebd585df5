"""Take out of a document whatever cannot be used without a record that it has lost.

Kernels do not check their indices, so each take is checked against its body here.
"""

from collections.abc import Iterator

from vrcanvas.document.document import Document
from vrcanvas.document.tables import Change
from vrcanvas.engine import clip_recording
from vrcanvas.engine.records import (
    CHUNKS,
    CLIP_DRAFTS,
    CLIPS,
    MOTIONS,
    RIGS,
    TAKE_DRAFTS,
    TAKES,
    TRACKS,
)
from vrcanvas.engine.tracks import takes
from vrcanvas.engine.tracks.takes import Take
from vrcanvas.engine.tracks.track import Rig, Track
from vrcanvas.instruments.canvas.records import CURVES, FIGURES

Repair = tuple[str, Change]  # what is missing, and the change that does without it


def mend(document: Document) -> list[str]:
    """Returns what was missing. One repair may call for another, as a lost curve's layers do."""
    problems = []
    while repairs := [*_of_canvas(document), *_of_tracks(document), *_of_chunks(document)]:
        for missing, change in repairs:
            problems.append(f"{missing} is missing")
            document.apply(change)
    return problems


def _of_canvas(document: Document) -> Iterator[Repair]:
    for key, curve in document[CURVES].items():
        if curve.clip not in document[CLIPS] and curve.clip not in document[MOTIONS]:
            yield f"the clip of curve {key}", CURVES.change(key, None)
        elif curve.layer and curve.layer.over not in document[CURVES]:
            yield f"the curve under layer {key}", CURVES.change(key, None)
    for key, figure in document[FIGURES].items():
        if figure.pin and figure.pin.curve not in document[CURVES]:
            yield f"the curve of key {key}", FIGURES.change(key, None)


def _fits(performed: Take, track: Track, rig: Rig) -> bool:
    layout, whole = performed.layout, takes.whole(rig.act.clip)
    props = performed.rows[:, layout.width - takes.PROP * len(layout.props) :]
    holders = props[:, 7 :: takes.PROP]
    return (
        {*layout.joints} <= {*whole.joints}
        and {*layout.morphs} <= {*whole.morphs}
        and bool(((holders >= -1) & (holders <= len(whole.joints) - 1)).all())
        and (track.source != "clip" or layout == whole)
    )


def _of_tracks(document: Document) -> Iterator[Repair]:
    for key, track in document[TRACKS].items():
        numbers = [
            number for number, performed in document[TAKES].items() if performed.track == key
        ]
        if track.performer not in document[RIGS]:
            yield f"the body of track {key}", TRACKS.change(key, None)
        elif track.take is not None and track.take not in numbers:
            latest = max(numbers, default=None)
            yield f"the take of track {key}", TRACKS.change(key, track._replace(take=latest))
    for table, reels in (("reels", document[TAKES]), ("drafts", document[TAKE_DRAFTS])):
        for key, performed in reels.items():
            owner = document[TRACKS].get(performed.track)
            rig = document[RIGS].get(owner.performer) if owner else None
            if owner and rig and not _fits(performed, owner, rig):
                yield f"a joint of take {key}", Change(table, key, None)


def _of_chunks(document: Document) -> Iterator[Repair]:
    widths = {key: clip_recording.width(like) for key, like in document[CLIP_DRAFTS].items()}
    widths |= {key: draft.layout.width for key, draft in document[TAKE_DRAFTS].items()}
    for key, chunk in document[CHUNKS].items():
        width = widths.get(chunk.take)
        if width and (chunk.rows.shape[1:] != (width,) or not len(chunk.rows)):
            yield f"part of chunk {key}", CHUNKS.change(key, None)
