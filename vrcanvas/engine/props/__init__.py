"""Small props: where they rest, who holds them, and how they fall."""
