"""HTTP, for the operator's page and for OSCQuery. aiohttp speaks it."""
