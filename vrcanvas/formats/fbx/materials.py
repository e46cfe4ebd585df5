"""FBX materials as glTF's: Lambert and Phong, and the physical ones of Maya and 3ds Max."""

import math
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps, ImageStat

from vrcanvas.formats.fbx.images import ImageFinder, TextureImage, paths_of, png_of
from vrcanvas.formats.fbx.objects import FbxObject
from vrcanvas.formats.gltf.asset import Json
from vrcanvas.formats.gltf.builder import Builder

# What shaders call each thing, as `_plain` spells it. The first that a material has is used.
_BASE = ("basecolor", "color", "diffusecolor", "diffuse")
_OPACITY = (
    "opacity",
    "geometryopacity",
    "cutout",
    "alpha",
    "transparentcolor",
    "transparencyfactor",
)
_NORMAL = ("normal", "norm", "normalcamera", "bump")
_ROUGHNESS = ("specularroughness", "roughness", "glossiness")
_METAL = ("metalness", "metallic", "basemetalness")
_OCCLUSION = ("ao", "ambientocclusion")
_EMISSION = ("emissioncolor", "emitcolor", "emission", "emissivecolor", "emissive")
_EMISSION_STRENGTH = ("emission", "emissionweight", "emissiveintensity", "emissivefactor")
_MATT = 0.8  # the roughness of a material that states no shine
_CLAMP = 33071
_TRANSFORM = "KHR_texture_transform"


class TextureUse(NamedTuple):
    """A texture whose image was found."""

    texture: FbxObject
    image: TextureImage


class GltfLook(NamedTuple):
    """A material that has been added to the GLB."""

    material: int
    uv_sets: list[str]  # the name of each TEXCOORD that it needs
    has_base_texture: bool


def _plain(name: str) -> str:
    """Maya|TEX_color_map and 3dsMax|main|colorMap both become "colormap"."""
    return name.rpartition("|")[2].lower().removeprefix("tex_").replace("_", "")


def _file_texture(texture: FbxObject) -> FbxObject:
    """Layered textures and colour corrections lead to one that names a file."""
    for _ in range(8):
        inner = texture.inputs("Texture") + texture.inputs("LayeredTexture")
        if paths_of(texture) or not inner:
            break
        texture = inner[0]
    return texture


def _cut_out_mode(alpha: Image.Image, is_meant: bool) -> str | None:
    """glTF's alpha mode. An alpha that nothing uses as opacity may be a mask for something else."""
    counts = np.array(alpha.histogram())
    clear, partial, solid = counts[:16].sum(), counts[16:240].sum(), counts[240:].sum()
    if clear + partial == 0 or partial + solid == 0:
        return None
    if partial < solid:
        return "MASK" if is_meant or clear > partial else None
    return "BLEND" if is_meant or clear > partial + solid else None


class _Shader:
    """One material's numbers and textures, under plain names."""

    def __init__(self, material: FbxObject, finder: ImageFinder) -> None:
        self._material, self._finder = material, finder
        self.numbers: dict[str, list[float]] = {}
        for name, values in material.stated().items():
            if values and all(not isinstance(v, str) and math.isfinite(v) for v in values):
                self.numbers.setdefault(_plain(name), values)
        self.textures = {
            _plain(name).removesuffix("map"): _file_texture(source)
            for source, name in material.sources[::-1]
            if source.kind in ("Texture", "LayeredTexture")
        }
        for name in list(self.textures):  # Maya's Stingray and 3ds Max can switch a map off
            if [0] in (self.numbers.get(f"use{name}map"), self.numbers.get(f"{name}mapon")):
                del self.textures[name]

    def number(self, names: tuple[str, ...], default: float) -> float:
        found = (self.numbers[name] for name in names if len(self.numbers.get(name, ())) == 1)
        return float(next(found, [default])[0])

    def colour(self, names: tuple[str, ...], default: float) -> list[float]:
        found = (self.numbers[name] for name in names if len(self.numbers.get(name, ())) >= 3)
        return [_share(part) for part in next(found, [default] * 3)[:3]]

    def use(self, names: tuple[str, ...]) -> TextureUse | None:
        for name in names:
            if (texture := self.textures.get(name)) and (image := self._finder.image(texture)):
                return TextureUse(texture, image)
        return None

    def opacity(self) -> float:
        """Programs disagree on these, and none means a surface that cannot be seen at all."""
        clear = self.number(("transparencyfactor",), 0) * np.mean(
            self.colour(("transparentcolor",), 0)
        )
        return _share(self.number(("opacity",), 1 - float(clear))) or 1.0

    def is_glossiness(self) -> bool:
        """Whether its roughness is stated the other way up."""
        switched = self.number(("roughnessinv", "useglossiness"), 0) == 1
        return switched or "glossiness" in self.numbers.keys() | self.textures.keys()

    def roughness(self) -> float:
        if (stated := self.number(_ROUGHNESS, -1)) >= 0:
            return _share(1 - stated if self.is_glossiness() else stated)
        shininess = self.number(("shininessexponent", "shininess"), -1)
        return _share(1 - math.sqrt(shininess) / 10) if shininess >= 0 else _MATT


def _share(value: float) -> float:
    return float(min(max(value, 0), 1))


class Materials:
    """Adds materials to a GLB as meshes ask for them, each once."""

    def __init__(self, builder: Builder, finder: ImageFinder, is_from_blender: bool) -> None:
        self._builder, self._finder, self._is_from_blender = builder, finder, is_from_blender
        self._looks: dict[tuple[FbxObject | None, FbxObject | None], GltfLook] = {}
        self._images: dict[tuple[Any, ...], int] = {}
        self._alphas: dict[
            tuple[TextureImage | None, ...], tuple[str | None, Image.Image | None]
        ] = {}
        self._uv_sets: list[str] = []  # of the material in the making

    def look(self, material: FbxObject, legacy_texture: FbxObject | None) -> GltfLook:
        """In version 6 a colour texture belongs to the mesh's polygons, not to their material."""
        if (material, legacy_texture) not in self._looks:
            shader, self._uv_sets = _Shader(material, self._finder), []
            if legacy_texture:
                shader.textures.setdefault("diffusecolor", legacy_texture)
            fields = {"name": material.name, "doubleSided": True, "pbrMetallicRoughness": {}}
            has_base_texture = self._add_base(shader, fields)
            self._add_finish(shader, fields)
            self._add_maps(shader, fields)
            index = self._builder.add("materials", fields)
            self._looks[material, legacy_texture] = GltfLook(index, self._uv_sets, has_base_texture)
        return self._looks[material, legacy_texture]

    def _image(self, label: tuple[Any, ...], image: TextureImage, made: Image.Image | None) -> int:
        if label not in self._images:
            data = image.data
            if made or not image.is_portable:
                whole = made or image.pixels()
                data = png_of(whole if made or image.may_have_alpha else whole.convert("RGB"))
            kind = "image/png" if data.startswith(b"\x89PNG") else "image/jpeg"
            fields: Json = {"name": image.name.rpartition(".")[0] or image.name, "mimeType": kind}
            fields["bufferView"] = self._builder.view(data)
            self._images[label] = self._builder.add("images", fields)
        return self._images[label]

    def _reference(self, use: TextureUse, made: Image.Image | None = None, *sources: Any) -> Json:
        """To a texture's own image, or to one that was `made` from these sources."""
        texture, builder = use.texture, self._builder
        fields = {"source": self._image((use.image, *(sources if made else ())), use.image, made)}
        wraps = {"wrapS": "WrapModeU", "wrapT": "WrapModeV"}
        if clamps := {way: _CLAMP for way, name in wraps.items() if texture.property(name) == [1]}:
            fields["sampler"] = builder.add("samplers", clamps)
        uv_set = str(next(iter(texture.property("UVSet")), ""))
        if uv_set not in self._uv_sets:
            self._uv_sets.append(uv_set)
        reference: Json = {"index": builder.add("textures", fields)}
        if number := self._uv_sets.index(uv_set):
            reference["texCoord"] = number
        (right, up, _), (wide, high, _) = (
            texture.triple("Translation"),
            texture.triple("Scaling", 1),
        )
        if (right, up, wide, high) != (0, 0, 1, 1) and wide and high:  # glTF's V runs downwards
            move = {"offset": [right, 1 - high - up], "scale": [wide, high]}
            reference["extensions"], builder.json["extensionsUsed"] = (
                {_TRANSFORM: move},
                [_TRANSFORM],
            )
        return reference

    def _alpha(
        self, base: TextureImage | None, opacity: TextureImage | None
    ) -> tuple[str | None, Image.Image | None]:
        """The alpha mode, and the two as one image if the base colour's own alpha will not do."""
        if opacity is None or opacity is base or (base and opacity.data == base.data):
            if base is None or not base.may_have_alpha:
                return None, None
            return _cut_out_mode(base.pixels().getchannel("A"), opacity is not None), None
        mask = opacity.pixels()
        alpha = mask.getchannel("A")
        if alpha.getextrema() == (255, 255):
            alpha = mask.convert("L")
        if not (mode := _cut_out_mode(alpha, is_meant=True)):
            return None, None
        joined = base.pixels() if base else Image.new("RGBA", alpha.size, "white")
        joined.putalpha(alpha.resize(joined.size))
        return mode, joined

    def _add_base(self, shader: _Shader, fields: Json) -> bool:
        """Whether a texture gives the colour. If so it replaces the stated one, as in Maya."""
        base, opacity, look = (
            shader.use(_BASE),
            shader.use(_OPACITY),
            fields["pbrMetallicRoughness"],
        )
        images = (base.image if base else None, opacity.image if opacity else None)
        if images not in self._alphas:
            self._alphas[images] = self._alpha(*images)
        mode, joined = self._alphas[images]
        colour = [1.0] * 3 if base else shader.colour(_BASE, 0.8)
        if not base and not any(colour) and shader.textures.keys() & _BASE:
            colour = [0.8] * 3  # black only stood in for the texture that is missing
        alpha = 1.0 if opacity else shader.opacity()
        look["baseColorFactor"] = [*colour, alpha]
        if shown := base or (opacity if joined else None):
            look["baseColorTexture"] = self._reference(shown, joined, *images)
        if mode or alpha < 0.99:
            fields["alphaMode"] = "BLEND" if alpha < 0.99 else mode
        return base is not None

    def _add_finish(self, shader: _Shader, fields: Json) -> None:
        # Blender has no other place for these than Phong's reflection and shininess.
        metal_names = (*_METAL, "reflectionfactor") if self._is_from_blender else _METAL
        rough_names = (*_ROUGHNESS, "shininessexponent") if self._is_from_blender else _ROUGHNESS
        rough, metal = shader.use(rough_names), shader.use(metal_names)
        look = fields["pbrMetallicRoughness"]
        look["roughnessFactor"] = 1.0 if rough else shader.roughness()
        look["metallicFactor"] = 1.0 if metal else _share(shader.number(metal_names, 0))
        first = rough or metal
        if first is None:
            return
        packed = None  # one image for both is already in glTF's green and blue
        if not (rough and metal and rough.image.data == metal.image.data):
            size = first.image.pixels().size
            white = Image.new("L", size, 255)
            green = rough.image.pixels().getchannel("G") if rough else white
            green = ImageOps.invert(green) if rough and shader.is_glossiness() else green
            blue = metal.image.pixels().getchannel("B").resize(size) if metal else white
            packed = Image.merge("RGB", (white, green, blue))
        sources = (rough and rough.image, metal and metal.image, shader.is_glossiness())
        look["metallicRoughnessTexture"] = self._reference(first, packed, *sources)

    def _add_maps(self, shader: _Shader, fields: Json) -> None:
        normal = shader.use(_NORMAL)
        if normal and (normal.texture is not shader.textures.get("bump") or _is_blue(normal.image)):
            fields["normalTexture"] = self._reference(normal)
        if occlusion := shader.use(_OCCLUSION):
            fields["occlusionTexture"] = self._reference(occlusion)
        glow, strength = shader.use(_EMISSION), _share(shader.number(_EMISSION_STRENGTH, 1))
        if glow:
            fields["emissiveTexture"] = self._reference(glow)
        colour = [1.0] * 3 if glow else shader.colour(_EMISSION, 0)
        # Without its texture, a stated colour would light the whole surface.
        if strength and any(colour) and (glow or not shader.textures.keys() & _EMISSION):
            fields["emissiveFactor"] = [part * strength for part in colour]


def _is_blue(image: TextureImage) -> bool:
    """A bump slot may hold a normal map, which is blue, or a grey map of heights."""
    red, green, blue, _ = ImageStat.Stat(image.pixels()).mean
    return bool(blue > 1.3 * max(red, green))
