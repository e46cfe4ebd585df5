"""The guide's adjustable values."""

from vrcanvas.controls.parameters import Parameter, Scope

AUTHORING = Parameter("/guide/author", "Author", Scope.PROJECT)
PREVIEW = Parameter("/guide/preview", "Preview", Scope.PROJECT)
ANGLE_WEIGHT = Parameter("/guide/angle-weight", "Weight of angle", Scope.PROJECT, (0, 2, 0.05))
LENGTH_WEIGHT = Parameter("/guide/length-weight", "Weight of length", Scope.PROJECT, (0, 2, 0.05))
LOOK_AHEAD = Parameter("/guide/look-ahead", "Look ahead", Scope.PROJECT, (1, 4, 1), "actions")
FROM_CANVAS = Parameter("/guide/canvas", "Use canvas", Scope.EDIT)
GUIDING = (AUTHORING, PREVIEW, ANGLE_WEIGHT, LENGTH_WEIGHT, LOOK_AHEAD)

PUBLIC = GUIDING  # they answer over OSC
PRIVATE = (FROM_CANVAS,)
