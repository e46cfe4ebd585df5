"""A stand-in for SteamVR behind the real loader and bindings. It obeys our own manifest.

As SteamVR may, it leaves OpenGL errors pending, and copies only what the scissor box lets through.
"""

import ctypes
import json
import subprocess
import traceback
from pathlib import Path

import numpy as np
import openvr
from OpenGL import GL
from scipy.spatial.transform import Rotation

from tests.support import eyes, gl_errors
from vrcanvas.controls.space import Placement

SIZE = (640, 600)
# Where each intent is on each kind of controller: the source, and its component.
PHYSICAL = {
    "knuckles": {
        "squeeze": "grip/force",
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
        self.trackers = {}  # by serial number: a placement or None, and its trigger
        self.skeletons = {}  # by side: its root, and 25 points in that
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
        self.present = present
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
                # A callback would be given a copy of a `char *` that it is meant to fill.
                types = [
                    ctypes.c_void_p
                    if name.startswith("getString") and argument_type is ctypes.c_char_p
                    else argument_type
                    for argument_type in kind._argtypes_
                ]
                made = ctypes.CFUNCTYPE(kind._restype_, *types)(self._guarded(getattr(self, name)))
                self._kept.append(made)
                setattr(table, name, ctypes.cast(made, kind))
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
        assert self._bindings or not self.present, "the manifest is set before the first poll"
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
            (entry["path"], entry["output"])
            for entry in bound["poses"] + bound["haptics"] + bound.get("skeleton", [])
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
        data[0].x, data[0].y = (value, 0) if isinstance(value, float) else value or (0, 0)

    def getDigitalActionData(self, action, data, size, source):
        data[0].bActive, value = self._bound(action, source, ("boolean",))
        data[0].bState = bool(value)

    def getPoseActionDataForNextFrame(self, action, origin, data, size, source):
        if self._types[self._handles[action]] == "skeleton":
            return _pose(data[0].pose, self._skeleton(action)[0])
        data[0].bActive, placement = self._bound(action, source, ("pose",))
        return _pose(data[0].pose, placement)

    def _skeleton(self, action):
        paths = [path for path, output in self._bindings if output == self._handles[action]]
        return self.skeletons.get(paths[0].rsplit("/", 1)[1]) if paths else None

    def getSkeletalActionData(self, action, data, size):
        data[0].bActive = self._skeleton(action) is not None

    def getSkeletalBoneData(self, action, space, reach, bones, count):
        assert (space, count) == (openvr.VRSkeletalTransformSpace_Model, 31)
        for bone, (x, y, z) in enumerate(self._skeleton(action)[1].tolist(), start=1):
            bones[bone].position.v[:] = (x, z, -y, 1)

    def getTrackedDeviceClass(self, index):
        return openvr.TrackedDeviceClass_GenericTracker * (3 <= index < 3 + len(self.trackers))

    def getStringTrackedDeviceProperty(self, index, which, value, size, error):
        is_serial = which == openvr.Prop_SerialNumber_String
        text = (list(self.trackers)[index - 3] if is_serial else "vive_tracker").encode() + b"\0"
        if size:
            ctypes.memmove(value, text, len(text))
        return len(text)

    def getControllerState(self, index, state, size):
        state[0].rAxis[1].x = list(self.trackers.values())[index - 3][1]
        return 1

    def getDeviceToAbsoluteTrackingPose(self, origin, seconds, poses, count):
        for index, (placement, _) in enumerate(self.trackers.values(), start=3):
            _pose(poses[index], placement)

    def triggerHapticVibrationAction(self, action, start, seconds, frequency, strength, source):
        assert (f"{self._handles[source]}/output/haptic", self._handles[action]) in self._bindings
        assert seconds > 0 and 0 < strength <= 1
        gl_errors.leave_one()
        self.buzzes.append(self._handles[source])

    def waitGetPoses(self, poses, count, game_poses, game_count):
        self.submitted = []
        gl_errors.leave_one()
        _pose(poses[0], self.head)
        self.getDeviceToAbsoluteTrackingPose(None, 0, poses, count)
        return self.compositor_error

    def submit(self, eye, texture, bounds, flags):
        assert eye not in self.submitted, "each eye is submitted once a frame"
        assert texture[0].eType == openvr.TextureType_OpenGL
        self.submitted.append(eye)
        GL.glGetError()  # or PyOpenGL would raise our own last error here
        GL.glBindTexture(GL.GL_TEXTURE_2D, texture[0].handle)  # as SteamVR does, and leaves
        if self.capture:
            self.images[eye] = self._copy_of_bound_texture()[::-1, :, :3]
        gl_errors.leave_one()
        return self.submit_error

    @staticmethod
    def _copy_of_bound_texture():
        data = GL.glGetTexImage(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
        image = np.frombuffer(data, np.uint8).reshape(SIZE[1], SIZE[0], 4)
        if not GL.glIsEnabled(GL.GL_SCISSOR_TEST):
            return image
        x, y, width, height = GL.glGetIntegerv(GL.GL_SCISSOR_BOX)
        cropped, box = np.zeros_like(image), np.s_[y : y + height, x : x + width]
        cropped[box] = image[box]
        return cropped
