"""The tables that the guide keeps in a project."""

from vrcanvas.document.tables import Table
from vrcanvas.instruments.guide.recipe import BuiltGraph, Recipe, Rule, Step

RECIPES = Table[int, Recipe]("recipes")  # of the guide's graphs
RULES = Table[int, Rule]("rules")  # between them
STEPS = Table[int, Step]("steps")  # the sequence being authored
GRAPHS = Table[int, BuiltGraph]("graphs")  # each recipe's, as last built; outside undo
