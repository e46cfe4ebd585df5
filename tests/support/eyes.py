"""Checks on a headset's images, worked out apart from the code that draws them."""

import numpy as np
from scipy.spatial.transform import Rotation

from tools.scripted import on_sheet
from vrcanvas.editor.ui import theme as panel_theme
from vrcanvas.render import theme

# Left, right, up and down, in radians. Lopsided, so that no sign can be wrong unseen.
FOVS = ((-0.95, 0.7, 0.62, -0.92), (-0.72, 0.93, 0.62, -0.92))
HALF_IPD = 0.032
PANEL = np.array(list(panel_theme.PANEL.to_bytes(4, "little"))[:3])  # red, green and blue


def to_y_up(placement):
    (x, y, z), (i, j, k, w) = placement.position, placement.rotation
    return (x, z, -y), (i, k, -j, w)


def rgb(colour):
    return np.array(colour[:3]) * 255


def pixel_of(point, head, eye, image):
    """The colour in an eye's image (top row first) where a point of the room should be."""
    position, rotation = to_y_up(head)
    local = (
        Rotation.from_quat(rotation)
        .inv()
        .apply(np.array([point[0], point[2], -point[1]]) - position)
    )
    x, y = (local[:2] - ((2 * eye - 1) * HALF_IPD, 0)) / -local[2]
    left, right, up, down = np.tan(FOVS[eye])
    row, column = (up - y) / (up - down), (x - left) / (right - left)
    assert 0 < row < 1 and 0 < column < 1, "the point is out of view"
    return image[int(row * image.shape[0]), int(column * image.shape[1])].astype(float)


def check_images(hands, curve, images):
    """Each eye sees the curve, the paper and the performer where its own frustum puts them."""
    for eye, image in enumerate(images):
        on_curve = pixel_of(hands.to_room(hands.on_curve(curve, 0.08)), hands.head, eye, image)
        assert np.abs(on_curve - rgb(theme.CURVE)).max() < 60
        paper = pixel_of(hands.to_room(on_sheet(0.835, 0.155)), hands.head, eye, image)
        assert np.abs(paper - rgb(theme.PAPER)).max() < 12
        chest = np.add(hands.performer(hands.seat.performer), (0, 0, 0.25))
        red, green, blue = pixel_of(chest, hands.head, eye, image)
        assert red > 100 and red > green > blue, "the chest is maple"
    assert not np.array_equal(*images)
