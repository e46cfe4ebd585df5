"""The puppet's adjustable values."""

from vrcanvas.controls.parameters import Parameter, Scope

LATCH = Parameter("/puppet/latch", "Latch", Scope.PROJECT)
GAIN = Parameter("/puppet/gain", "Gain of every joint", Scope.PROJECT, (0, 3, 0.05), "×")
VISCOSITY = Parameter("/puppet/viscosity", "More viscosity", Scope.PROJECT, (0, 0.5, 0.01), "s")
SPRINGS = Parameter("/puppet/springs", "Springs", Scope.PROJECT)
LEAPS = Parameter("/puppet/leaps", "Leaps", Scope.PROJECT)
MOUSE_PLAYS = Parameter(
    "/puppet/mouse", "The mouse plays", Scope.PROJECT, choices=("opposite", "same", "left", "right")
)

PUBLIC = (GAIN, VISCOSITY, LATCH, SPRINGS, LEAPS)  # they answer over OSC
PRIVATE = (MOUSE_PLAYS,)
