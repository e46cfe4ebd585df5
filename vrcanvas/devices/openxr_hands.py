"""OpenXR's actions: controllers in, haptics out."""

import contextlib
import ctypes
import tomllib
from typing import Any

import xr

from vrcanvas import files
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES, Buzz, Hand
from vrcanvas.devices.headset import from_y_up, squeeze_of, stick_or_pad

_TYPE = xr.ActionType
INTENTS = {
    "aim": _TYPE.POSE_INPUT,
    "grip": _TYPE.POSE_INPUT,
    "trigger": _TYPE.FLOAT_INPUT,
    "squeeze": _TYPE.FLOAT_INPUT,
    "force": _TYPE.FLOAT_INPUT,
    "primary": _TYPE.BOOLEAN_INPUT,
    "secondary": _TYPE.BOOLEAN_INPUT,
    "stick": _TYPE.VECTOR2F_INPUT,
    "pad": _TYPE.VECTOR2F_INPUT,
    "pad_click": _TYPE.BOOLEAN_INPUT,
    "haptic": _TYPE.VIBRATION_OUTPUT,
}
_VALID = xr.SPACE_LOCATION_POSITION_VALID_BIT | xr.SPACE_LOCATION_ORIENTATION_VALID_BIT


def placement(pose: Any) -> Placement | None:
    at, turn = pose.position, pose.orientation
    return from_y_up((at.x, at.y, at.z), (turn.x, turn.y, turn.z, turn.w))


def locate(space: Any, room: Any, time: Any) -> Placement | None:
    location = xr.locate_space(space, room, time)
    return placement(location.pose) if location.location_flags & _VALID == _VALID else None


class Hands:
    """Reads both controllers through OpenXR, and makes them vibrate."""

    def __init__(self, instance: Any, session: Any) -> None:
        self._session = session
        self._paths = {side: xr.string_to_path(instance, f"/user/hand/{side}") for side in SIDES}
        action_set = xr.create_action_set(instance, xr.ActionSetCreateInfo("studio", "Studio"))
        self._actions = {
            name: xr.create_action(
                action_set,
                xr.ActionCreateInfo(
                    action_name=name,
                    action_type=kind,
                    subaction_paths=list(self._paths.values()),
                    localized_action_name=name.replace("_", " ").title(),
                ),
            )
            for name, kind in INTENTS.items()
        }
        self.refused = self._suggest_bindings(instance)
        xr.attach_session_action_sets(
            session, xr.SessionActionSetsAttachInfo(action_sets=[action_set])
        )
        self._sync = xr.ActionsSyncInfo(active_action_sets=[xr.ActiveActionSet(action_set)])
        self._queries, self._spaces = {}, {}
        for side, path in self._paths.items():
            for name, action in self._actions.items():
                self._queries[side, name] = xr.ActionStateGetInfo(action, path)
                if INTENTS[name] == _TYPE.POSE_INPUT:
                    info = xr.ActionSpaceCreateInfo(action, path)
                    self._spaces[side, name] = xr.create_action_space(session, info)

    def _suggest_bindings(self, instance: Any) -> list[str]:
        """Returns the profiles that the runtime would not take; the others still work."""
        table = tomllib.loads((files.DATA / "input" / "openxr.toml").read_text(encoding="utf-8"))
        refused = []
        for profile, intents in table["profiles"].items():
            bindings = [
                xr.ActionSuggestedBinding(
                    self._actions[name],
                    xr.string_to_path(
                        instance,
                        f"/user/hand/{side}/{path if isinstance(path, str) else path[index]}",
                    ),
                )
                for name, path in (table["every"] | intents).items()
                for index, side in enumerate(SIDES)
            ]
            suggestion = xr.InteractionProfileSuggestedBinding(
                interaction_profile=xr.string_to_path(instance, profile),
                suggested_bindings=bindings,
            )
            try:
                xr.suggest_interaction_profile_bindings(instance, suggestion)
            except xr.PathUnsupportedError:
                refused.append(profile)
        return refused

    def read(self, room: Any, time: Any) -> tuple[Hand, Hand]:
        try:
            xr.sync_actions(self._session, self._sync)
        except xr.SessionNotFocused:
            return Hand(), Hand()
        return self._hand("left", room, time), self._hand("right", room, time)

    def _hand(self, side: str, room: Any, time: Any) -> Hand:
        def state(getter: Any, name: str) -> Any:  # an inactive action reads as zero
            return getter(self._session, self._queries[side, name]).current_state

        def axes(name: str) -> tuple[float, float]:
            value = state(xr.get_action_state_vector2f, name)
            return value.x, value.y

        aim, grip = (locate(self._spaces[side, name], room, time) for name in ("aim", "grip"))
        clicked = bool(state(xr.get_action_state_boolean, "pad_click"))
        return Hand(
            aim is not None and grip is not None,
            aim or Placement(),
            grip or Placement(),
            state(xr.get_action_state_float, "trigger"),
            squeeze_of(
                state(xr.get_action_state_float, "squeeze"),
                state(xr.get_action_state_float, "force"),
            ),
            bool(state(xr.get_action_state_boolean, "primary")),
            bool(state(xr.get_action_state_boolean, "secondary")),
            stick_or_pad(axes("stick"), axes("pad") if clicked else (0.0, 0.0), clicked),
        )

    def buzz(self, buzz: Buzz) -> None:
        info = xr.HapticActionInfo(self._actions["haptic"], self._paths[buzz.side])
        pulse = xr.HapticVibration(int(buzz.seconds * 1e9), xr.FREQUENCY_UNSPECIFIED, buzz.strength)
        header = ctypes.cast(ctypes.byref(pulse), ctypes.POINTER(xr.HapticBaseHeader)).contents
        with contextlib.suppress(xr.SessionNotFocused):
            xr.apply_haptic_feedback(self._session, info, header)
