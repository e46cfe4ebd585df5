"""Players: their seats on the host, and the pages that cast them."""
