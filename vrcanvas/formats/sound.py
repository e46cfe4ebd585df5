"""Sound files: WAV, FLAC, OGG and MP3."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vrcanvas import files
from vrcanvas.errors import UserError, reason
from vrcanvas.kernels import Array

EXTENSIONS = (".wav", ".flac", ".ogg", ".mp3")
PEAKS_A_SECOND = 200
LONGEST = 3600.0  # seconds
MOST_BYTES = 700 * 2**20  # a project keeps it in one record


@dataclass(frozen=True, eq=False, repr=False)
class Sound:
    name: str
    data: bytes  # its file
    seconds: float
    peaks: Array  # float32, 0 to 1


def samples(data: bytes) -> tuple[Array, int]:
    """Stereo int16 (samples, 2), and their rate. Raises ValueError if it is not sound."""
    import soundfile  # on demand: it loads a library of codecs

    blocks = []
    try:
        with soundfile.SoundFile(io.BytesIO(data)) as sound:
            rate, channels = sound.samplerate, sound.channels
            if sound.frames > LONGEST * rate:
                raise UserError("it is longer than an hour; cut it into parts")
            while len(block := sound.read(2**18, "float32", always_2d=True)):
                block = np.nan_to_num(block, posinf=0, neginf=0)
                # Channels beyond the first two, such as a film's dialogue, go to both sides.
                others = block[:, 2:].sum(axis=1, keepdims=True) * 0.5
                stereo = block[:, [0, min(1, channels - 1)]] + others
                blocks.append((np.clip(stereo, -1, 1) * 32767).astype("<i2"))
    except soundfile.LibsndfileError as error:
        raise ValueError(error.error_string.rstrip(".") or "it is damaged") from None
    if not blocks:
        raise ValueError("it is empty")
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
