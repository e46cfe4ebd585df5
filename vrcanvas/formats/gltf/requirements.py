"""What becomes of the extensions that a file says it cannot do without."""

from vrcanvas.formats.gltf import references
from vrcanvas.formats.gltf.asset import GltfError, Json

# Prefixes of those that are played or shown, or that have their own warnings.
_UNDERSTOOD = (
    "KHR_materials_unlit",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_emissive_strength",
    "KHR_materials_variants",
    "KHR_texture_transform",
    "KHR_texture_basisu",
    "EXT_texture_webp",
    "EXT_texture_avif",
    "KHR_mesh_quantization",
    "KHR_xmp",
    "VRM",
    references.LIGHTS,
    references.POINTER,
)
_WORDS_FOR_LOOKS = ("material", "texture", "image", "light", "technique", "shader")


def _changes_data(name: str, document: Json) -> bool:
    """Whether vertices or keys might be read wrongly without it."""
    if any(word in name.lower() for word in _WORDS_FOR_LOOKS):
        return False
    tables = ("buffers", "bufferViews", "accessors", "meshes", "skins", "animations")
    if name in references.extensions_in([document.get(table, []) for table in tables]):
        return True
    return name not in references.extensions_in(document)  # it may loosen any of glTF's rules


def check(document: Json) -> list[str]:
    """Returns a warning for those that are left aside. Raises GltfError for one that cannot be."""
    required = document.get("extensionsRequired", ())
    unknown = [name for name in required if not name.startswith(_UNDERSTOOD)]
    for name in unknown:
        if _changes_data(name, document):
            raise GltfError(
                f"it requires the extension {name}, which vrcanvas does not have",
                "export it again without that",
            )
    if not unknown:
        return []
    return [f"it is shown without {', '.join(unknown)}, which it requires; GLB exports keep all"]


def loosen(document: Json) -> None:
    """For Blender, which uses what it knows, but refuses a file that requires anything else."""
    document.pop("extensionsRequired", None)
