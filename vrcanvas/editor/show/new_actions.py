"""The questions that are asked to add each kind of action to a cue."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from vrcanvas.controls import parameters
from vrcanvas.editor.chooser import FileChooser
from vrcanvas.editor.company.player_picker import PlayerPicker
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.show.cue_words import ICONS
from vrcanvas.editor.show.question import Question
from vrcanvas.editor.ui import quantities
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import shapes
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.labels import performer_names
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.tracks.roles import WHOLE_TRACK
from vrcanvas.errors import UserError
from vrcanvas.formats import sound
from vrcanvas.show.capture import StageCapture
from vrcanvas.show.cue import (
    LONGEST,
    SOUNDINGS,
    CueAction,
    GiveRole,
    HandOver,
    Overdub,
    PlayClip,
    PlaySound,
    PlayTracks,
    Send,
    SetCast,
    SetScenery,
    SetValues,
    send_of,
)
from vrcanvas.show.cue_state import BODY, TRACK
from vrcanvas.show.records import AUDIO

TOGETHER = "together"  # the tracks that are armed now


class OpenCue(Protocol):
    """The page of the cue that is being added to."""

    inner: Dialog | None  # a question that lies over it

    def add(self, action: CueAction) -> None: ...

    def add_new_sound(self, audio: sound.Sound, how: str) -> None: ...


class NewCueActions:
    """The buttons and follow-up questions that add something for a cue to do."""

    def __init__(self, engine: Engine, capture: StageCapture, folder: Path, page: OpenCue) -> None:
        self._workspace, self._stage, self._casting, _ = engine.scene
        self._scene, self._mixer, self._folder = engine.scene, engine.tracks.mixer, folder
        self._tracks, self._capture, self._page = engine.tracks, capture, page

    def draw(self, ui: Ui) -> None:
        """Two rows: what is taken as it is now, and what is asked about."""
        capture = self._capture

        def button(name: str, label: str, icon: str, hint: str, do: Callable[[], None]) -> Button:
            return Button(f"add:{name}", label, hint, do, icon=icon)

        def captured(name: str, icon: str, action: Callable[[], CueAction]) -> Button:
            hint = f"Add the {name} as it is now"
            return button(name, name.title(), icon, hint, lambda: self._page.add(action()))

        light = partial(capture.values, (parameters.BACKDROP, *parameters.LIGHTS))
        camera = partial(capture.values, (parameters.CAMERA, *parameters.SHOT))
        play, hand, overdub, role = (
            partial(self._who, then) for then in (self._play, self._hand, self._overdub, self._role)
        )
        ui.buttons(
            captured("cast", ICONS[SetCast], capture.cast),
            captured("scenery", ICONS[SetScenery], capture.scenery),
            captured("light", "lightbulb", light),
            captured("camera", "video", camera),
            button("value", "Parameter…", ICONS[SetValues], "Set or fade any one", self._value),
            button("role", "Role…", ICONS[GiveRole], "Give a track to a player", role),
        )
        ui.buttons(
            button("play", "Play…", ICONS[PlayClip], "A clip, a take or the tracks", play),
            button("hand", "Hand over…", ICONS[HandOver], "To an instrument, live", hand),
            button("overdub", "Overdub…", ICONS[Overdub], "Record a track, then loop it", overdub),
            button("sound", "Sound…", ICONS[PlaySound], "Play, loop or stop one", self._sound),
            button("send", "OSC…", ICONS[Send], "Send a message to another program", self._send),
        )

    def _pick(self, title: str, labels: Mapping[Any, str], then: Callable[[Any], object]) -> None:
        keys = {str(key): key for key in labels}
        names = {str(key): label for key, label in labels.items()}
        self._page.inner = Picker(title, names, "", lambda name: then(keys[name]))

    def _who(self, then: Callable[[int], None]) -> None:
        performers = self._stage.performers
        if len(performers) == 1:
            then(*performers)
        else:
            names = performer_names(self._scene)
            labels = {key: f"{n} · {names[key]}" for n, key in enumerate(performers, start=1)}
            self._pick("Who?", labels, then)

    def _clips(self) -> dict[int, str]:
        return {key: act.name for key, act in sorted(self._workspace.document[CLIPS].items())}

    def _live_tracks(self, performer: int) -> dict[int, str]:
        tracks = self._mixer.of(performer)
        return {k: track.name for k, track in tracks.items() if track.source in self._mixer.sources}

    def _play(self, performer: int) -> None:
        mixer, add = self._mixer, self._page.add
        layers = tuple(key for key in mixer.heard_of(performer))

        def chosen(clip: int) -> None:
            if clip:
                how = {"once": "Once, and hold", "loop": "Over and over"}
                self._pick(
                    "How?", how, lambda way: add(PlayClip((performer,), clip, way == "loop"))
                )
            else:
                add(PlayTracks(performer, layers))

        self._pick("Play what?", ({0: "Their tracks"} if layers else {}) | self._clips(), chosen)

    def _hand(self, performer: int) -> None:
        add, choice = self._page.add, self._casting.choices[performer]
        labels = dict[int | str, str](self._live_tracks(performer).items())
        together = self._tracks.played_live(performer)
        if len(together) > 1:
            labels = {TOGETHER: ", ".join(labels[key] for key in together) + " together"} | labels
        keys: dict[str, int] = {}  # the record that the cue would name, by source
        for name, source in self._casting.sources.items():
            key = source.cue_key(choice)
            if source.label and key is not None and not source.lacks(performer, key):
                labels[name], keys[name] = source.label.capitalize(), key

        def chosen(to: int | str) -> None:
            if isinstance(to, int) or to == TOGETHER:
                first, *also = [to] if isinstance(to, int) else together
                action = HandOver((performer,), TRACK, first, also=tuple(also))
                spare = {0: "The track's own take"} | self._clips()
            elif to == BODY:
                action, spare = HandOver((performer,), BODY), self._clips()
            else:
                add(HandOver((performer,), to, keys[to]))
                return
            title = "What plays if tracking is lost?"
            self._pick(title, spare, lambda clip: add(action._replace(understudy=clip)))

        self._pick("Hand them to what?", labels, chosen)

    def _role(self, performer: int) -> None:
        labels: dict[tuple[int, str], str] = {}
        for track, name in self._live_tracks(performer).items():
            source = self._mixer.sources[self._mixer.of(performer)[track].source]
            parts = source.parts_of(track).items()
            labels |= {(track, WHOLE_TRACK): name} | {
                (track, part): f"{name}: {label}" for part, label in parts
            }

        def chosen(role: tuple[int, str]) -> None:
            track, part = role
            self._page.inner = PlayerPicker(
                self._tracks,
                lambda player: self._page.add(GiveRole(performer, track, player, part)),
            )

        if labels:
            self._pick("Which role?", labels, chosen)
        else:
            self._workspace.tell("That performer has no puppet or marionette track.", True)

    def _overdub(self, performer: int) -> None:
        def timed(track: int, text: str) -> None:
            if not (seconds := quantities.parse(text, "Its length", 0, LONGEST, "s")):
                raise UserError("an overdub needs a length; give it some seconds")
            self._page.add(Overdub(performer, track, seconds))

        def chosen(track: int) -> None:
            mixer = self._mixer
            usual = round(mixer.end_of(mixer.of(performer)), 2) or 8.0
            about = "It records for so long, and then loops."
            self._page.inner = Question("Its length", about, f"{usual:g} s", partial(timed, track))

        if tracks := self._live_tracks(performer):
            self._pick("On which track?", tracks, chosen)
        else:
            self._workspace.tell("That performer has no puppet track. Add one under Tracks.", True)

    def _value(self) -> None:
        stage = self._stage
        every = {
            parameter.address: parameter
            for parameter in (*parameters.SHOWING, *self._workspace.parameters.public)
        }
        every |= {
            parameter.address: parameter
            for key in stage.performers
            for parameter in shapes.all_of(self._workspace.document, stage, key)
        }

        def put(address: str, text: str) -> None:
            parameter = every[address]
            if parameter.range:
                low, high = parameter.range[:2]
                text = f"{quantities.parse(text, parameter.label, low, high, parameter.unit):f}"
            self._page.add(SetValues(((address, parameter.parse(text, parameter.label)),)))

        def chosen(address: str) -> None:
            parameter, then = every[address], partial(put, address)
            if parameter.range:
                low, high = parameter.range[:2]
                about = f"From {low:g} to {high:g} {parameter.unit}".rstrip() + "."
                now = f"{self._workspace.value(parameter):g}"
                self._page.inner = Question(parameter.label, about, now, then)
            else:
                self._pick(
                    parameter.label,
                    {name: name.title() for name in parameter.choices or ("on", "off")},
                    then,
                )

        names = performer_names(self._scene)

        def group_of(address: str) -> str:
            if not (named := parameters.PERFORMER_ADDRESS.fullmatch(address)):
                return address.split("/")[1].title()
            return f"{stage.number(int(named[1]))} · {names[int(named[1])]}, {named[2]}"

        labels = {address: f"{group_of(address)}: {each.label}" for address, each in every.items()}
        self._pick("Which parameter?", labels, chosen)

    def _sound(self) -> None:
        workspace, page = self._workspace, self._page

        def ask_how(then: Callable[[str], None]) -> None:
            labels = dict(zip(SOUNDINGS, ("Play it once", "Loop it", "Stop it"), strict=True))
            self._pick("How?", labels, then)

        def read(audio: sound.Sound) -> None:
            ask_how(partial(page.add_new_sound, audio))

        def opened(path: Path | None) -> None:
            if path:
                workspace.start(sound.read, path, then=read, label=f"Opening {path.name}")

        def chosen(key: int) -> None:
            if key:
                ask_how(lambda how: page.add(PlaySound(key, how)))
            else:
                page.inner = FileChooser(workspace, str(self._folder), sound.EXTENSIONS, opened)

        known = {key: audio.name for key, audio in workspace.document[AUDIO].items()}
        self._pick("Which sound?", {0: "A file…"} | known, chosen)

    def _send(self) -> None:
        page = self._page
        about = "HOST:PORT /address and any values, as 10.0.0.5:53000 /cue/7/start"
        page.inner = Question(
            "Send an OSC message", about, "", lambda text: page.add(send_of(text))
        )
