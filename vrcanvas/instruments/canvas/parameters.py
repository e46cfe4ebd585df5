"""The canvas's adjustable values."""

from vrcanvas.controls.parameters import Parameter, Scope

FALLOFF = Parameter("/canvas/falloff", "Falloff", Scope.PROJECT, (0.05, 3, 0.05), "s")
SPACE_RADIAL = Parameter("/space/radial-basis", "Radial basis", Scope.EDIT)
SPACE_POWER = Parameter("/space/power", "Pose blend power", Scope.EDIT, (1, 8, 0.25))

PUBLIC = (SPACE_RADIAL, SPACE_POWER)  # they answer over OSC
PRIVATE = (FALLOFF,)
