"""The marionette's adjustable values."""

from vrcanvas.controls.parameters import Parameter, Scope

WEIGHT = Parameter("/marionette/weight", "Puppet's weight", Scope.PROJECT, (0.2, 4, 0.1), "×")
GRAVITY = Parameter("/marionette/gravity", "Gravity", Scope.PROJECT, (0, 25, 0.1), "m/s²")
DAMPING = Parameter("/marionette/damping", "Damping", Scope.PROJECT, (0, 4, 0.1), "×")
STIFFNESS = Parameter("/marionette/stiffness", "Joint stiffness", Scope.PROJECT, (0, 10, 0.1), "×")
LED = Parameter("/marionette/follow", "Follow the other tracks", Scope.PROJECT, (0, 1, 0.05))
ASSISTANCE = Parameter("/marionette/floor", "Floor assistance", Scope.PROJECT, (0, 1, 0.05))
LEVERAGE = Parameter("/marionette/leverage", "Leverage", Scope.PROJECT, (1, 5, 0.1), "×")
FEEL = (WEIGHT, GRAVITY, DAMPING, STIFFNESS)

PUBLIC = (*FEEL, LED, ASSISTANCE, LEVERAGE)  # they answer over OSC
