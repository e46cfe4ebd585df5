"""FBX: read by turning it into glTF in memory, and written by Blender."""

from vrcanvas.formats.fbx.writer import VARIABLE, blender, pace, write

__all__ = ["VARIABLE", "blender", "pace", "write"]
