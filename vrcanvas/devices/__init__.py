"""Sources of controls: the mouse and keyboard, headsets, and recordings."""
