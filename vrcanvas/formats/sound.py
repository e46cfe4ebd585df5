"""Sound files: WAV, FLAC, Ogg Vorbis, Opus and MP3."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vrcanvas import files
from vrcanvas.errors import UserError, reason
from vrcanvas.formats import downmix, mp3
from vrcanvas.kernels import Array

EXTENSIONS = (".wav", ".flac", ".ogg", ".opus", ".mp3")
PEAKS_A_SECOND = 200
LONGEST = 3600.0  # seconds
MOST_BYTES = 700 * 2**20  # a project keeps it in one record


@dataclass(frozen=True, eq=False, repr=False)
class Sound:
    """A sound as a project keeps it: its file, and its outline for the timeline."""

    name: str
    data: bytes  # its file
    seconds: float
    peaks: Array  # float32, 0 to 1


def samples(data: bytes) -> tuple[Array, int]:
    """Stereo int16 (samples, 2), and their rate. Raises ValueError if it is not sound."""
    import soundfile  # on demand: it loads a library of codecs

    class Forwards(soundfile.SoundFile):
        """soundfile seeks after each read of a seekable file, and an MP3 clicks at each seek."""

        def seekable(self) -> bool:
            return False

    blocks: list[Array] = []
    peaks: list[float] = []  # that each block was divided by
    try:
        with Forwards(io.BytesIO(mp3.with_full_length(data))) as sound:
            rate, count = sound.samplerate, 0
            gains = downmix.to_stereo(data, sound.format, sound.channels)
            # An MP3's stated length is only a bound, so it is counted as it is decoded.
            stated = 0 if sound.format == "MP3" else sound.frames
            while len(block := sound.read(2**18, "float32", always_2d=True)):
                count += len(block)
                if max(count, stated) > LONGEST * rate:
                    raise UserError("it is longer than an hour; cut it into parts")
                stereo = np.clip(np.nan_to_num(block, posinf=0, neginf=0), -1, 1) @ gains
                peaks.append(max(float(np.abs(stereo).max()), 1.0))
                blocks.append((stereo * (32767 / peaks[-1])).astype("<i2"))
    except soundfile.LibsndfileError as error:
        raise ValueError(error.error_string.rstrip(".") or "it is damaged") from None
    if not blocks:
        raise ValueError("it is empty")
    # Channels that add up to more than full scale turn the whole mix down, rather than distort.
    loudest = max(peaks)
    for block, peak in zip(blocks, peaks, strict=True):
        if peak < loudest:
            block[:] = block * (peak / loudest)
    return np.ascontiguousarray(np.concatenate(blocks)), rate


def read(path: Path) -> Sound:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise UserError("it is too large to keep in a project; save it as FLAC or OGG")
        return of_bytes(files.printable(path.stem), path.read_bytes())
    except OSError as error:
        raise UserError(f"{path}: cannot read it ({reason(error)}); check the name") from None
    except ValueError as error:
        if isinstance(error, UserError):
            raise UserError(f"{path}: {error}") from None
        problem = f"cannot read it as sound ({error})"
        raise UserError(f"{path}: {problem}; save it as WAV, FLAC, OGG or MP3") from None


def of_bytes(name: str, data: bytes) -> Sound:
    heard, rate = samples(data)
    seconds = len(heard) / rate
    starts = (np.arange(max(int(seconds * PEAKS_A_SECOND), 1)) * rate / PEAKS_A_SECOND).astype(int)
    peaks = np.maximum.reduceat(np.abs(heard), starts).max(axis=1).astype(np.float32)
    return Sound(name, data, seconds, peaks / max(peaks.max(), np.float32(1)))
