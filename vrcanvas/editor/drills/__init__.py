"""Short exercises with a ghost to follow and a score. Each instrument brings its own."""
