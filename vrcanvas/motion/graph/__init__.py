"""Motion graphs, after Kovar, Gleicher and Pighin: cut, join, play, and follow a path."""
