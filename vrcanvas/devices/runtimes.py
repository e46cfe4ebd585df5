"""Reach a VR runtime. Neither OpenVR nor OpenXR is imported until it is wanted."""

import importlib

from vrcanvas.devices.headset import BACKENDS, Headset, HeadsetError, TrackerSystem
from vrcanvas.errors import reason


def connect(choice: str) -> Headset:
    """Reach a runtime and its headset, or say for each backend why not."""
    problems = []
    for backend in BACKENDS if choice == "auto" else [choice]:
        try:
            module = importlib.import_module(f"vrcanvas.devices.{backend}_headset")
        except Exception as error:  # the bindings raise all sorts where their library cannot load
            problems.append(f"{BACKENDS[backend]}: it does not load here ({reason(error)})")
            continue
        try:
            return module.connect()
        except HeadsetError as error:
            problems.append(str(error))
    raise HeadsetError(". ".join(problems))


def connect_trackers() -> TrackerSystem:
    """SteamVR's trackers and controllers, with no headset. Raises HeadsetError."""
    try:
        from vrcanvas.devices import openvr_trackers
    except Exception as error:  # as in `connect`
        raise HeadsetError(f"OpenVR: it does not load here ({reason(error)})") from None
    return openvr_trackers.connect()
