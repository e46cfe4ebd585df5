"""glTF 2.0, as .gltf, .glb, .vrm and .vrma."""
