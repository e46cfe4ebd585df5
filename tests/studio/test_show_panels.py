"""The cue list, a cue's page and the screens' page, as hands work them."""

import pytest

from tests.support import shows
from tests.support.shows import cues_of, saved, sets, tell, with_cues
from tests.support.studios import notices, one_step, started
from tools.cueing import add_cue, answer, go
from tools.pointing import OnPanel
from vrcanvas.app.schema import SCHEMA
from vrcanvas.controls.state import Key, Scroll, WindowSize
from vrcanvas.document import database
from vrcanvas.editor.messages import Opened, Perform
from vrcanvas.engine import dressing, operations
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import CLIPS, COSTUMES
from vrcanvas.jobs import Job
from vrcanvas.motion.builtin import avatar
from vrcanvas.motion.clip import posed
from vrcanvas.show.cue import Cue, PlayClip, Send, SetValues
from vrcanvas.show.records import CUES, SCREENS

BOTH = pytest.mark.parametrize("style", ["mouse", "ray"])


def numbered(count, lines=1):
    sends = tuple(Send("localhost:9", f"/{line}") for line in range(lines))
    return [Cue(str(number), f"Scene {number}", sends) for number in range(1, count + 1)]


def marks(hands):
    return {mark.detail: mark.text for mark in hands.shown("cue mark")}


def lines(hands):
    return [line.text for line in hands.shown("cue line")]


def test_the_list_says_what_each_cue_does_and_marks_its_state(tmp_path):
    cues = [
        sets("1", "Dawn", light_level=2.0)._replace(fade=3.0, follow="end", after=1.0),
        Cue("2", wait=4.0),
        Cue("3", "Encore"),
        Cue("4", actions=(PlayClip((999,), 1),)),
        Cue("5", armed=False),
    ]
    hands = with_cues(tmp_path, cues)
    first = hands.showing("cue:1")
    assert (first.text, first.on) == ("1 Dawn", True)
    assert first.detail == "fade 3 s · next at end + 1 s · Set Key light to 2"
    go(hands, 0.5)
    states = ["playing", "waiting", "standing by", "broken", "disarmed"]
    assert marks(hands) == dict(zip("12345", states, strict=True))
    assert "a performer is gone" in hands.showing("cue:4").detail
    assert [widget.text for widget in hands.shown("standby")] == ["3 Encore"]


@BOTH
def test_a_long_list_lays_out_only_what_is_in_view_and_keeps_the_standby_there(style, tmp_path):
    hands = with_cues(tmp_path, numbered(600), style)
    for number in ("431", "17", "600"):
        tell(hands, "/cue/standby", number)
        hands.wait(0.2)
        row = hands.showing(f"cue:{number}")
        assert row.on and row.is_in_view and len(hands.shown("cue")) < 20
    hands.click("cue:590")
    hands.click("standby-on")
    assert tell(hands, "/cue/standby") == "591"


def test_the_list_can_be_scrolled_away_from_the_standby_and_shows_a_new_cue(tmp_path):
    hands = with_cues(tmp_path, numbered(60))
    hands.point(hands.widget("cue:2"))
    hands.frame(Scroll(-6))
    hands.wait(1)
    assert not hands.showing("cue:1")
    hands.click("capture")
    hands.wait(0.2)
    assert hands.showing("cue:61").is_in_view


def double_click_at(hands, place):
    """With a hand that stays aimed at a place in the room, whatever comes to be there."""
    hands.target = place
    hands.wait(0.6)
    for _ in range(2):
        hands.press()
        hands.release()
        hands.wait(0.1)


def spot_over_a_remove(hands):
    """A place in the room that is on a cue's Edit, and on a Remove once its page is open."""
    hands.click("edit:1")
    hands.wait(0.2)
    removes = [widget.rect for widget in hands.widgets if widget.name.startswith("remove:")]
    places = [
        hands.to_room(OnPanel(rect.x + share * rect.width, rect.centre[1]))
        for rect in removes[:3]
        for share in (0.5, 0.7, 0.3, 0.85)
    ]
    hands.click("done")
    hands.wait(0.2)
    edits = [widget.rect for widget in hands.widgets if widget.name.startswith("edit:")]
    board = hands.panel_at(edits[0].centre)
    return next(
        place
        for place in places
        if any(rect.inset(3, 3).holds(board.from_room(place)[:2]) for rect in edits)
    )


@BOTH
def test_a_double_click_on_edit_removes_none_of_the_cues_lines(style, tmp_path):
    hands = with_cues(tmp_path, numbered(12, lines=5), style)
    # The board is widened, so that the two buttons are one above the other.
    if style == "mouse":
        hands.frame(WindowSize(1600, 900))
        hands.wait(0.2)
        board = next(panel.rect for panel in hands.shown("panel") if panel.detail == "board")
        hands.drag([OnPanel(x, 500) for x in (board.right + 1, 900, 1132, 1132)])
    else:
        hands.around.room.resize("board", (780, 648))
    hands.wait(0.2)
    before = saved(hands)
    double_click_at(hands, spot_over_a_remove(hands))
    assert saved(hands) == before and len(lines(hands)) == 5
    hands.wait(0.6)
    hands.press()
    hands.release()
    hands.wait(0.1)
    assert len(lines(hands)) == 4, "a press of its own, in the same place, does remove one"


@BOTH
def test_a_double_click_edits_a_cue_and_what_is_deleted_is_named(style, tmp_path):
    hands = with_cues(tmp_path, numbered(3, lines=3), style)
    hands.double_click("cue:2")
    double_click_at(hands, hands.to_room(hands.widget("remove:0")))
    assert lines(hands) == ["Send localhost:9 /1", "Send localhost:9 /2"]
    assert "Removed “Send localhost:9 /0” from cue 2" in notices(hands)
    with one_step(hands):
        hands.click("delete-cue")
        assert "Deleted cue 2 Scene 2" in notices(hands) and not shows.has_a_page_open(hands)
    assert [cue.number for cue in cues_of(hands)] == ["1", "3"]


@BOTH
def test_a_cues_menu(style, tmp_path):
    hands = with_cues(tmp_path, numbered(2), style)
    for number, line in (("1", "duplicate"), ("1.5", "armed"), ("1", "delete-cue")):
        hands.open_menu_of(hands.widget(f"cue:{number}"))
        hands.click(line)
    assert [(cue.number, cue.armed) for cue in cues_of(hands)] == [("1.5", False), ("2", True)]
    assert "Deleted cue 1 Scene 1" in notices(hands)
    hands.open_menu_of(hands.widget("cue:2"))
    hands.click("start-cue")
    assert tell(hands, "/cue/current") == "2"


@BOTH
def test_times_are_typed_with_units_and_a_field_that_is_left_is_kept(style, tmp_path):
    hands = with_cues(tmp_path, numbered(1), style)
    hands.click("edit:1")
    hands.enter("wait", "250ms")
    hands.click("follow:end")
    hands.enter("after", "2min")
    hands.enter("fade", "3kg")
    assert "Fade cannot be in 'kg'" in notices(hands)
    hands.click("name")
    hands.type("finale")
    hands.click("done")
    (cue,) = cues_of(hands)
    assert (cue.name, cue.wait, cue.fade, cue.follow, cue.after) == ("finale", 0.25, 0, "end", 120)


def test_an_answer_that_cannot_be_used_stays_to_be_mended(mouse):
    mouse.tab("show")
    for name in ("add-cue", "add:value", "pick:/camera/height"):
        mouse.click(name)
    answer(mouse, "150")
    assert [w.text for w in mouse.shown("warning")] == ["Height cannot be 150; use 0.2 to 8 m."]
    assert mouse.showing("field").text == "150"
    answer(mouse, "150 cm")
    assert cues_of(mouse)[0].actions == (SetValues((("/camera/height", 1.5),)),)


def test_a_cue_calls_a_performer_by_the_name_that_they_were_given(mouse):
    add_cue(mouse, "add:cast")
    assert mouse.showing("cue:1").detail == "Cast: performer 1"
    operations.set_name(mouse.scene, mouse.seen.lead, "Puck")
    mouse.wait(0.1)
    assert mouse.showing("cue:1").detail == "Cast: Puck"
    assert mouse.reach(f"on:{mouse.seen.lead}").text == "1 · Puck"


def test_a_screen_is_named_measured_nudged_and_removed(mouse):
    def screen():
        (only,) = mouse.document[SCREENS].values()
        return only

    mouse.tab("show")
    for name in ("screens", "add-screen"):
        mouse.click(name)
    mouse.enter("screen-name", "Gauze")
    mouse.enter("area:2:value", "40%")
    mouse.enter("area:0:value", "90")
    assert screen().area == (0.35, 0, 0.4, 1), "an edge stops short of the one opposite"
    for name in ("pattern:grid", "tool:camera", "camera:measured"):
        mouse.click(name)
    mouse.enter("size:0:value", "10 ft")
    assert screen().size[0] == 3.048 and mouse.seen.output.pattern == "grid"
    for name in ("tool:masks", "add-mask", "masks:0:0"):
        mouse.click(name)
    mouse.key("arrow_right")
    assert screen().masks[0][0] == pytest.approx((0.4 + 1 / 1920, 0.4), abs=2e-5)
    mouse.click("remove-screen")
    assert "Removed the screen “Gauze”" in notices(mouse) and not mouse.document[SCREENS]


def test_opening_the_tab_prepares_no_clip(tmp_path):
    path, hands = tmp_path / "a.vrcanvas", started("mouse", tmp_path)
    cued, lead = sorted(hands.document[CLIPS])[-6:], hands.seen.lead
    cues = [Cue(str(key), actions=(PlayClip((lead,), key),)) for key in cued]
    changes = [CUES.change(900 + index, cue) for index, cue in enumerate(cues)]
    database.create(path, [*hands.project.contents(), *changes], SCHEMA)
    hands.frame(Opened("a", database.load(path, SCHEMA, on_demand=True).document))
    hands.settle()
    unprepared = [act for act in hands.document[CLIPS].values() if not act.is_prepared]
    hands.key("8")
    hands.wait(0.5)
    assert unprepared and not any(act.is_prepared for act in unprepared)
    assert len(hands.shown("cue")) == 6 and shows.expected_bodies(hands)


@pytest.mark.parametrize("locked", [False, True])
def test_cued_clips_are_dressed_a_few_a_frame_unless_the_show_must_be_ready(mouse, locked):
    project, lead, skeleton = mouse.project, mouse.seen.lead, avatar.skeleton()
    cues = [
        Cue(str(key), actions=(PlayClip((lead,), key),))
        for key in sorted(mouse.document[CLIPS])[:8]
    ]
    costume = CLIPS.change(project.new_id(), prepare(posed("other", skeleton, skeleton.rest)))
    project.note(costume, COSTUMES.change(lead, costume.key))
    mouse.settle()
    project.note(*(CUES.change(project.new_id(), cue) for cue in cues))
    started_jobs = []
    for events in ([Perform("", False) if locked else Key("8")], [], [], []):
        mouse.effects.clear()
        mouse.frame(*events)
        jobs = [effect for effect in mouse.effects if isinstance(effect, Job)]
        started_jobs.append(sum(job.function is dressing.worn for job in jobs))
    assert started_jobs == ([8, 0, 0, 0] if locked else [3, 3, 2, 0])
