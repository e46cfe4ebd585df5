"""Make an MP3 decode to its end.

libsndfile stops at the length that a file's first frame states in a Xing header. With no header
it takes every frame to be the size of the first, which at a variable rate is far from true.
"""

import struct

SHORTEST_FRAME = 24  # bytes
ID3V1_BYTES = 128
_MPEG_1, _LAYER_3, _MONO = 3, 1, 3  # as a frame's header writes them
_RATES = {3: (44100, 48000, 32000), 2: (22050, 24000, 16000), 0: (11025, 12000, 8000)}  # by version
_HAS_FRAMES, _HAS_BYTES = 1, 2  # flags of a Xing header


def _after_tags(data: bytes) -> int:
    """The first byte after any ID3v2 tags, whose sizes are written seven bits to a byte."""
    start = 0
    while data.startswith(b"ID3", start) and len(data) > start + 10:
        size = 0
        for byte in data[start + 6 : start + 10]:
            size = size << 7 | byte & 0x7F
        has_footer = data[start + 5] & 0x10
        start += size + (20 if has_footer else 10)
    return start


def with_full_length(data: bytes) -> bytes:
    """Stating at least as many frames as it holds. Any other kind of file is returned as it is."""
    start = _after_tags(data)
    stream = data[start:].lstrip(b"\0") if start else data
    if len(stream) < 64 or stream[0] != 0xFF or stream[1] < 0xE0:
        return data
    version, layer, rate_index = stream[1] >> 3 & 3, stream[1] >> 1 & 3, stream[2] >> 2 & 3
    if layer != _LAYER_3 or version not in _RATES or rate_index == 3:
        return data

    is_mono = stream[3] >> 6 == _MONO
    if version == _MPEG_1:
        side_information, samples, kilobits = 17 if is_mono else 32, 1152, 128
    else:
        side_information, samples, kilobits = 9 if is_mono else 17, 576, 80
    xing_at, most_frames = 4 + side_information, len(stream) // SHORTEST_FRAME
    name, flags, _, stated_bytes = struct.unpack_from(">4sIII", stream, xing_at)
    if name in (b"Xing", b"Info") and flags & _HAS_FRAMES:
        beyond = stream[stated_bytes:] if flags & _HAS_BYTES else b""
        if beyond.startswith(b"TAG"):
            beyond = beyond[ID3V1_BYTES:]
        if not beyond.startswith((b"\xff", b"ID3")):
            return stream
        # Files were joined end to end, and the header tells only of the first.
        return stream[: xing_at + 8] + struct.pack(">I", most_frames) + stream[xing_at + 12 :]

    # A silent frame like the first, but with no checksum and at the ninth bit rate, `kilobits`.
    header = bytes([0xFF, stream[1] | 1, 9 << 4 | rate_index << 2, stream[3]])
    size = samples * kilobits * 1000 // 8 // _RATES[version][rate_index]
    xing = struct.pack(">4sII", b"Xing", _HAS_FRAMES, most_frames)
    return (header + bytes(side_information) + xing).ljust(size, b"\0") + stream
