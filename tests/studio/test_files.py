"""Opening, exporting and saving from inside the studio."""

import pytest

import vrcanvas
from tests.support import studios
from tests.support.bvh import TEXT
from tests.support.canvases import cards, is_on_a_page, motion, typed_text
from tests.support.studios import BUILT_IN, line, names, notices, until
from vrcanvas import settings
from vrcanvas.engine import deferred_act
from vrcanvas.engine.act import prepare
from vrcanvas.instruments.canvas.records import CURVES


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "motion library"
    (folder / "more").mkdir(parents=True)
    for number in range(1, 21):
        (folder / f"take{number}.bvh").write_text(TEXT)
    (folder / "more" / "Été.BVH").write_text(TEXT)
    (folder / "take5.bvh").write_text(TEXT.replace("10.5", "oops"))
    (folder / "._take1.bvh").write_bytes(b"\0\5\x16\7")
    (folder / "notes.txt").write_text("not motion")
    return folder


def test_a_folder_opens_from_inside_and_one_bad_file_does_not_stop_it(library, hands):
    hands.click("open")
    hands.click("entry:motion library")
    hands.click("accept")
    assert names(hands)[BUILT_IN:] == [f"take{n}" for n in range(1, 21) if n != 5] + ["Été"]
    assert "take5.bvh: line 25: 'oops'" in notices(hands) and "Opened 20 of 21" in notices(hands)
    hands.choose("Été")
    hands.point(hands.widget("clip:Été"))
    hands.scroll(1)
    page_before = (BUILT_IN + 19) // 6 - 1
    assert [card.text for card in cards(hands)] == names(hands)[6 * page_before :][:6]
    hands.click("undo")
    assert len(names(hands)) == BUILT_IN + 20 and motion(hands).name == "take1"
    hands.click("undo")
    assert len(names(hands)) == BUILT_IN, "the whole folder is one step"
    assert motion(hands).name == "idle" and hands.project.undo_label is None


def test_one_file_is_found_by_paging_or_by_typing_its_path(library, hands):
    hands.click("open")
    hands.click("entry:motion library")
    hands.find("entry:take20.bvh", "files")
    hands.click("open")
    hands.click("field")
    hands.type("take3.bvh")
    hands.click("accept")
    assert names(hands)[BUILT_IN:] == ["take20", "take3"] and not is_on_a_page(hands)


def test_a_folder_that_is_not_there_leaves_the_chooser_open(mouse):
    mouse.click("open")
    mouse.type("nowhere")
    mouse.key("enter")
    assert "nowhere: cannot open it" in notices(mouse) and is_on_a_page(mouse)


def test_opening_can_be_cancelled(library, mouse):
    mouse.click("open")
    mouse.click("entry:motion library")
    mouse.point(mouse.widget("accept"))
    mouse.press()
    mouse.release()
    mouse.target = mouse.to_room(mouse.widget("cancel"))
    mouse.press()
    mouse.settle()
    assert 0 < len(names(mouse)) - BUILT_IN < 14


def test_with_nothing_usable_there_are_still_the_built_in_clips(tmp_path):
    (tmp_path / "empty.bvh").touch()
    hands = studios.started("mouse", tmp_path, [tmp_path / "empty.bvh"])
    assert len(names(hands)) == BUILT_IN and "the file is empty" in notices(hands)
    assert hands.project.undo_label is None


def test_units_can_be_set_for_what_is_opened_next(library, mouse):
    for name in (
        "settings",
        "/source/units=in",
        "done",
        "open",
        "entry:motion library",
        "entry:take1.bvh",
    ):
        mouse.click(name)
    assert motion(mouse).skeleton.space.metres_per_unit == 0.0254


def test_export_asks_before_it_replaces_and_all_by_controller(library, tmp_path):
    (tmp_path / "idle.bvh").write_text("precious")
    with studios.live("ray") as hands:
        hands.click("export")
        assert typed_text(hands) == "idle 2"
        hands.click("entry:idle.bvh")
        hands.click("accept")
        assert (tmp_path / "idle.bvh").read_text() == "precious"
        hands.click("accept")
        assert vrcanvas.load(tmp_path / "idle.bvh").frames == 361

        hands.click("export")
        hands.click("entry:motion library")
        for key in ("shift", "A", "more", "é", "ü", "backspace"):
            hands.click(f"key:{key}")
        hands.click("accept")
        assert (library / "Aé.bvh").exists() and "Exported idle, 361 frames" in notices(hands)


@pytest.mark.parametrize(
    ("name", "problem"), [("a?b", "cannot hold"), (" ", "Type a name"), ("no/x", "does not exist")]
)
def test_a_bad_name_is_a_notice(library, name, problem):
    with studios.live() as hands:
        hands.click("export")
        hands.type(name)
        hands.key("enter")
        assert problem in notices(hands)


def test_save_as_then_open_another_project_and_come_back(library, tmp_path):
    with studios.live("ray", project=tmp_path / "first.vrcanvas") as hands:
        workspace = hands.workspace
        hands.drag(line())
        hands.click("save-as")
        hands.type("b")
        hands.click("accept")
        until(hands, lambda: workspace.name == "b")
        hands.drag(line(0.7))
        for name, count in (("first", 1), ("b", 2)):
            hands.click("open")
            hands.click(f"entry:{name}.vrcanvas")
            until(hands, lambda name=name: workspace.name == name)
            assert len(workspace.document[CURVES]) == count
            until(hands, lambda: not hands.session._left)


def test_a_page_of_stored_clips_is_prepared_one_card_a_frame(tmp_path, monkeypatch):
    with studios.live(project=tmp_path / "a.vrcanvas"):
        pass
    prepared = []
    monkeypatch.setattr(
        deferred_act, "prepare", lambda clip: prepared.append(clip.name) or prepare(clip)
    )
    with studios.live(project=tmp_path / "a.vrcanvas") as hands:
        hands.wait(0.3)
        assert all(card.act for card in cards(hands))
        page = names(hands)[6:12]
        hands.point(hands.widget("palette-next"))
        prepared.clear()
        hands.press()
        for count in range(1, 7):
            assert [card.text for card in cards(hands)] == page, "their names show at once"
            assert [card.text for card in cards(hands) if card.act] == prepared == page[:count]
            hands.release()
        hands.wait(0.3)
        assert all(card.act and card.detail for card in cards(hands)) and prepared == page


def test_personal_settings_are_remembered_beside_the_users_own(library):
    settings.user_file().parent.mkdir(parents=True)
    settings.user_file().write_bytes("# mine\r\nVRCANVAS-splice-blend\t0,5\r\n".encode("utf-16"))
    with studios.live("ray") as hands:
        hands.click("settings")
        hands.click("/hands/left-handed")
    chosen = settings.read(settings.user_file())
    assert (chosen["vrcanvas-hands-left-handed"], chosen["vrcanvas-splice-blend"]) == (
        "true",
        "0,5",
    )
    assert "# mine" in settings.user_file().read_text()
