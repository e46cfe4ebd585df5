"""Writing pictures as a video, a numbered sequence or a contact sheet, whole or not at all."""

import contextlib
import importlib.util
import math
import os
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from vrcanvas import writing
from vrcanvas.app.soundtrack import Soundtrack
from vrcanvas.engine.tracks.spoken import SoundStretch
from vrcanvas.errors import UserError, reason
from vrcanvas.formats import sequences
from vrcanvas.kernels import Array
from vrcanvas.render.lettering import font
from vrcanvas.scratch import scratch_file

AUDIO_RATE = 48000
BT_709 = 1  # ITU-T H.273's code for its primaries, its transfer curve and its matrix alike
LIMITED_RANGE = 1  # FFmpeg's code for levels from 16 to 235, which players expect


def is_video(path: Path) -> bool:
    return path.suffix.lower() == ".mp4"


def require_moving(path: Path, size: tuple[int, int], alpha: bool) -> None:
    """What can be known to fail of a video or a sequence, before any picture is taken."""
    if not is_video(path):
        if not sequences.is_pattern(path):
            raise UserError(f"{path}: a sequence's name needs a place for numbers: a_####.png")
        return
    if alpha:
        raise UserError(f"{path}: MP4 has no alpha; write a sequence such as a_####.png")
    if importlib.util.find_spec("av") is None:
        raise UserError(
            f"{path}: video needs the av package; run .venv/bin/pip install av, or write a_####.png"
        )
    if size[0] % 2 or size[1] % 2:
        raise UserError(f"{path}: a video's width and height must be even; change --size")


def _as_bt_709(picture: Array) -> Any:
    """Left to itself the encoder converts by BT.601's matrix, whatever the stream's tags say."""
    import av

    return av.VideoFrame.from_ndarray(picture, "rgb24").reformat(
        format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
    )


def video(
    pictures: Iterable[Array],
    size: tuple[int, int],
    fps: float,
    path: Path,
    sounds: Sequence[SoundStretch] = (),
) -> None:
    """The sounds are timed from the first picture, and are cut to their length."""
    import av  # an extra, and slow to load

    try:
        soundtrack = Soundtrack(sounds, AUDIO_RATE)
    except ValueError as error:
        raise UserError(
            f"{path}: the project's sound is damaged ({error}); choose it again"
        ) from None
    rate = soundtrack.rate
    with writing.replacing(path) as scratch:
        try:
            with av.open(str(scratch), "w", format="mp4") as container:
                stream = container.add_stream(
                    "h264", Fraction(fps).limit_denominator(1001), {"crf": "18"}
                )
                stream.width, stream.height, stream.pix_fmt = *size, "yuv420p"
                codec = stream.codec_context
                codec.colorspace = codec.color_primaries = codec.color_trc = BT_709
                codec.color_range = LIMITED_RANGE
                audio = container.add_stream("aac", AUDIO_RATE, layout="stereo") if sounds else None
                for index, picture in enumerate(pictures):
                    container.mux(stream.encode(_as_bt_709(picture)))
                    first, last = (round(edge * rate / fps) for edge in (index, index + 1))
                    if audio and len(part := soundtrack.part(first, last)):
                        frame = av.AudioFrame.from_ndarray(part.reshape(1, -1), "s16", "stereo")
                        frame.sample_rate, frame.pts, frame.time_base = (
                            rate,
                            first,
                            Fraction(1, rate),
                        )
                        container.mux(audio.encode(frame))
                for track in filter(None, (stream, audio)):
                    container.mux(track.encode())
        except av.FFmpegError as error:
            raise UserError(
                f"{path}: cannot encode it ({reason(error)}); try another place or size"
            ) from None


def sequence(pictures: Iterable[Array], pattern: Path) -> None:
    """Numbered from 1."""
    try:
        pattern.parent.mkdir(parents=True, exist_ok=True)
        # All are made before any takes its name, end to end in one scratch file.
        with scratch_file(pattern.parent) as scratch, scratch.open("r+b") as spool:
            starts = {}
            for number, picture in enumerate(pictures, start=1):
                writing.require_replaceable(path := sequences.numbered(pattern, number))
                starts[path] = spool.tell()
                Image.fromarray(picture).save(spool, "PNG", compress_level=2)
            with contextlib.ExitStack() as on_failure:
                for path, start in reversed(starts.items()):
                    if not os.path.lexists(path):
                        on_failure.callback(path.unlink, missing_ok=True)
                    spool.seek(start)
                    with writing.replacing(path) as new:
                        new.write_bytes(spool.read())
                    spool.truncate(start)  # so that the disk needs room for only one copy
                on_failure.pop_all()
    except OSError as error:
        raise UserError(
            f"{pattern}: cannot write there ({reason(error)}); try another place"
        ) from None


def sheet_grid(count: int, size: tuple[int, int], aspect: float) -> tuple[int, tuple[int, int]]:
    """The columns, and the size of a cell, that give pictures of an aspect the most room."""

    def cell(columns: int) -> tuple[int, int]:
        return max(size[0] // columns, 1), max(size[1] // math.ceil(count / columns), 1)

    columns = max(range(1, count + 1), key=lambda wide: min(cell(wide)[0] / aspect, cell(wide)[1]))
    return columns, cell(columns)


def sheet(pictures: list[Array], labels: list[str], size: tuple[int, int], aspect: float) -> Array:
    columns, (width, height) = sheet_grid(len(pictures), size, aspect)
    page = Image.new("RGBA" if pictures[0].shape[2] == 4 else "RGB", size)
    pen, letters = ImageDraw.Draw(page), font(max(height // 18, 9))
    for index, (picture, label) in enumerate(zip(pictures, labels, strict=True)):
        x, y = index % columns * width, index // columns * height
        page.paste(Image.fromarray(picture), (x, y))
        pen.text((x + height // 40, y + height // 40), label, "#f6efe4", letters)
    return np.asarray(page)
