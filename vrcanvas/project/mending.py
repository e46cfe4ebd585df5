"""Take out of a document whatever cannot be used without a record that it has lost.

Kernels do not check their indices, so each take is checked against its body here.
"""

from collections.abc import Iterator

from vrcanvas.project.document import Change, Document
from vrcanvas.stage import take
from vrcanvas.stage.tracks import reel
from vrcanvas.stage.tracks.reel import Reel
from vrcanvas.stage.tracks.track import Rig, Track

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
    for key, curve in document.curves.items():
        if curve.clip not in document.clips and curve.clip not in document.motions:
            yield f"the clip of curve {key}", Change("curves", key, None)
        elif curve.layer and curve.layer.over not in document.curves:
            yield f"the curve under layer {key}", Change("curves", key, None)
    for key, figure in document.figures.items():
        if figure.pin and figure.pin.curve not in document.curves:
            yield f"the curve of key {key}", Change("figures", key, None)


def _fits(performed: Reel, track: Track, rig: Rig) -> bool:
    layout, whole = performed.layout, reel.whole(rig.act.clip)
    props = performed.rows[:, layout.width - reel.PROP * len(layout.props) :]
    holders = props[:, 7 :: reel.PROP]
    return (
        {*layout.joints} <= {*whole.joints}
        and {*layout.dials} <= {*whole.dials}
        and bool(((holders >= -1) & (holders <= len(whole.joints) - 1)).all())
        and (track.source != "clip" or layout == whole)
    )


def _of_tracks(document: Document) -> Iterator[Repair]:
    for key, track in document.tracks.items():
        takes = [number for number, performed in document.reels.items() if performed.track == key]
        if track.performer not in document.rigs:
            yield f"the body of track {key}", Change("tracks", key, None)
        elif track.take is not None and track.take not in takes:
            latest = max(takes, default=None)
            yield f"the take of track {key}", Change("tracks", key, track._replace(take=latest))
    for table, reels in (("reels", document.reels), ("drafts", document.drafts)):
        for key, performed in reels.items():
            owner = document.tracks.get(performed.track)
            rig = document.rigs.get(owner.performer) if owner else None
            if owner and rig and not _fits(performed, owner, rig):
                yield f"a joint of take {key}", Change(table, key, None)


def _of_chunks(document: Document) -> Iterator[Repair]:
    widths = {key: take.width(like) for key, like in document.takes.items()}
    widths |= {key: draft.layout.width for key, draft in document.drafts.items()}
    for key, chunk in document.chunks.items():
        width = widths.get(chunk.take)
        if width and (chunk.rows.shape[1:] != (width,) or not len(chunk.rows)):
            yield f"part of chunk {key}", Change("chunks", key, None)
