"""The height that the Inspector gives a prop that rests on something."""

import pytest

from tests.support import props
from tests.support.props import TABLE
from vrcanvas.motion.stance import Stance


def test_a_mug_on_a_table_reads_the_tables_height_and_is_keyed_there(mouse):
    mouse.tab("shot")
    props.add(mouse, "table", Stance(1.5, 0))
    mug = props.add(mouse, "mug", Stance(1.5, 0))

    def height():
        return next(widget.text for widget in mouse.widgets if widget.name == "value:place z")

    mouse.click("prop:2")
    assert height() == "0.75 m"
    mouse.enter("value:place x", "3")
    assert height() == "0.00 m"
    mouse.click("undo")
    mouse.click("set-key")
    assert mouse.seen.carried[mug].position == pytest.approx((1.5, 0, TABLE), abs=1e-3)
