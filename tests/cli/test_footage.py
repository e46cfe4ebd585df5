import av
import numpy as np
import pytest

from vrcanvas.app import footage
from vrcanvas.errors import UserError

COLOURS = [(0, 255, 0), (255, 0, 0), (0, 0, 255), (200, 120, 40), (0, 0, 0), (255, 255, 255)]


def by_bt_709(luma, blue, red):
    """Limited-range YCbCr as RGB, by the standard's own equations."""
    luma, blue, red = (luma - 16) / 219, (blue - 128) / 224, (red - 128) / 224
    r, b = luma + 1.5748 * red, luma + 1.8556 * blue
    return 255 * np.array([r, (luma - 0.2126 * r - 0.0722 * b) / 0.7152, b])


@pytest.mark.parametrize("size", [(64, 48), (1280, 720)])
def test_a_video_is_tagged_bt_709_and_decodes_to_its_own_colours(tmp_path, size):
    pictures = [np.full((size[1], size[0], 3), colour, np.uint8) for colour in COLOURS]
    footage.video(pictures, size, 24, tmp_path / "out.mp4")
    with av.open(str(tmp_path / "out.mp4")) as container:
        for frame, colour in zip(container.decode(video=0), COLOURS, strict=True):
            codec = container.streams.video[0].codec_context
            tags = (codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range)
            assert tags == (1, 1, 1, 1)
            levels = [float(bytes(plane)[0]) for plane in frame.planes]
            assert by_bt_709(*levels) == pytest.approx(colour, abs=4)
    assert b"colrnclx\0\1\0\1\0\1\0" in (tmp_path / "out.mp4").read_bytes()


def test_a_sequence_that_cannot_be_finished_leaves_no_picture(tmp_path):
    (tmp_path / "out" / "a_1.png").mkdir(parents=True)
    with pytest.raises(UserError, match="folder"):
        footage.sequence([np.zeros((16, 16, 3), np.uint8)] * 3, tmp_path / "out" / "a_#.png")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["a_1.png"]
