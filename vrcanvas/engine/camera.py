"""The audience's camera, in the stage's coordinates."""

import math

from vrcanvas.controls import space
from vrcanvas.controls.parameters import CAMERA, SHOT
from vrcanvas.controls.space import Placement
from vrcanvas.engine.frame import CENTRE_STAGE, Camera, FloorSpot
from vrcanvas.engine.screen import Framing
from vrcanvas.engine.shots import things
from vrcanvas.engine.shots.director import Director
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.workspace import Workspace

FOLLOWING, STEADYING = 0.25, 0.08  # half-lives, in seconds
PERFORMED_VIEW = math.degrees(2 * math.atan(0.25))  # from the picture's bottom to its top
_ADDRESSES = frozenset(parameter.address for parameter in (CAMERA, *SHOT))


class Cameras:
    """Works out where the camera is, whether it is fixed, following, hand-held or performed."""

    def __init__(self, workspace: Workspace, stage: Stage, director: Director) -> None:
        self._workspace, self._stage, self._director = workspace, stage, director
        self.of_the_shot: dict[int, Camera] = {}
        self.spot: FloorSpot = CENTRE_STAGE  # on the floor, under the lead
        self.held: Placement | None = None  # where the hand that may hold it is
        self.is_staged = False  # there are cues or screens, so it stays as it is set
        self._hand = Framing().placement()
        self._spots: list[complex] = []
        self._placed: tuple[object, Placement] = (None, self._hand)
        usual = (workspace.usual(CAMERA), Framing(*map(workspace.usual, SHOT)))  # type: ignore[arg-type]
        self._is_in_settings = usual != ("fixed", Framing())

    @property
    def is_automatic(self) -> bool:
        """Until someone sets it, the camera follows the lead."""
        workspace = self._workspace
        if self._stage.in_show or self.is_staged or self._is_in_settings:
            return False
        set_values = (workspace.document.parameters, workspace.overrides, workspace.live)
        return all(values.keys().isdisjoint(_ADDRESSES) for values in set_values)

    @property
    def follows(self) -> bool:
        return self.is_automatic or self._workspace.value(CAMERA) == "following"

    def cut(self) -> None:
        """The performer who is followed has been put somewhere else."""
        self._spots = []

    def step(self, seconds: float) -> Camera:
        """After the stage has been posed. Returns the live one."""
        self._follow(seconds)
        director, performed = self._director, self._director.performed_camera
        if held := performed or self.held:
            share = 1 - 0.5 ** (seconds / STEADYING)
            self._hand = space.towards(self._hand, held, share, share)
        self.of_the_shot = {key: self._of_the_shot(key) for key in director.cameras}
        if director.live_camera is not None:
            return self.of_the_shot[director.live_camera]
        if performed and not self._stage.in_show:  # in a show, the cues say when it is used
            return Camera(performed, PERFORMED_VIEW, self.spot, False, self.spot, self._hand)
        value, is_automatic = self._workspace.value, self.is_automatic
        mode, framing = value(CAMERA), Framing(*map(value, SHOT))
        spot = self.spot if is_automatic or mode == "following" else CENTRE_STAGE
        if (framing, spot) != self._placed[0]:
            self._placed = ((framing, spot), framing.placement(spot))
        placement = self._hand if mode == "hand" else self._placed[1]
        return Camera(placement, framing.view, spot, is_automatic, self.spot, self._hand)

    def _of_the_shot(self, key: int) -> Camera:
        place, focal = self._director.cameras[key]
        view, held = things.view_of(focal), self._workspace.overrides
        nudged = {
            field: float(held[address])
            for field, parameter in zip(Framing._fields, SHOT, strict=True)
            if (address := things.address_on(key, parameter)) in held
        }
        view = nudged.pop("view", view)
        if nudged:
            place = Framing.of(place, view)._replace(**nudged).placement()
        return Camera(place, view, self.spot, False, self.spot, self._hand, key)

    def _follow(self, seconds: float) -> None:
        stage = self._stage
        is_seen = stage.lead not in stage.offstage and stage.lead not in stage.absent
        if stage.lead is None or stage.lead not in stage.shown or not is_seen:
            return
        here = complex(*stage.place_of(stage.lead)[:2])
        share, (near, far) = 1 - 0.5 ** (seconds / FOLLOWING), self._spots or (here, here)
        near += share * (here - near)
        far += share * (near - far)
        # Twice smoothed and carried on, it does not lag behind a steady walk or a gallop.
        self._spots, ahead = [near, far], 2 * near - far
        self.spot = (ahead.real, ahead.imag)
