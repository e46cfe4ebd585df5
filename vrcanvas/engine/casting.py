"""Who plays what: each performer's choice of source."""

from typing import Any

from vrcanvas.document.tables import Change, Table
from vrcanvas.engine import dressing
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.derived import Memo
from vrcanvas.engine.drawn_graph import DrawnGraph
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.records import CHOICES, CLIPS, COSTUMES, MOTIONS, PERFORMERS, act_of
from vrcanvas.engine.source import Source
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.workspace import Workspace
from vrcanvas.jobs import Lane

UNCHOSEN = SourceChoice(takes=True)  # of a performer for whom nothing has been chosen yet


class Casting:
    """Gives each performer to their chosen source, and keeps the sources up with the document."""

    def __init__(self, workspace: Workspace, stage: Stage) -> None:
        self._workspace, self._stage = workspace, stage
        self.sources: dict[str, Source] = {}  # by name, from the lowest level
        self.choices: dict[int, SourceChoice] = {}  # in force, by performer
        self.lent: dict[int, SourceChoice] = {}  # by cues, in place of their own; never saved
        self.drawn = DrawnGraph()
        self.revision = 0  # changes whenever anyone is recast or restarted
        self._worn = Memo(workspace, dressing.worn, 100, lane=Lane.QUICK)
        self._missing: set[str] = set()  # sources that the project names, and have been reported
        self._seen: object = None
        self._chosen_from: object = None

    def add(self, source: Source) -> None:
        """It replaces any of the same name."""
        every = self.sources | {source.name: source}
        self.sources = dict(sorted(every.items(), key=lambda item: item[1].level))
        self.revision += 1

    def source_of(self, performer: int) -> Source:
        return self.sources[self.choices[performer].source]

    def motion(self, performer: int | None) -> Act | None:
        """What their source plays, if that is a clip and is not still being made."""
        if performer is None or performer not in self.choices:
            return None
        return self.source_of(performer).motion(performer)

    def costume(self, performer: int | None) -> Act | None:
        document = self._workspace.document
        return document[CLIPS].get(document[COSTUMES].get(performer or 0, 0))

    def dressed(self, act: Act, performer: int | None) -> Act | None:
        """An act in a performer's costume if it fits; None until a job has made it."""
        costume = self.costume(performer)
        if costume is None or not dressing.needs_wearing(act, costume):
            return act
        made = self._worn.get(act, costume)
        self._worn.work()
        return made

    def saved(self, performer: int) -> SourceChoice:
        """Their own choice, whatever a cue has lent them."""
        return self._workspace.document[CHOICES].get(performer, UNCHOSEN)

    def assign(
        self,
        performer: int,
        choice: SourceChoice,
        group: object = None,
        start_at: float = 0.0,
        undoable: bool = True,
    ) -> None:
        """Have a performer play something, from `start_at` seconds into it."""
        project, change = self._workspace.project, CHOICES.change(performer, choice)
        if not undoable:
            project.note(change)
        elif choice != self.saved(performer):
            project.command("change what a performer plays", [change], group)
        self.lent.pop(performer, None)
        for source in self.sources.values():
            source.notice_choice(performer)
        self.sources[choice.source].restart(performer, start_at)
        self.refresh()

    def with_takes(self, performer: int) -> list[Change]:
        """The changes that have a performer play their takes, for an edit that makes one."""
        saved = self.saved(performer)
        return [] if saved.takes else [CHOICES.change(performer, saved._replace(takes=True))]

    def lend(self, choices: dict[int, SourceChoice]) -> None:
        self.lent = choices
        self.refresh()

    def release(self, performer: int) -> None:
        """Take a performer back from the cues."""
        if self.lent.pop(performer, None):
            self.refresh()

    def refresh(self) -> None:
        """As `sync`, after a change that the document does not show."""
        self.revision += 1
        self.sync()

    def sync(self) -> None:
        """Take up any edits and finished jobs. With none, it costs next to nothing."""
        workspace, revisions = self._workspace, self._workspace.project.revisions
        if (seen := (revisions.total(), workspace.jobs_ended, self.revision)) == self._seen:
            return
        self._seen = seen
        tables: list[Table[Any, Any]] = [PERFORMERS, CHOICES, CLIPS, MOTIONS]
        tables += [table for source in self.sources.values() for table in source.tables]
        edits = [revisions[table.name] for table in tables]
        if (edits, self.revision) != self._chosen_from:
            self._choose()
            self._chosen_from = (edits, self.revision)
        for source in self.sources.values():
            source.sync()

    def _choose(self) -> None:
        document, stage = self._workspace.document, self._stage
        performers = sorted(document[PERFORMERS]) if document[CLIPS] else []
        self.lent = {key: choice for key, choice in self.lent.items() if key in performers}
        choices = {key: self._playable(self.lent.get(key) or self.saved(key)) for key in performers}
        if choices != self.choices:
            self.choices = choices
            self.revision += 1
        stage.performers = {
            key: stage.performers.get(key) or Playhead(act_of(document, choice.clip))
            for key, choice in choices.items()
        }
        for name, source in self.sources.items():
            source.performers = [key for key in performers if choices[key].source == name]
        if stage.lead not in choices:
            self.give_lead(performers[-1] if performers else None)

    def give_lead(self, performer: int | None) -> None:
        self._stage.lead = performer
        self._workspace.project.set_state("active", performer)

    def _playable(self, choice: SourceChoice) -> SourceChoice:
        """The saved choice is left as it is, so that undoing a deletion brings it back."""
        document, source = self._workspace.document, self.sources.get(choice.source)
        if source is None and choice.source not in self._missing:
            self._missing.add(choice.source)
            problem = f"The instrument '{choice.source}' is not installed"
            self._workspace.tell(f"{problem}, so a clip stands in for it. Its work is kept.", True)
        if source is None or not source.can_play(choice):
            choice = SourceChoice(CLIP, choice.clip, takes=choice.takes)
        if choice.clip not in document[CLIPS] and choice.clip not in document[MOTIONS]:
            choice = choice._replace(clip=min(document[CLIPS]))
        return choice
