"""What performers do by themselves, and on a button: blinks, breath, gaze and reactions."""
