"""A model's materials. A value that makes no sense counts as its default, so none is refused."""

from typing import Any, NamedTuple

from vrcanvas.formats.gltf import mtoon0
from vrcanvas.formats.gltf.asset import Asset, Json
from vrcanvas.formats.gltf.bitmaps import Bitmap
from vrcanvas.formats.gltf.lenient import entry, number, numbers, table, whole_number

Colour = tuple[float, ...]  # linear: red, green, blue, and for a base colour its opacity
BLACK, WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
REPEAT, CLAMP, MIRROR, NEAREST = 10497, 33071, 33648, 9728
LAST = 19  # the latest order of drawing, which is that of glTF's own blended materials
CLEAREST_GLASS = 0.15  # the opacity of a material that transmits all light
_OTHER_SOURCES = ("EXT_texture_webp", "EXT_texture_avif")


class TextureMap(NamedTuple):
    """One use of an image by a material: how it is sampled, and how it lies on the surface."""

    image: int | None  # None if it is of a kind that is not shown
    wrap: tuple[int, int] = (REPEAT, REPEAT)
    nearest: bool = False
    uv_set: int = 0
    offset: tuple[float, ...] = (0.0, 0.0)
    rotation: float = 0.0
    scale: tuple[float, ...] = (1.0, 1.0)
    bitmap: Bitmap | None = None  # once it has been decoded


class Toon(NamedTuple):
    """What MToon 1.0 adds to a material, with that specification's defaults."""

    shade: Colour = BLACK
    shift: float = 0.0  # of the edge between light and shade
    shift_scale: float = 1.0  # of its map
    toony: float = 0.9  # how sharp that edge is
    evenness: float = 0.9  # of the ambient light
    matcap: Colour = WHITE
    rim: Colour = BLACK
    rim_power: float = 5.0
    rim_lift: float = 0.0
    rim_lit: float = 1.0  # how far the rim and the matcap take the light's colour
    outline_width: float = 0.0  # in the file's metres, or a share of half the picture's height
    outline_on_screen: bool = False
    outline: Colour = BLACK
    outline_lit: float = 1.0
    uv_speed: tuple[float, ...] = (0.0, 0.0, 0.0)  # u and v a second, and radians a second


class Material(NamedTuple):
    """How a surface looks. The defaults are for one that its file gives no material."""

    shading: str = "metallic"  # or "specular", "unlit" or "toon"
    colour: Colour = (1.0, 1.0, 1.0, 1.0)
    metallic: float = 0.0
    roughness: float = 0.6
    reflectance: float = 0.04  # of what is not metal, seen head on
    specular: Colour = WHITE  # with `glossiness`, for "specular" shading only
    glossiness: float = 1.0
    emission: Colour = BLACK
    emission_strength: float = 1.0
    normal_scale: float = 1.0
    occlusion_strength: float = 1.0
    alpha_mode: str = "OPAQUE"  # or "MASK" or "BLEND"
    cutoff: float = 0.0
    two_sided: bool = False
    order: int | None = None  # 0 to LAST, if its maker says when it is blended in
    writes_depth: bool = False  # though it is blended
    toon: Toon = Toon()
    maps: tuple[tuple[str, TextureMap], ...] = ()  # each with its role

    def map(self, role: str) -> TextureMap | None:
        return dict(self.maps).get(role)

    def with_maps(self, maps: dict[str, TextureMap]) -> "Material":
        """A factor that only had a meaning with a map that has gone is made harmless."""
        gone = dict(self.maps).keys() - maps.keys()
        material = self._replace(maps=tuple(maps.items()))
        if "emission" in gone:
            material = material._replace(emission_strength=0.0)
        if "finish" in gone:
            material = material._replace(metallic=0.0, specular=(0.04,) * 3, glossiness=0.4)
        return material


def _texture_map(asset: Asset, use: Json) -> TextureMap:
    texture = entry(asset.json, "textures", use.get("index"))
    sources = [*(table(texture, "extensions", name) for name in _OTHER_SOURCES), texture]
    # The plain source is there for readers without the extension, and every Pillow reads it.
    images = [whole_number(source, "source") for source in reversed(sources)]
    sampler = entry(asset.json, "samplers", texture.get("sampler"))
    wrap_u, wrap_v = (
        sampler[key] if sampler.get(key) in (CLAMP, MIRROR) else REPEAT
        for key in ("wrapS", "wrapT")
    )
    move = table(use, "extensions", "KHR_texture_transform")
    return TextureMap(
        next((image for image in images if image is not None), None),
        (wrap_u, wrap_v),
        sampler.get("magFilter") == NEAREST,
        whole_number(move if "texCoord" in move else use, "texCoord") or 0,
        numbers(move, "offset", (0.0, 0.0)),
        number(move, "rotation", 0.0),
        numbers(move, "scale", (1.0, 1.0)),
    )


def _share(fields: Json, key: str, default: float) -> float:
    return number(fields, key, default, 0.0, 1.0)


def _colour(fields: Json, key: str, default: Colour) -> Colour:
    return numbers(fields, key, default, 0.0, 1.0)


def _reflectance(extensions: Json) -> float:
    index = number(table(extensions, "KHR_materials_ior"), "ior", 1.5, 0.0)
    specular = table(extensions, "KHR_materials_specular")
    tint = sum(numbers(specular, "specularColorFactor", WHITE, 0.0)) / 3
    return min(((index - 1) / (index + 1)) ** 2 * tint, 1.0) * _share(specular, "specularFactor", 1)


def _toon(fields: Json) -> Toon:
    mode = fields.get("outlineWidthMode")
    has_outline = mode in ("worldCoordinates", "screenCoordinates")
    speeds = (f"uvAnimation{kind}SpeedFactor" for kind in ("ScrollX", "ScrollY", "Rotation"))
    return Toon(
        shade=_colour(fields, "shadeColorFactor", BLACK),
        shift=number(fields, "shadingShiftFactor", 0.0),
        shift_scale=number(table(fields, "shadingShiftTexture"), "scale", 1.0),
        toony=_share(fields, "shadingToonyFactor", 0.9),
        evenness=_share(fields, "giEqualizationFactor", 0.9),
        matcap=_colour(fields, "matcapFactor", WHITE),
        rim=numbers(fields, "parametricRimColorFactor", BLACK, 0.0),
        rim_power=number(fields, "parametricRimFresnelPowerFactor", 5.0, 0.0),
        rim_lift=number(fields, "parametricRimLiftFactor", 0.0),
        rim_lit=_share(fields, "rimLightingMixFactor", 1.0),
        outline_width=number(fields, "outlineWidthFactor", 0.0, 0.0) if has_outline else 0.0,
        outline_on_screen=mode == "screenCoordinates",
        outline=_colour(fields, "outlineColorFactor", BLACK),
        outline_lit=_share(fields, "outlineLightingMixFactor", 1.0),
        uv_speed=tuple(number(fields, key, 0.0) for key in speeds),
    )


def _as_glass(material: Material, transmission: Json) -> Material:
    """Nothing is refracted, but a visor or a cornea must not hide what is behind it."""
    clear = _share(transmission, "transmissionFactor", 0.0) * (1 - material.metallic)
    if not clear or "transmissionTexture" in transmission or material.alpha_mode == "MASK":
        return material
    opacity = material.colour[3] if material.alpha_mode == "BLEND" else 1.0
    opacity *= 1 - clear * (1 - CLEAREST_GLASS) * sum(material.colour[:3]) / 3  # a tint darkens
    return material._replace(alpha_mode="BLEND", colour=(*material.colour[:3], opacity))


def _in_order(material: Material, mtoon: Json) -> Material:
    """Those that write depth come first, in 10 steps, and then the others, in 10 more."""
    if mtoon.get("transparentWithZWrite") is True:
        offset = number(mtoon, "renderQueueOffsetNumber", 0, 0, 9)
        return material._replace(order=int(offset), writes_depth=True)
    return material._replace(order=LAST + int(number(mtoon, "renderQueueOffsetNumber", 0, -9, 0)))


def _common(fields: Json) -> Material:
    """What every kind of shading has, and what glTF's own has."""
    extensions, metal = table(fields, "extensions"), table(fields, "pbrMetallicRoughness")
    strength = table(extensions, "KHR_materials_emissive_strength")
    multiplier = table(extensions, "VRMC_materials_hdr_emissiveMultiplier")
    mode = fields["alphaMode"] if fields.get("alphaMode") in ("MASK", "BLEND") else "OPAQUE"
    return Material(
        colour=_colour(metal, "baseColorFactor", (*WHITE, 1.0)),
        metallic=_share(metal, "metallicFactor", 1.0),
        roughness=_share(metal, "roughnessFactor", 1.0),
        reflectance=_reflectance(extensions),
        emission=numbers(fields, "emissiveFactor", BLACK, 0.0),
        emission_strength=number(
            strength, "emissiveStrength", number(multiplier, "emissiveMultiplier", 1.0, 0.0), 0.0
        ),
        normal_scale=number(table(fields, "normalTexture"), "scale", 1.0),
        occlusion_strength=_share(table(fields, "occlusionTexture"), "strength", 1.0),
        alpha_mode=mode,
        cutoff=number(fields, "alphaCutoff", 0.5, 0.0) if mode == "MASK" else 0.0,
        two_sided=bool(fields.get("doubleSided")),
    )


def _shaded(fields: Json) -> tuple[Material, dict[str, Any]]:
    """It with no maps, and by role what the file says of each map that its shading uses."""
    material, extensions = _common(fields), table(fields, "extensions")
    metal, mtoon = table(fields, "pbrMetallicRoughness"), table(extensions, mtoon0.MTOON)
    base = {"base": metal.get("baseColorTexture")}
    uses = base | {"normal": fields.get("normalTexture"), "emission": fields.get("emissiveTexture")}
    if mtoon0.MTOON in extensions:
        material = _in_order(material, mtoon)
        if fields.get(mtoon0.UNLIT):
            return material._replace(shading="unlit", emission=BLACK), base
        toon = _toon(mtoon)
        return material._replace(shading="toon", toon=toon), uses | {
            "shade": mtoon.get("shadeMultiplyTexture"),
            "shift": mtoon.get("shadingShiftTexture"),
            "matcap": mtoon.get("matcapTexture"),
            "rim": mtoon.get("rimMultiplyTexture"),
            "outline": toon.outline_width and mtoon.get("outlineWidthMultiplyTexture"),
            "motion": any(toon.uv_speed) and mtoon.get("uvAnimationMaskTexture"),
        }
    if "KHR_materials_unlit" in extensions:
        return material._replace(shading="unlit", emission=BLACK), base
    uses["occlusion"] = fields.get("occlusionTexture")
    if "KHR_materials_pbrSpecularGlossiness" in extensions:
        gloss = table(extensions, "KHR_materials_pbrSpecularGlossiness")
        return material._replace(
            shading="specular",
            colour=_colour(gloss, "diffuseFactor", (*WHITE, 1.0)),
            specular=_colour(gloss, "specularFactor", WHITE),
            glossiness=_share(gloss, "glossinessFactor", 1.0),
        ), uses | {
            "base": gloss.get("diffuseTexture"),
            "finish": gloss.get("specularGlossinessTexture"),
        }
    material = _as_glass(material, table(extensions, "KHR_materials_transmission"))
    return material, uses | {"finish": metal.get("metallicRoughnessTexture")}


def read(asset: Asset, index: int | None) -> Material:
    """One of the file's materials, with its images not yet decoded."""
    if index is None:
        return Material()
    fields = mtoon0.upgraded(asset.json, index) or entry(asset.json, "materials", index)
    material, uses = _shaded(fields)
    maps = ((role, _texture_map(asset, use)) for role, use in uses.items() if isinstance(use, dict))
    return material._replace(maps=tuple(maps))
