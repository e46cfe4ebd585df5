"""The page on which a track's mapping is edited, while the puppet goes on being played."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from vrcanvas.controls.state import SIDES
from vrcanvas.editor import old_dialog as dialog
from vrcanvas.editor.chooser import FORBIDDEN
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.old_dialog import LAST_ROW, RIGHT_EDGE, Layered
from vrcanvas.editor.old_form import Button, Form
from vrcanvas.editor.old_panels import BUTTON, GAP, MARGIN
from vrcanvas.editor.old_widgets import Ui
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.text_page import TextPage
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.records import RIGS, TRACKS
from vrcanvas.engine.tracks.doll import Doll
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.puppet import library, links
from vrcanvas.instruments.puppet.links import AXES, GRIPS, POSED, RANGES, Link, Wiring
from vrcanvas.instruments.puppet.operations import change_mapping
from vrcanvas.instruments.puppet.puppeteer import channels_of
from vrcanvas.instruments.puppet.records import WIRINGS
from vrcanvas.jobs import Lane

LINES, LIST = 8, 380.0
KINDS = {
    "turn": "A hand's or the head's orientation turns a joint or a chain",
    "bend": "One number, such as a hand's height or a finger's curl, bends a joint",
    "reach": "A hand or a foot follows yours, by IK",
    "shape": "One number plays a morph target",
    "hold": "A hand picks up a prop",
    "camera": "A hand moves or aims the camera",
    "loose": "A part swings on after the body",
}
NUMBERS = {  # each one's label, and the kinds that have no use for it
    "gain": ("Gain {:g} ×", ()),
    "viscosity": ("Viscosity {:g} s", ("loose",)),
    "spring": ("Spring {:g}", ("hold",)),
    "rest": ("At rest {:g}", ("hold", "camera", "loose")),
    "low": ("Lowest {:g}", ("hold",)),
    "high": ("Highest {:g}", ("hold",)),
    "side": ("Sideways ±{:g}", ("bend", "shape", "hold")),
}
OF_A_HAND = {part: part for part in links.OF_A_HAND} | {
    "z": "height",
    "y": "depth",
    "x": "sideways",
    "open": "opening",
}
SCALARS = {
    f"{side}/{part}": f"{side.title()} {word}" for side in SIDES for part, word in OF_A_HAND.items()
}
WHOLES = {"left": "Left hand", "right": "Right hand", "head": "Headset"}


def _found(doll: Doll, link: Link) -> str | None:
    """Which of its targets this character has."""
    found = (name for name in link.target if channels_of(doll, 0, link._replace(target=(name,))))
    return next(found, None)


def _control(link: Link) -> str:
    return (
        (SCALARS | WHOLES).get(link.control[0], link.control[0]) if link.control else "No control"
    )


class LinksPage(Layered):
    """A page for editing which control plays which part of a track's puppet."""

    def __init__(self, workspace: Workspace, gear: Gear, track: int) -> None:
        self._workspace, self._gear, self._track = workspace, gear, track
        performer = workspace.document[TRACKS][track].performer
        self._doll = workspace.document[RIGS][performer].doll
        self._chosen = self._page = 0
        self._names: dict[tuple[str, tuple[str, ...]], str | None] = {}

    @property
    def _wiring(self) -> Wiring:
        return self._workspace.document[WIRINGS][self._track]

    def _target(self, link: Link) -> str | None:
        if link[:2] not in self._names:
            self._names[link[:2]] = _found(self._doll, link)
        return self._names[link[:2]]

    def _rewire(self, group: object = None, **fields: Any) -> None:
        wiring = self._wiring._replace(**fields)
        change_mapping(self._workspace.project, self._track, wiring, group)

    def _change(self, group: object = None, **fields: Any) -> None:
        edited = list(self._wiring.links)
        link = edited[self._chosen]._replace(**fields)
        if link.low > link.high:  # the limit that is dragged pushes the other along
            both = fields.get("low", link.high)
            link = link._replace(low=both, high=both)
        edited[self._chosen] = link
        self._rewire(group, links=tuple(edited))

    def _pick(
        self, title: str, labels: Mapping[str, str], chosen: str, then: Callable[[str], object]
    ) -> None:
        self.inner = Picker(
            title, labels, chosen, then, KINDS if labels.keys() == KINDS.keys() else None
        )

    def draw(self, ui: Ui, scroll: float) -> None:
        if self._track not in self._workspace.document[TRACKS]:
            self.closed = True
            return
        if self.draw_inner(ui, scroll):
            return
        wiring, top = self._wiring, dialog.row(0)
        ui.seat.hint = (
            "Changes show at once if the track is armed. Takes stay as they were performed."
        )
        self._chosen = max(min(self._chosen, len(wiring.links) - 1), 0)
        pages = max(math.ceil(len(wiring.links) / LINES), 1)
        self._page = ui.pager("links", top, LIST, min(self._page, pages - 1), pages)
        ui.show("title", top.until(RIGHT_EDGE), f"Mapping: {wiring.name}")
        for index, link in list(enumerate(wiring.links))[self._page * LINES :][:LINES]:
            target = self._target(link) or f"no {next(iter(link.target), 'part')} here"
            text = f"{target} swings" if link.kind == "loose" else f"{_control(link)} → {target}"
            rect = dialog.row(1 + index % LINES).take(LIST)
            if ui.button(f"link:{index}", rect, text, KINDS[link.kind], on=index == self._chosen):
                self._chosen = index
        if wiring.links:
            self._draw_link(ui, wiring.links[self._chosen])
        last = Rect(MARGIN, LAST_ROW, RIGHT_EDGE - MARGIN, BUTTON)
        Form(self._workspace, ui, [last]).buttons(
            Button(
                "add-link",
                "+ Link",
                "Play another part",
                self._add,
                enabled=len(wiring.links) < links.MOST_LINKS,
            ),
            Button(
                "remove-link",
                "Remove",
                "Remove the chosen link",
                self._remove,
                enabled=bool(wiring.links),
            ),
            Button(
                "swap",
                "Swap hands",
                "Play it as in a mirror",
                lambda: self._rewire(links=wiring.swapped().links),
            ),
            Button(
                "walks",
                "Walks",
                "Let the root follow from the feet",
                lambda: self._rewire(walks=not wiring.walks),
                wiring.walks,
            ),
            Button("save-mapping", "Save…", "Keep it as a file, for every project", self._save),
            Button(
                "done", "Done", "Back to the tracks", partial(setattr, self, "closed", True), True
            ),
        )

    def _draw_link(self, ui: Ui, link: Link) -> None:
        left = MARGIN + LIST + 4 * GAP
        rows = (Rect(left, dialog.row(i).y, RIGHT_EDGE - left, BUTTON) for i in range(1, 9))
        form, kind = Form(self._workspace, ui, rows), link.kind
        controls = (
            WHOLES if kind in POSED else SCALARS | {name: name for name in self._gear.readings}
        )
        form.buttons(
            Button(
                "control",
                _control(link),
                "Choose what plays it",
                partial(
                    self._pick,
                    "What plays it?",
                    controls,
                    next(iter(link.control), ""),
                    lambda name: self._change(control=(name,)),
                ),
                enabled=kind != "loose",
            ),
            Button(
                "target",
                self._target(link) or "Choose a part…",
                "Choose what it plays",
                partial(self._retarget, link),
            ),
        )
        next_axis = AXES[(AXES.index(link.axis) + 1) % len(AXES)]
        turning = kind in ("turn", "bend", "loose")
        form.buttons(
            Button(
                "mirror",
                "Mirror",
                "Reverse it from side to side",
                lambda: self._change(mirror=not link.mirror),
                link.mirror,
            ),
            Button(
                "chain",
                "Chain",
                "Share it among the joints beyond, as for a tail",
                lambda: self._change(chain=not link.chain),
                link.chain,
                turning,
            ),
            Button(
                "absolute",
                "Absolute",
                "Measure it from the vertical, not from the bone before",
                lambda: self._change(absolute=not link.absolute),
                link.absolute,
                kind == "bend",
            ),
            Button(
                "axis",
                link.axis.title(),
                "The axis that it bends about",
                lambda: self._change(axis=next_axis),
                enabled=kind == "bend",
            ),
        )
        numbers = [name for name, (_, useless) in NUMBERS.items() if kind not in useless]
        width = (RIGHT_EDGE - left - GAP) / 2
        places = (divmod(index, 2) for index in range(len(numbers)))
        slots = (
            Rect(left + column * (width + GAP), dialog.row(3 + line).y, width, BUTTON)
            for line, column in places
        )
        sliders = Form(self._workspace, ui, slots)
        unit = "°" if turning or link.target == ("aim",) else "%"
        for name in numbers:
            value = getattr(link, name)
            text = NUMBERS[name][0].format(value)
            if RANGES[name][1] > 100:  # only angles and percentages run so high
                text += unit
            if (new := sliders.slider(name, text, value, RANGES[name])) is not None:
                self._change(ui.press, **{name: new})

    def _retarget(self, link: Link) -> None:
        names = {"shape": self._doll.shapes, "camera": ("place", "aim")}.get(
            link.kind, self._doll.targets
        )
        labels = {name: name for name in names if _found(self._doll, link._replace(target=(name,)))}
        if labels:
            self._pick(
                "Which part?",
                labels,
                self._target(link) or "",
                lambda name: self._change(target=(name,)),
            )
        else:
            self._workspace.tell("This character has nothing that such a link can play.")

    def _add(self) -> None:
        def added(kind: str) -> None:
            control = () if kind == "loose" else (GRIPS[1] if kind in POSED else "right/trigger",)
            link = Link(kind, (), control, spring=0.8 if kind == "loose" else 0.0)
            self._chosen = len(self._wiring.links)
            self._page = self._chosen // LINES
            self._rewire(links=(*self._wiring.links, link))
            self._retarget(link)

        self._pick("What kind of link?", {kind: kind.title() for kind in KINDS}, "", added)

    def _remove(self) -> None:
        self._rewire(
            links=tuple(link for i, link in enumerate(self._wiring.links) if i != self._chosen)
        )

    def _save(self) -> None:
        def named(name: str) -> None:
            if not (stem := FORBIDDEN.sub("_", name).strip(". ")[:100]):
                self._workspace.tell("Type a name for the mapping first.", True)
                return
            path = library.user_folder() / f"{stem}.toml"
            self._rewire(name=name)

            def written(where: Path | None) -> None:
                self._workspace.tell(f"Saved the mapping as {where or path}")

            self._workspace.start(
                library.write, self._wiring, path, then=written, writes=True, lane=Lane.QUICK
            )

        self.inner = TextPage("Save the mapping as", self._wiring.name, named)
