"""The library's lines: its clips searched, sorted and grouped. No clip is decoded for them."""

import re
from collections import Counter
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from vrcanvas.document.document import Document
from vrcanvas.document.history import Project
from vrcanvas.editor import search
from vrcanvas.editor.records import LIBRARY_ORDER, ONLY, LibraryView
from vrcanvas.engine.act import Act
from vrcanvas.engine.records import CLIPS
from vrcanvas.motion import titles

NO_FILE = "No file"  # the group of clips that are built in, or were made from those
_NUMBER = re.compile(r"\d+")


class ListedClip(NamedTuple):
    """All that the library says of one clip."""

    key: int
    act: Act
    name: str
    title: str  # its name without its armature
    character: str
    file: str
    seconds: float
    words: str  # that a search looks in
    alphabetical: str  # by which "walk 2" comes before "walk 10"


class ClipGroup(NamedTuple):
    """The line over one character's clips, or one file's."""

    title: str
    size: int
    is_open: bool


LibraryLine = ListedClip | ClipGroup


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(9)


def _alphabetical(text: str) -> str:
    return _NUMBER.sub(_padded, search.folded(text))


def view_of(document: Document) -> LibraryView:
    return LibraryView(**document.state.get("library", {}))


class LibraryListing:
    """Keeps the lines, and works out again only what an edit or a search has changed."""

    def __init__(self, project: Project) -> None:
        self._project, self._document = project, project.document
        self.lines: list[LibraryLine] = []
        self.matches = 0  # clips that the search has found, folded away or not
        self.ordered: list[ListedClip] = []  # every clip, as they are sorted
        self._clips: dict[int, ListedClip] = {}
        self._characters: dict[str | None, str] = {}  # by their models' keys
        self._titles: Counter[tuple[str, str]] = Counter()
        self._groups: dict[str, list[ListedClip]] = {}
        self._view = LibraryView()
        self._revision = -1
        self._grouped_from: object = None
        self._listed_from: object = None

    def update(self, words: str, view: LibraryView) -> None:
        revisions, self._view = self._project.revisions, view
        if revisions[CLIPS.name] != self._revision:
            self._read_clips()
        grouping = (self._revision, revisions[LIBRARY_ORDER.name], view.sort, view.group)
        if grouping != self._grouped_from:
            self._grouped_from = grouping
            self._sort()
            self._group()
        if (listing := (grouping, words, view.folded)) != self._listed_from:
            self._listed_from = listing
            self._list(search.folded(words).split())

    def clip(self, key: int | None) -> ListedClip | None:
        return self._clips.get(key or 0)

    def group_of(self, clip: ListedClip) -> str:
        return {"character": clip.character, "file": clip.file}.get(self._view.group, "")

    def has_namesake(self, clip: ListedClip) -> bool:
        """Whether another of its character's clips has its title."""
        return self._titles[clip.character, clip.title] > 1

    def _read_clips(self) -> None:
        acts = self._document[CLIPS]
        changed = self._project.changed_since(CLIPS.name, self._revision)
        self._revision = self._project.revisions[CLIPS.name]
        for key in sorted(acts.keys() | self._clips.keys() if changed is None else changed):
            if old := self._clips.pop(key, None):
                self._titles[old.character, old.title] -= 1
            if key in acts:
                self._clips[key] = new = self._listed(key, acts[key])
                self._titles[new.character, new.title] += 1

    def _listed(self, key: int, act: Act) -> ListedClip:
        name, file, model, seconds = act.summary
        # One character may come in many files, and is named after the first.
        character = self._characters.setdefault(model, titles.character(file, model is not None))
        title = titles.short(name)
        words = f"{search.folded(name)} {search.folded(character)} {search.folded(file)}"
        about = (title, character, file or NO_FILE, seconds, words, _alphabetical(title))
        return ListedClip(key, act, name, *about)

    def _sort(self) -> None:
        """Clips that the user has not put in order follow, in the order that they came."""
        clips, sort = self._clips, self._view.sort
        own = self._document[LIBRARY_ORDER].get(ONLY)
        keys = sorted(clips, reverse=sort == "newest")
        if own and sort == "own":
            keys = [key for key in dict.fromkeys((*own.clips, *keys)) if key in clips]
        self.ordered = [clips[key] for key in keys]
        if field := {"name": "alphabetical", "length": "seconds"}.get(sort):
            self.ordered.sort(key=attrgetter(field))

    def _group(self) -> None:
        view = self._view
        if view.group == "none":
            self._groups = {"": self.ordered}
            return
        title_of = attrgetter(view.group)
        # Moving a clip never moves its group.
        by_age = (self._clips[key] for key in sorted(self._clips, reverse=view.sort == "newest"))
        order: Iterable[str] = dict.fromkeys(map(title_of, by_age))
        order = sorted(order, key=_alphabetical) if view.sort == "name" else order
        self._groups = {title: [] for title in order}
        for clip in self.ordered:
            self._groups[title_of(clip)].append(clip)

    def _list(self, words: list[str]) -> None:
        """A search looks into folded groups too."""
        folded = set() if words else set(self._view.folded)
        self.lines, self.matches = [], 0
        for title, clips in self._groups.items():
            for word in words:
                clips = [clip for clip in clips if word in clip.words]
            self.matches += len(clips)
            if clips and title:
                self.lines.append(ClipGroup(title, len(clips), title not in folded))
            if title not in folded:
                self.lines += clips
