"""The gait's adjustable values."""

from vrcanvas.controls.parameters import Parameter, Scope

GAIT = Parameter("/gait/gait", "Gait", Scope.EDIT, (0, 20, 0.1))
PACE = Parameter("/gait/speed", "Speed", Scope.EDIT, (0, 2, 0.02))
HEAVINESS = Parameter("/gait/weight", "Weight", Scope.EDIT, (-50, 50, 1))
AGE = Parameter("/gait/age", "Age", Scope.EDIT, (-50, 50, 1))
DANGER = Parameter("/gait/danger", "Danger", Scope.EDIT, (-50, 50, 1))
STEER = Parameter("/gait/steer", "Steer", Scope.PROJECT, (-1, 1, 0.05))
CYCLE_FRAMES = Parameter("/gait/frames", "Frames a cycle", Scope.EDIT, (0, 240, 1))
CYCLE_RATE = Parameter(
    "/gait/fps", "Frames a second", Scope.EDIT, choices=("24", "25", "30", "60", "120")
)
BY_SPEED = Parameter("/gait/by-speed", "By speed", Scope.EDIT)
GALLOP = Parameter("/gait/gallop", "Gallop", Scope.EDIT, choices=("auto", "transverse", "rotary"))
LEAD = Parameter("/gait/lead", "Leading leg", Scope.EDIT, choices=("auto", "left", "right"))
VARIETY = Parameter("/gait/variety", "Variety of a herd", Scope.EDIT, (0, 1, 0.05))
DESIGN = (GAIT, PACE, HEAVINESS, AGE, DANGER, CYCLE_FRAMES, CYCLE_RATE, BY_SPEED, GALLOP, LEAD)
TREADMILL = Parameter("/gait/treadmill", "Treadmill", Scope.PROJECT)
GAIT_VIEW = Parameter("/gait/view", "View", Scope.PROJECT, choices=("skin", "rig", "lights"))
JOINT_SIZE = Parameter("/gait/joint-size", "Joint size", Scope.PROJECT, (0.2, 3, 0.1), "×")
BONE_SIZE = Parameter("/gait/bone-size", "Bone size", Scope.PROJECT, (0.2, 3, 0.1), "×")
PICTURE_HEIGHT = Parameter("/gait/picture-height", "Height", Scope.EDIT, (0.3, 5, 0.02), "m")
PICTURE_ALONG = Parameter("/gait/picture-along", "Along", Scope.EDIT, (-2, 2, 0.02), "m")
PICTURE_UP = Parameter("/gait/picture-up", "Up", Scope.EDIT, (-1.5, 1.5, 0.02), "m")
PICTURE_MIRROR = Parameter("/gait/picture-mirror", "Mirror", Scope.EDIT)
PICTURE = (PICTURE_HEIGHT, PICTURE_ALONG, PICTURE_UP)

PUBLIC = (*DESIGN, STEER, VARIETY)  # they answer over OSC
PRIVATE = (TREADMILL, GAIT_VIEW, JOINT_SIZE, BONE_SIZE, *PICTURE, PICTURE_MIRROR)
