"""What the process that `forked_workers` are copies of has loaded."""

from vrcanvas.editor import tasks

tasks.load_builtin()
