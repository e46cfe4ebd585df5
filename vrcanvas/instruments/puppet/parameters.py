"""The puppet's adjustable values."""

from vrcanvas.controls.parameters import Parameter, Scope

LATCH = Parameter("/puppet/latch", "Latch", Scope.PROJECT)
GAIN = Parameter("/puppet/gain", "Gain of every joint", Scope.PROJECT, (0, 3, 0.05), "×")
VISCOSITY = Parameter("/puppet/viscosity", "More viscosity", Scope.PROJECT, (0, 0.5, 0.01), "s")
SPRINGS = Parameter("/puppet/springs", "Springs", Scope.PROJECT)
LEAPS = Parameter("/puppet/leaps", "Leaps", Scope.PROJECT)
SURE_FEET = Parameter("/puppet/sure-feet", "Sure feet", Scope.PROJECT)
BALANCE = Parameter("/puppet/balance", "Balance", Scope.PROJECT, (0, 1, 0.05))
MOUSE_PLAYS = Parameter(
    "/puppet/mouse", "The mouse plays", Scope.PROJECT, choices=("opposite", "same", "left", "right")
)

PUBLIC = (GAIN, VISCOSITY, LATCH, SPRINGS, LEAPS, SURE_FEET, BALANCE)  # they answer over OSC
PRIVATE = (MOUSE_PLAYS,)
