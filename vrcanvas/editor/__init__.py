"""The studio as plain data and logic: `Studio.step` needs no window and has no clock."""
