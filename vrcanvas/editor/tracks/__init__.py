"""Recording in layers: the mixer, its timeline, and the hands that play a puppet."""
