"""Scripts for setting up, checking and exercising vrcanvas. None is part of the package."""
