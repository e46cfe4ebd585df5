"""The sketch's adjustable values."""

from vrcanvas.controls.parameters import Parameter, Scope

SLOT = Parameter("/sketch/slot", "Slot length", Scope.EDIT, (0.5, 10, 0.1), "s")
SWING = Parameter("/sketch/swing", "Swing time", Scope.EDIT, (0.3, 4, 0.05), "s")
PATH_SPEED = Parameter("/sketch/speed", "Path speed", Scope.EDIT, (0.1, 5, 0.05), "m/s")
SKETCHING = (SLOT, SWING, PATH_SPEED)

PRIVATE = SKETCHING
