"""Which loudspeaker each channel of a sound file is for, and so how it is mixed to stereo."""

import math
import re
import struct

import numpy as np

from vrcanvas.kernels import Array

HALF_POWER = math.sqrt(0.5)
# In the order of the bits of a WAV file's channel mask: front, back, side and top; left, right and
# centre; and low-frequency effects.
SPEAKERS = "FL FR FC LFE BL BR FLC FRC BC SL SR TC TFL TFC TFR TBL TBC TBR"
_WAV_ORDERS = {  # FLAC's too, for a file that has no mask
    3: "FL FR FC",
    4: "FL FR BL BR",
    5: "FL FR FC BL BR",
    6: "FL FR FC LFE BL BR",
    7: "FL FR FC LFE BC SL SR",
    8: "FL FR FC LFE BL BR SL SR",
}
_OGG_ORDERS = {  # of Vorbis and Opus
    3: "FL FC FR",
    4: "FL FR BL BR",
    5: "FL FC FR BL BR",
    6: "FL FC FR BL BR LFE",
    7: "FL FC FR SL SR BC LFE",
    8: "FL FC FR SL SR BL BR LFE",
}
_EXTENSIBLE = 0xFFFE  # the WAV format that has a mask
_FLAC_MASK = re.compile(rb"(?i)WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x([0-9a-f]{1,8})")


def _gains(speaker: str) -> tuple[float, float]:
    """To the left and the right. The centre and the surrounds are at ITU-R BS.775's levels."""
    if speaker == "LFE":
        return 0.5, 0.5
    level = 1.0 if speaker in ("FL", "FR", "FLC", "FRC") else HALF_POWER
    if "L" in speaker:
        return level, 0.0
    return (0.0, level) if "R" in speaker else (level, level)


def _wav_mask(data: bytes) -> int:
    start = 12
    while start + 32 <= len(data):
        name, size, encoding = struct.unpack_from("<4sIH", data, start)
        if name == b"fmt ":
            return struct.unpack_from("<I", data, start + 28)[0] if encoding == _EXTENSIBLE else 0
        start += 8 + size + size % 2
    return 0


def _flac_mask(data: bytes) -> int:
    """It is a comment, and its block says where the last comment's digits end."""
    start, is_last = data.find(b"fLaC") + 4, False
    while not is_last and start + 4 <= len(data):
        is_last, end = data[start] >= 0x80, start + 4 + int.from_bytes(data[start + 1 : start + 4])
        if found := _FLAC_MASK.search(data, start, end):
            return int(found[1], 16)
        start = end
    return 0


def to_stereo(data: bytes, container: str, channels: int) -> Array:
    """Gains (channels, 2) for a file. `container` is libsndfile's name for its format."""
    if channels <= 2:
        return np.ones((1, 2), np.float32) if channels == 1 else np.eye(2, dtype=np.float32)
    mask = 0
    if container in ("WAV", "WAVEX", "RF64"):
        mask = _wav_mask(data)
    elif container == "FLAC":
        mask = _flac_mask(data)
    speakers = [name for bit, name in enumerate(SPEAKERS.split()) if mask >> bit & 1]
    if not speakers:
        orders = _OGG_ORDERS if container == "OGG" else _WAV_ORDERS
        speakers = orders.get(channels, "FL FR").split()
    speakers += ["FC"] * (channels - len(speakers))  # a channel for no speaker is still heard
    return np.array([_gains(speaker) for speaker in speakers[:channels]], np.float32)
