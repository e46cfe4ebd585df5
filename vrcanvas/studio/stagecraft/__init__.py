"""The tools that work in the room: on performers, their joints and trails, and hung poses."""
