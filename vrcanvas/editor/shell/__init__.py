"""What holds the panels: docked in a window, or floating in the room."""
