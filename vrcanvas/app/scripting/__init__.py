"""The Python interface to a project, which `vrcanvas.open_project` gives."""
