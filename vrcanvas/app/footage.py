"""Writing pictures as a video, a numbered sequence or a contact sheet, whole or not at all."""

import importlib.util
import math
import re
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from vrcanvas import writing
from vrcanvas.errors import UserError, reason
from vrcanvas.formats import sound
from vrcanvas.formats.sound import Sound
from vrcanvas.kernels import Array
from vrcanvas.render.lettering import font
from vrcanvas.scratch import scratch_file

NUMBER = re.compile(r"#+|%0?([0-9]?)d")  # where a sequence's names have their frame numbers
AUDIO_RATE = 48000
BT_709 = 1  # ITU-T H.273's code for its primaries, its transfer curve and its matrix alike
LIMITED_RANGE = 1  # FFmpeg's code for levels from 16 to 235, which players expect


def require_video(path: Path, size: tuple[int, int]) -> None:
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
    music: Sound | None = None,
) -> None:
    """The sound is cut to the pictures' length."""
    import av  # an extra, and slow to load

    try:
        samples, rate = sound.samples(music.data) if music else (np.zeros((0, 2), np.int16), 0)
    except ValueError as error:
        raise UserError(
            f"{path}: the project's sound is damaged ({error}); choose it again"
        ) from None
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
                audio = container.add_stream("aac", AUDIO_RATE, layout="stereo") if music else None
                for index, picture in enumerate(pictures):
                    container.mux(stream.encode(_as_bt_709(picture)))
                    first, last = (round(edge * rate / fps) for edge in (index, index + 1))
                    if audio and len(part := samples[first:last]):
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

    def name(number: int) -> str:
        return NUMBER.sub(
            lambda at: str(number).zfill(len(at[0]) if "#" in at[0] else int(at[1] or 0)),
            pattern.name,
        )

    try:
        pattern.parent.mkdir(parents=True, exist_ok=True)
        # All are made before any takes its name, end to end in one scratch file.
        with scratch_file(pattern.parent) as scratch, scratch.open("r+b") as spool:
            starts = {}
            for number, picture in enumerate(pictures, start=1):
                writing.require_replaceable(path := pattern.with_name(name(number)))
                starts[path] = spool.tell()
                Image.fromarray(picture).save(spool, "PNG", compress_level=2)
            for path, start in reversed(starts.items()):
                spool.seek(start)
                with writing.replacing(path) as new:
                    new.write_bytes(spool.read())
                spool.truncate(start)  # so that the disk needs room for only one copy
    except OSError as error:
        raise UserError(
            f"{pattern}: cannot write there ({reason(error)}); try another place"
        ) from None


def sheet_grid(count: int, size: tuple[int, int]) -> tuple[int, tuple[int, int]]:
    """The columns, and the size of a cell, that give upright figures the most room."""

    def cell(columns: int) -> tuple[int, int]:
        return max(size[0] // columns, 1), max(size[1] // math.ceil(count / columns), 1)

    columns = max(range(1, count + 1), key=lambda wide: min(cell(wide)[0] / 0.75, cell(wide)[1]))
    return columns, cell(columns)


def sheet(pictures: list[Array], labels: list[str], size: tuple[int, int]) -> Array:
    columns, (width, height) = sheet_grid(len(pictures), size)
    page = Image.new("RGBA" if pictures[0].shape[2] == 4 else "RGB", size)
    pen, letters = ImageDraw.Draw(page), font(max(height // 18, 9))
    for index, (picture, label) in enumerate(zip(pictures, labels, strict=True)):
        x, y = index % columns * width, index // columns * height
        page.paste(Image.fromarray(picture), (x, y))
        pen.text((x + height // 40, y + height // 40), label, "#f6efe4", letters)
    return np.asarray(page)
