"""Export…: what is written for a clip, for all the clips of a body, or for a shot."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

from vrcanvas.controls.parameters import EXPORT_WHAT
from vrcanvas.editor import export_page
from vrcanvas.editor.chooser import FORBIDDEN
from vrcanvas.editor.export_page import ExportChoice, ExportSubject
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.toolbox import SHOT_TAB
from vrcanvas.engine import delivery
from vrcanvas.engine.act import Act
from vrcanvas.engine.clip_sources import MadeClipSource
from vrcanvas.engine.labels import performer_name
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.shots import plan as plans
from vrcanvas.engine.tracks.tracks import Tracks
from vrcanvas.files import printable
from vrcanvas.jobs import Lane
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton

LONGEST_NAME = 100  # letters
# Given what could be written, and what writes whichever is chosen by then.
AskForFile = Callable[[ExportChoice, Callable[[Path], None]], None]


class StageWriter(Protocol):
    """Makes a job's function, which plays the stage as it is now from its start into a file."""

    def __call__(
        self, alone: int | None, on_the_stage: bool = True
    ) -> Callable[[Path, delivery.Options], list[str]]:
        """Everyone; or one performer `alone`, `on_the_stage` or else as their source plays."""


class _Export(NamedTuple):
    subject: str  # as a notice words it
    save: Callable[[Path, delivery.Options], list[str]]  # returns warnings


class Exporter:
    """Works out what a seat's Export writes, and has it written."""

    def __init__(self, seat: Seat, scene: Scene, tracks: Tracks, stage_writer: StageWriter) -> None:
        self._seat, self._tracks, self._stage_writer = seat, tracks, stage_writer
        self._workspace, self._stage, self._casting, self._transport = self._scene = scene

    @property
    def is_ready(self) -> bool:
        """Unless a job is still making the motion."""
        if (performer := self._seat.performer) is None:
            return False
        is_a_clip = isinstance(self._casting.source_of(performer), MadeClipSource)
        return (
            not is_a_clip
            or self._is_in_shot(performer)
            or self._is_on_the_stage(performer)
            or bool(self._casting.motion(performer))
        )

    def _is_in_shot(self, performer: int) -> bool:
        return self._tracks.plays_takes(performer) and bool(self._tracks.mixer.heard_of(performer))

    def _is_on_the_stage(self, performer: int) -> bool:
        """Whether they go out as a part of the shot, and not as a clip."""
        is_meant = self._is_in_shot(performer) or self._seat.tab == SHOT_TAB
        return is_meant and self._tracks.rate is not None

    def prepare(self, then: AskForFile) -> None:
        """`then` is called at once, or after a job."""
        performer = self._seat.performer
        if performer is None or performer not in self._stage.shown:
            return
        if self._is_on_the_stage(performer):
            self._offer(then, performer, None)
        elif self._is_in_shot(performer):
            given = (
                self._tracks.director.plan,
                performer,
                self._transport.span,
                bool(self._stage.props),
                self._tracks.director.manners.get(performer),
            )
            self._workspace.start(
                plans.flattened,
                *given,
                then=partial(self._offer, then, performer),
                label="Mixing the takes",
            )
        else:
            self._offer(then, performer, self._casting.motion(performer))

    def _offer(self, then: AskForFile, performer: int, act: Act | None) -> None:
        """With no act, the performer's source has no clip to give, and is played into the file."""
        if (showing := self._stage.shown.get(performer)) is None:
            return
        clip = act.clip if act else None
        if act and showing.morphs is not None and showing.act.body is act.body:
            clip = replace(act.clip, morphs=act.clip.morphs + showing.morphs)
        own = self._own_subject(performer, clip, (clip or showing.act.clip).skeleton)
        library = ExportSubject(
            "Clips",
            "layer-group",
            "Every clip in the library for the chosen performer's body",
            "Every clip in the library for this body, in one file.",
            f"{Path(own.file_name).stem}.glb",
            delivery.EXTENSIONS,
        )
        subjects = {"clip": own, "clips": library, "stage": self._whole_subject()}
        if self._seat.tab == SHOT_TAB:
            choice = ExportChoice(subjects, "stage", is_kept=False)
        else:
            choice = ExportChoice(subjects, self._workspace.value(EXPORT_WHAT), is_kept=True)
        then(choice, partial(self._write, choice, performer, clip, act or showing.act))

    def _range_in_words(self) -> str:
        tracks, fps = self._tracks, self._tracks.mixer.fps
        first, last = round(tracks.first * fps), int(tracks.seconds * fps + 1e-6)
        frames = f"frames {first} to {last}" if tracks.seconds else "from its start"
        return f"{frames}, at {fps:.5g} a second"

    def _own_subject(self, performer: int, clip: Clip | None, skeleton: Skeleton) -> ExportSubject:
        who, suffix = performer_name(self._scene, performer), ".glb" if skeleton.model else ".bvh"
        if self._is_on_the_stage(performer):
            hint = "The chosen performer's part in the shot"
            about = f"{who} alone, where they are on the stage: {self._range_in_words()}."
            name = _file_name(f"{self._tracks.mixer.shot.name} {who}", suffix)
            return ExportSubject("Performer", "person-running", hint, about, name)
        if clip:
            about = f"{clip.name}: {clip.frames} frames at {clip.fps:.5g} a second."
        else:
            about = f"{who} alone, played from the start."
        name = _file_name(clip.name if clip else self._casting.choices[performer].source, suffix)
        hint = "What the chosen performer is playing"
        return ExportSubject("Clip", "person-running", hint, about, name)

    def _whole_subject(self) -> ExportSubject:
        stage, shot = self._stage, self._tracks.mixer.shot.name
        count = len(stage.shown.keys() - stage.absent - stage.offstage)
        cast = "its one performer" if count == 1 else f"all {count} performers"
        formats = (*(delivery.EXTENSIONS if count == 1 else (".glb", ".fbx")), *delivery.FOOTAGE)
        if self._tracks.rate:
            hint = "Everyone in the shot, with its props, cameras and cuts"
            about = f"{shot}, with {cast}: {self._range_in_words()}."
            for key in stage.performers.keys() - stage.absent:
                if self._tracks.mixer.heard_of(key) and not self._tracks.plays_takes(key):
                    name, motion = performer_name(self._scene, key), stage.performers[key].act.name
                    about += f" {name} is playing {motion}, and not their lanes."
            return ExportSubject("Shot", "users", hint, about, _file_name(shot, ".glb"), formats)
        hint = "Everyone, as the stage plays from its start"
        about = f"The stage, with {cast}, played from its start."
        name = _file_name(Path(self._workspace.name or "stage").stem, ".glb")
        return ExportSubject("Stage", "users", hint, about, name, formats)

    def _write(
        self, choice: ExportChoice, performer: int, clip: Clip | None, like: Act, path: Path
    ) -> None:
        """`like` has the body that the performer plays it in."""
        workspace, skeleton = self._workspace, like.clip.skeleton
        what, options = choice.what, export_page.options(workspace, path)
        options = replace(options, turnout=self._stage.outfitter.turnout(performer, like))
        if what == "stage":
            whole = self._tracks.mixer.shot.name if self._tracks.rate else "the stage"
            export = _Export(whole, self._stage_writer(None))
        elif clip and path.suffix.lower() not in delivery.FOOTAGE:
            export = _export_of([clip], options)
        elif self._is_on_the_stage(performer):
            export = _Export(performer_name(self._scene, performer), self._stage_writer(performer))
        else:
            number = self._stage.number(performer)
            export = _Export(f"performer {number}", self._stage_writer(performer, False))
        library = dict(workspace.document[CLIPS]) if what == "clips" else {}

        def written(outcome: tuple[str, list[str]] | None) -> None:
            subject, warnings = outcome or (export.subject, [])  # a replay writes nothing
            workspace.last_made = clip or workspace.last_made
            workspace.tell(f"Exported {subject} to {path}")
            for warning in warnings:
                workspace.tell(f"{path.name}: {warning}.")

        given = (export, library, skeleton, path, options)
        workspace.start(
            write_export,
            *given,
            then=written,
            writes=True,
            lane=Lane.EXPORT,
            label=f"Exporting {printable(path.name)}",
        )


def _file_name(name: str, suffix: str) -> str:
    return FORBIDDEN.sub("_", name)[:LONGEST_NAME] + suffix


def _export_of(clips: list[Clip], options: delivery.Options) -> _Export:
    if len(clips) > 1:
        subject = f"{len(clips)} clips"
    elif options.fps:
        subject = clips[0].name
    else:
        subject = f"{clips[0].name}, {clips[0].frames} frames,"
    return _Export(subject, partial(delivery.save, clips))


def write_export(
    export: _Export,
    library: Mapping[int, Act],
    skeleton: Skeleton,
    path: Path,
    options: delivery.Options,
) -> tuple[str, list[str]]:
    """Write a library's clips of that skeleton; if it has none, the export as it is given.

    They are found in the job, since that decodes every clip. Returns the subject and warnings.
    """
    clips = (act.clip for _, act in sorted(library.items()))
    if of_the_body := [clip for clip in clips if clip.skeleton.fingerprint == skeleton.fingerprint]:
        export = _export_of(of_the_body, options)
    return export.subject, export.save(path, options)
