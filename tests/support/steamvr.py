"""A stand-in for SteamVR behind the real loader and bindings. It obeys our own manifest."""

import ctypes
import json
import subprocess
import traceback
from pathlib import Path

import numpy as np
import openvr
from OpenGL import GL
from scipy.spatial.transform import Rotation

from tests.support import eyes
from vrcanvas.controls.space import Placement

SIZE = (640, 600)
# Where each intent is on each kind of controller: the source, and its component.
PHYSICAL = {
    "knuckles": {
        "squeeze": "grip/grab",
        "primary": "a/click",
        "secondary": "b/click",
        "stick": "thumbstick/position",
    },
    "oculus_touch": {
        "squeeze": "grip/click",
        "primary": "x|a/click",
        "secondary": "y|b/click",
        "stick": "joystick/position",
    },
    "vive_cosmos_controller": {
        "squeeze": "grip/click",
        "primary": "x|a/click",
        "secondary": "y|b/click",
        "stick": "joystick/position",
    },
    "vive_controller": {
        "squeeze": "grip/click",
        "primary": "application_menu/click",
        "stick": "trackpad/position",
    },
    "holographic_controller": {
        "squeeze": "grip/click",
        "primary": "trackpad/click",
        "secondary": "application_menu/click",
        "stick": "joystick/position",
    },
}


def build(folder):
    library = folder / "bin" / "linux64" / "vrclient.so"
    library.parent.mkdir(parents=True)
    source = Path(__file__).with_name("vrclient.c")
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", library, source], check=True)
    return ctypes.CDLL(str(library))


def _fill(matrix, placement):
    position, rotation = eyes.to_y_up(placement)
    rows = np.column_stack([Rotation.from_quat(rotation).as_matrix(), position])
    np.frombuffer(matrix, np.float32)[:] = rows.ravel()


def _pose(pose, placement):
    pose.bDeviceIsConnected, pose.bPoseIsValid = True, placement is not None
    pose.eTrackingResult = openvr.TrackingResult_Running_OK
    if placement:
        _fill(pose.mDeviceToAbsoluteTracking, placement)


class SteamVr:
    def __init__(self, library):
        self.controller, self.has_openxr_poses = "knuckles", True
        self.head, self.inputs = Placement((0, 0, 1.6)), {}
        self.compositor_error = self.submit_error = 0
        self.dashboard = self.capture = self.quit_acknowledged = False
        self.events, self.buzzes, self.failures, self.submitted, self.images = [], [], [], [], {}
        self._library, self._handles, self._bindings, self._kept = library, [None], None, []
        self._active = False
        self.set_present(True)
        ctypes.c_int.in_dll(library, "cleanups").value = 0
        for matrix, sign in zip(
            (openvr.HmdMatrix34_t * 2).in_dll(library, "eye_to_head"), (-1, 1), strict=True
        ):
            _fill(matrix, Placement((sign * eyes.HALF_IPD, 0, 0)))
        names = ("IVRSystem", "IVRCompositor", "IVRInput")
        tables = {
            f"FnTable:{getattr(openvr, f'{n}_Version')}".encode(): self._table(n) for n in names
        }
        find = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)(
            lambda name: ctypes.addressof(tables[name]) if name in tables else None
        )
        self._kept.append(find)
        ctypes.c_void_p.in_dll(library, "find_interface").value = ctypes.cast(
            find, ctypes.c_void_p
        ).value

    def set_present(self, present):
        ctypes.c_bool.in_dll(self._library, "has_headset").value = present

    @property
    def cleanups(self):
        return ctypes.c_int.in_dll(self._library, "cleanups").value

    def _table(self, interface):
        table = getattr(openvr, f"{interface}_FnTable")()
        for name, kind in table._fields_:
            if name == "getEyeToHeadTransform":
                table.getEyeToHeadTransform = ctypes.cast(self._library.get_eye_to_head, kind)
            elif hasattr(self, name):
                self._kept.append(kind(self._guarded(getattr(self, name))))
                setattr(table, name, self._kept[-1])
        return table

    def _guarded(self, method):
        def call(*arguments):
            try:
                return method(*arguments) or 0
            except Exception:  # ctypes would swallow it
                self.failures.append(traceback.format_exc())
                return 0

        return call

    def hold(self, controls):
        """Put the headset and the controllers where scripted hands want them."""
        self.head, self.inputs = controls.head, {}
        for index, side in enumerate(("left", "right")):
            hand, path = controls.hand(side), f"/user/hand/{side}"
            poses = ("openxr_aim", "openxr_grip") if self.has_openxr_poses else ("tip", "handgrip")
            for name, place in zip(poses, (hand.aim, hand.grip), strict=True):
                self.inputs[f"{path}/pose/{name}"] = place if hand.tracked else None
            self.inputs[f"{path}/input/trigger/pull"] = (hand.trigger, 0)
            for intent, where in PHYSICAL[self.controller].items():
                source, component = where.split("/")
                self.inputs[f"{path}/input/{source.split('|')[-index]}/{component}"] = getattr(
                    hand, intent
                )
            self.inputs.setdefault(f"{path}/input/trackpad/click", any(hand.stick))

    def _handle(self, name, out):
        self._handles.append(name.decode())
        out[0] = len(self._handles) - 1

    def _bound(self, action, source, kinds):
        """Whether an action is active on a hand, and its value."""
        name = self._handles[action]
        assert self._types[name] in kinds, f"{name} is not one of {kinds}"
        paths = [
            p
            for p, output in self._bindings
            if output == name and p.startswith(self._handles[source])
        ]
        active = self._active and not self.dashboard and any(path in self.inputs for path in paths)
        return active, self.inputs[paths[0]] if active else None

    # What follows is called by the bindings, under OpenVR's names.
    getActionHandle = getActionSetHandle = getInputSourceHandle = _handle

    def getRuntimeVersion(self):
        return ctypes.cast(b"0.0-test", ctypes.c_void_p).value

    def getRecommendedRenderTargetSize(self, width, height):
        width[0], height[0] = SIZE

    def getProjectionRaw(self, eye, left, right, top, bottom):
        left[0], right[0], bottom[0], top[0] = np.tan(eyes.FOVS[eye])

    def setTrackingSpace(self, origin):
        assert origin == openvr.TrackingUniverseStanding

    def pollNextEvent(self, event, size):
        assert self._bindings, "the manifest must be set before the first poll"
        if self.events:
            event[0].eventType = self.events.pop(0)
            return 1
        return 0

    def acknowledgeQuit_Exiting(self):
        self.quit_acknowledged = True

    def setActionManifestPath(self, path):
        path = Path(path.decode())
        assert path.is_absolute()
        manifest = json.loads(path.read_text())
        self._types = {action["name"]: action["type"] for action in manifest["actions"]}
        (url,) = (
            b["binding_url"]
            for b in manifest["default_bindings"]
            if b["controller_type"] == self.controller
        )
        binding = json.loads((path.parent / url).read_text())
        assert binding["controller_type"] == self.controller
        self._set = manifest["action_sets"][0]["name"]
        bound = binding["bindings"][self._set]
        self._bindings = [
            (entry["path"], entry["output"]) for entry in bound["poses"] + bound["haptics"]
        ]
        for source in bound["sources"]:
            self._bindings += [
                (f"{source['path']}/{k}", v["output"]) for k, v in source["inputs"].items()
            ]
        assert {output for _, output in self._bindings} <= self._types.keys()

    def updateActionState(self, sets, size, count):
        self._active = self._handles[sets[0].ulActionSet] == self._set

    def getAnalogActionData(self, action, data, size, source):
        data[0].bActive, value = self._bound(action, source, ("vector1", "vector2"))
        data[0].x, data[0].y = value or (0, 0)

    def getDigitalActionData(self, action, data, size, source):
        data[0].bActive, value = self._bound(action, source, ("boolean",))
        data[0].bState = bool(value)

    def getPoseActionDataForNextFrame(self, action, origin, data, size, source):
        data[0].bActive, placement = self._bound(action, source, ("pose",))
        _pose(data[0].pose, placement)

    def triggerHapticVibrationAction(self, action, start, seconds, frequency, strength, source):
        assert (f"{self._handles[source]}/output/haptic", self._handles[action]) in self._bindings
        assert seconds > 0 and 0 < strength <= 1
        self.buzzes.append(self._handles[source])

    def waitGetPoses(self, poses, count, game_poses, game_count):
        self.submitted = []
        _pose(poses[0], self.head)
        return self.compositor_error

    def submit(self, eye, texture, bounds, flags):
        assert eye not in self.submitted, "each eye is submitted once a frame"
        assert texture[0].eType == openvr.TextureType_OpenGL
        self.submitted.append(eye)
        GL.glBindTexture(GL.GL_TEXTURE_2D, texture[0].handle)  # as SteamVR does, and leaves
        if self.capture:
            data = GL.glGetTexImage(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
            self.images[eye] = np.frombuffer(data, np.uint8).reshape(SIZE[1], SIZE[0], 4)[
                ::-1, :, :3
            ]
        return self.submit_error
