"""FBX: read by turning it into glTF in memory, and written by Blender."""
