"""The user's library of samples and shapes, kept in their data folder and shared as a file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.gait import blend, jobs, library
from vrcanvas.instruments.gait.library import Library
from vrcanvas.instruments.gait.parameters import CYCLE_RATE
from vrcanvas.instruments.gait.sample import Sample
from vrcanvas.instruments.gait.shape import Shape
from vrcanvas.jobs import Lane
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip


class Shelf:
    """Loads, edits and saves the user's library of gait samples and animal shapes."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.library = Library()
        self.table: Array | None = None  # None until the library has been read
        self._asked = self._sound = False

    def open(self) -> None:
        def read(table: dict[str, Any]) -> None:
            self._sound = True
            self._use(library.from_table(table))

        if not self._asked:
            self._asked = True
            self._workspace.start(
                library.read_own,
                then=read,
                otherwise=lambda: self._use(Library()),
                observes=True,
                lane=Lane.QUICK,
            )

    def _use(self, contents: Library) -> None:
        self.library, self.table = contents, blend.table(contents.twelve())

    def change(self, contents: Library) -> None:
        self._use(contents)
        if self._sound:
            self._workspace.start(library.write, contents, writes=True, lane=Lane.QUICK)
        else:  # writing would lose whatever can still be mended in it
            self._workspace.tell(
                "This is not saved, because your saved gaits could not be read.", True
            )

    def _added(self, samples: list[Sample]) -> None:
        self.change(self.library.joined(Library(tuple(samples))))
        first, others = samples[0], len(samples) - 1
        more = f", and {others} more of its animations that have a cycle" if others else ""
        self._workspace.tell(f"Added {first.name}: {first.origin}{more}.")

    def add_clip(self, clip: Clip) -> None:
        self._workspace.start(
            jobs.of_clip, clip, then=self._added, label=f"Fitting a gait to {clip.name}"
        )

    def add_file(self, path: Path) -> None:
        def joined(table: dict[str, Any]) -> None:
            self.change(self.library.joined(library.from_table(table)))
            self._workspace.tell(f"{path.name} is now part of your saved gaits.")

        if path.suffix.lower() == library.EXTENSION:
            self._workspace.start(library.read, path, then=joined, observes=True, lane=Lane.QUICK)
        else:
            self._workspace.start(
                jobs.of_file,
                path,
                float(self._workspace.value(CYCLE_RATE)),
                then=self._added,
                label=f"Fitting a gait to {path.name}",
            )

    def share(self, path: Path) -> None:
        told = f"Your samples, choices and shapes are in {path}"
        self._workspace.start(
            library.write,
            self.library,
            path,
            then=lambda _: self._workspace.tell(told),
            writes=True,
            lane=Lane.QUICK,
        )

    def toggle(self, extreme: str, name: str) -> None:
        """A first choice takes the built-in one's place, and more are merged with it."""
        names = self.library.picked(extreme)
        if names == [extreme]:
            names = [name]
        elif name in names:
            names = [n for n in names if n != name]
        else:
            names = [*names, name]
        self.change(
            self.library._replace(
                picks=tuple((dict(self.library.picks) | {extreme: tuple(names)}).items())
            )
        )

    def delete_sample(self, name: str) -> None:
        self.change(
            self.library._replace(samples=tuple(s for s in self.library.samples if s.name != name))
        )

    def save_shape(self, shape: Shape, name: str) -> Shape:
        others = tuple(other for other in self.library.shapes if other.name != name)
        self.change(self.library._replace(shapes=(*others, named := replace(shape, name=name))))
        return named

    def delete_shape(self, name: str) -> None:
        self.change(
            self.library._replace(shapes=tuple(s for s in self.library.shapes if s.name != name))
        )
