"""OSC: trackers, gloves and bodies in; replies and motion out."""
