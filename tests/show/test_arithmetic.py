import math
import random

import numpy as np
import pytest

from tests.support import needs, projects, shows
from vrcanvas.app.schema import SCHEMA
from vrcanvas.controls.space import Placement
from vrcanvas.document import database
from vrcanvas.document.codec import Codec
from vrcanvas.document.stored import StoredRecord
from vrcanvas.engine import screen
from vrcanvas.engine.quilt import QUILTS
from vrcanvas.engine.screen import Framing, Screen
from vrcanvas.errors import UserError
from vrcanvas.show import cue as cues
from vrcanvas.show import dome
from vrcanvas.show.conductor import Conductor
from vrcanvas.show.cue import Cue
from vrcanvas.show.records import AUDIO, CUES, SCREENS


def test_numbers_are_decimals():
    typed = ("1", " 01,50 ", "2.10", "100", ".5", "3.")
    assert [*map(cues.number_of, typed)] == ["1", "1.5", "2.1", "100", "0.5", "3"]
    for text in ("", "-1", "1e3", "nan", "1.2.3", "٣"):
        with pytest.raises(UserError, match="not a cue's number"):
            cues.number_of(text)
    listed = [Cue(number) for number in ("1", "2", "2.1", "10")]
    found = [cues.number_after(listed, number) for number in ("1", "2", "2.1", "10", "")]
    assert found == ["1.5", "2.05", "3", "11", "11"]


def test_a_message_is_typed_as_people_write_it():
    typed = cues.send_of(' desk.local:8000  /eos/cue/1/fire 1 0,5 "two words" “7” go')
    assert typed == ("desk.local:8000", "/eos/cue/1/fire", (1, 0.5, "two words", "7", "go"))
    for text in ("/go", "host /go", "host:0 /go", "host:1 go"):
        with pytest.raises(UserError, match="HOST:PORT"):
            cues.send_of(text)


def test_waits_and_follows_keep_time_at_any_frame_rate():
    listed = [
        Cue("9", wait=1, follow="start", after=0.5),
        Cue("10", wait=0.25, fade=2, follow="end", after=1),
        Cue("10.5"),
        Cue("11"),
    ]
    for step in (0.01, 0.7):
        conductor, began = Conductor(), {}
        conductor.load(listed[::-1])
        conductor.fire(conductor.standby, 0.0)
        assert (conductor.current, conductor.standby.number) == ("9", "11")
        for time in np.arange(0, 7, step):
            began |= {cue.number: time for cue, *_ in conductor.due(time, lambda cue: cue.fade)}
        late = np.subtract(list(began.values()), (1, 1.75, 4.75))
        assert (late > -1e-9).all() and (late < step + 1e-9).all() and conductor.current == "10.5"


def test_pinning_is_the_homography_of_the_corners():
    dice = np.random.default_rng(0)
    for _ in range(50):
        corners = screen.SQUARE + dice.uniform(-0.2, 0.2, (4, 2))
        assert screen.is_convex(corners)
        a, b, c, d = np.column_stack([corners, np.ones(4)])
        middle = np.cross(np.cross(a, c), np.cross(b, d))  # where its diagonals cross
        mapped = np.array([a, b, c, d, middle / middle[2]]) @ screen.unpinning(corners).T
        assert mapped[:, :2] / mapped[:, 2:] == pytest.approx(
            np.array([*screen.SQUARE, (0.5, 0.5)])
        )
        assert (mapped[:, 2] > 0).all()
    assert not screen.is_convex(((0, 0), (1, 1), (1, 0), (0, 1)))


def seen_at(eye, point):
    (x, ahead, z), (left, right, down, up) = eye.placement.inward(point), eye.tangents
    return (x / ahead - left) / (right - left), (up - z / ahead) / (up - down)


def test_a_measured_screen_is_a_window_from_any_seat():
    dice = random.Random(0)
    for _ in range(20):
        shot = Framing(90, dice.uniform(0.5, 3), dice.uniform(1, 9), 1.0, 2.0)
        eye = Screen("", "", shot=shot, size=(4, 2, 0.5), seat=dice.uniform(-3, 3)).measured()
        assert seen_at(eye, (1, 0, 2.5)) == pytest.approx((0, 0), abs=1e-9)
        assert seen_at(eye, (1, 4, 0.5)) == pytest.approx((1, 1))


def test_screens_that_share_a_picture_agree_in_their_overlap():
    a, b, c = screen.shared_out([Screen("", name) for name in "abc"])
    eyes = [screen.through(Placement(), 30, 16 / 9) for screen in (a, b, c)]
    point = (eyes[1].tangents[0], 1, 0.1)
    assert seen_at(eyes[0], point) == pytest.approx((1 - a.blend[2], seen_at(eyes[1], point)[1]))
    assert eyes[0].tangents[0] == pytest.approx(-eyes[2].tangents[1])


@pytest.mark.parametrize("quilt", QUILTS.values())
def test_a_quilt_slides_its_camera_and_keeps_its_focus(quilt):
    eyes, boxes = list(quilt.eyes(Placement(), 0.25, 4.0)), list(quilt.boxes())
    assert np.ptp([seen_at(eye, (0.3, 4, 0.2)) for eye in eyes], axis=0).max() < 1e-9
    first = math.degrees(math.atan(eyes[0].placement.position[0] / 4))
    assert first == pytest.approx(quilt.cone * (0.5 / len(eyes) - 0.5))
    assert (boxes[0][::3], boxes[-1][1:3]) == ((0, quilt.size[1]), (0, quilt.size[0]))
    assert sum((c - a) * (d - b) for a, b, c, d in boxes) == math.prod(quilt.size)


def test_a_dome_is_found_from_four_touches():
    found = dome.dome_through(((1, 2, 1.25), (1.25, 2, 1), (1, 1.75, 1), (1, 2.25, 1)))
    assert (*found.centre, found.radius) == pytest.approx((1, 2, 1, 0.25))
    assert found.button((1.2, 2.1, 1.13)) == "left arm" and found.button((0.8, 2, 1.1)) is None
    assert dome.dome_through(((0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0))) is None


def test_records_come_back_whole_and_damage_is_named():
    every = [change for change in shows.demo_contents() if change.table in ("cues", "screens")]
    actions = (cues.Overdub(1, 2, 3.0), cues.Send("a:1", "/b", (1, 2.0, "3")))
    for table, key, value in [*every, ("cues", 1, Cue("2", "<b>é</b>", actions))]:
        again = projects.stored_and_read((table, key), value)
        assert again == value and [*map(type, getattr(again, "actions", ()))] == [
            *map(type, getattr(value, "actions", ()))
        ]
    for table, fields in (
        ("cues", {"number": "x"}),
        ("cues", {"number": "1", "wait": -1}),
        ("cues", {"number": "1", "deeds": [{"kind": "values", "values": [["/light/level", 9]]}]}),
        ("cues", {"number": "1", "deeds": [{"kind": "play"}]}),
        ("screens", {"venue": "", "name": "", "corners": [[0, 0]] * 4}),
        ("screens", {"venue": "", "name": "", "part": [1, 0, 1, 1]}),
    ):
        with pytest.raises((ValueError, LookupError)):
            Codec(SCHEMA).decode((table, 1), StoredRecord(fields), {})


def test_a_version_1_show_opens():
    document = database.read(needs.ROOT / "tests" / "fixtures" / "version-1-show.vrcanvas", SCHEMA)
    assert len({type(action) for cue in document[CUES].values() for action in cue.actions}) == 9
    assert [(screen.venue, len(screen.masks)) for screen in document[SCREENS].values()] == [
        ("Globe", 1)
    ]
    assert len(document[AUDIO]) == 1
