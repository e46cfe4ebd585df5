"""A physical puppet on strings, after Naiqi Weng."""
