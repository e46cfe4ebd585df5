"""The Gait tab."""
