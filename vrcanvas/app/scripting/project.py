"""A project, as a script sees it. Metres, seconds and radians, with Z up."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from vrcanvas.app import deliveries
from vrcanvas.app.baking import Baking
from vrcanvas.app.scripting import arguments, library
from vrcanvas.app.scripting.arguments import ByName
from vrcanvas.app.scripting.players import ScriptedCamera, ScriptedPerformer, placed
from vrcanvas.app.scripting.session import ScriptSession, warn
from vrcanvas.engine import delivery, labels, operations
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.shots import things
from vrcanvas.engine.shots.lanes import CAMERA, KEYS
from vrcanvas.engine.shots.operations import lanes, opening, shots
from vrcanvas.engine.shots.operations import things as thing_edits
from vrcanvas.engine.shots.records import RATES, current_shot, lanes_in
from vrcanvas.errors import UserError
from vrcanvas.motion.stance import Stance

SIDES = (16, 8192)  # pixels, of a picture


class ScriptedProject:
    """An open project. Each call is saved when it returns, and one that raises changes nothing."""

    def __init__(self, path: Path) -> None:
        self._session = ScriptSession(path)
        self._workspace, self._mixer = self._session.workspace, self._session.mixer

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<ScriptedProject {str(self._session.path)!r}>"

    def close(self) -> None:
        """Wait for the last edits to reach the disk, and let others open the file."""
        self._session.close()

    @property
    def shot(self) -> str:
        """The name of the shot that all else acts on. Set it to go to another."""
        return current_shot(self._workspace.document).name

    @shot.setter
    def shot(self, name: str) -> None:
        with self._session.edit():
            key = shots.named(self._workspace.document, str(name))
            opening.close_source(self._mixer)
            shots.go_to_shot(self._workspace.project, key)

    @property
    def fps(self) -> float:
        """The shot's frames a second. Setting it leaves everything at its time in seconds."""
        return current_shot(self._workspace.document).fps or Baking(self._session.state()).fps

    @fps.setter
    def fps(self, fps: float) -> None:
        with self._session.edit():
            shots.set_rate(self._workspace.project, _rate(fps))

    @property
    def performers(self) -> Mapping[str, ScriptedPerformer]:
        """By name, in the order that they were added."""
        names = labels.performer_names(self._session.engine.scene).items()
        return ByName("performer", {n: ScriptedPerformer(self._session, key) for key, n in names})

    @property
    def cameras(self) -> Mapping[str, ScriptedCamera]:
        """The shot's, by name. The first is live until there is a cut."""
        found = sorted(lanes_in(self._workspace.document).items())
        names = {lane.name: key for key, lane in found if lane.source == CAMERA}
        return ByName("camera", {n: ScriptedCamera(self._session, key) for n, key in names.items()})

    def add_performer(
        self,
        name: str,
        *,
        character: str | os.PathLike[str] | None = None,
        at: Iterable[float] = (0.0, 0.0),
        heading: float = 0.0,
    ) -> ScriptedPerformer:
        """They stand `at` a spot of the floor, turned anticlockwise by `heading` from facing −Y.

        `character` is a glTF, VRM, FBX or BVH file. With none, they take their first strip's body.
        """
        session, workspace = self._session, self._workspace
        x, y = arguments.several(at, "at", 2)
        mark = Stance(x, y, arguments.number(heading, "heading"))
        name = arguments.new_name(name, "performer", self.performers)
        with session.edit():
            if character is None:
                clip = library.add_mannequin(workspace)
            else:
                clip = library.add_character(workspace, character)
            key = operations.add_performer(session.engine.scene, SourceChoice(CLIP, clip), mark)
            session.settle()
            assert key
            if character is not None:
                operations.set_costume(workspace, key, clip)
            operations.set_name(session.engine.scene, key, name)
            # With a lane they stand at ease until they have a strip, and do not play that clip.
            lanes.add_lane(self._mixer, lanes.usual_lane(key, KEYS))
        return ScriptedPerformer(session, key)

    def add_camera(
        self,
        name: str,
        *,
        at: Iterable[float] = (0.0, -6.0, 1.5),
        towards: Iterable[float] = (0.0, 0.0, 1.0),
        focal: float = things.USUAL_FOCAL,
    ) -> ScriptedCamera:
        """It points `towards` a spot. `focal` is in millimetres, on film that is 36 mm wide."""
        name = arguments.new_name(name, "camera", self.cameras)
        place = placed(arguments.vector(at, "at"), arguments.vector(towards, "towards"))
        focal = arguments.number(focal, "focal", *things.FOCAL_LENGTHS)
        with self._session.edit():
            key = thing_edits.add_camera(self._mixer, place, focal, name)
        return ScriptedCamera(self._session, key)

    def export(
        self,
        path: str | os.PathLike[str],
        *,
        performer: ScriptedPerformer | str | None = None,
        fps: float | None = None,
        size: Iterable[int] = delivery.Options.size,
    ) -> None:
        """Write the shot, or one performer, as .glb, .fbx, .bvh, .vrma, .mp4 or a_####.png.

        `size` is a picture's. Whatever the format cannot hold is named in a `UserWarning`.
        """
        state, path, alone = self._session.state(), Path(path), None
        if path.suffix.lower() not in (known := (*delivery.EXTENSIONS, *delivery.FOOTAGE)):
            raise UserError(f"{path}: not a format that can be exported; use {', '.join(known)}")
        if not self.performers:
            raise UserError(f"{self._session.path}: nobody is in it; add a performer first")
        if performer is not None:
            name = performer.name if isinstance(performer, ScriptedPerformer) else performer
            names = labels.performer_names(self._session.engine.scene)
            name = arguments.one_of(name, "performer", names.values())
            alone = next(key for key in names if names[key] == name)
        width, height = map(round, arguments.several(size, "size", 2, *SIDES))
        usual = None if self._session.engine.tracks.rate else self._mixer.shot.fps
        rate = usual if fps is None else _rate(fps)
        options = delivery.Options(rate, size=(width, height))
        warn(path, deliveries.deliver(state, alone, path, options))


def _rate(fps: float) -> float:
    return delivery.exact_rate(arguments.number(fps, "fps", *RATES))
