"""A performer's life and reactions, in the Inspector and on buttons."""
