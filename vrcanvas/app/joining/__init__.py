"""A player or a screen on another machine than the stage's. Neither has an engine."""
