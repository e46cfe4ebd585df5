"""Playing marionettes: their shared world, their bars and their strings."""
