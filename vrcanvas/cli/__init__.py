"""The commands, and the wiring between studio, devices, view and files."""
