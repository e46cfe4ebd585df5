"""Materials made ready to draw, so that as many surfaces as can be are drawn together.

What most often differs between materials goes into the vertices: the colour, the metalness and
roughness, and how the textures lie. Surfaces that agree in the rest then share one draw call.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.gltf import bitmaps, materials, vrm_faces
from vrcanvas.formats.gltf.asset import Asset
from vrcanvas.formats.gltf.faces import MaterialBind
from vrcanvas.formats.gltf.materials import WHITE, Material, TextureMap
from vrcanvas.formats.gltf.meshes import Surface
from vrcanvas.kernels import Array

SOLID = 0.99  # the opacity from which nothing behind shows; model.frag has the same
# The most pixels in a model's base colours, and in its other maps, at four bytes each.
BASE_PIXELS, OTHER_PIXELS = 12 * bitmaps.LARGEST_SIDE**2, 6 * bitmaps.LARGEST_SIDE**2
# Columns of `Finish.details`: the `factors_of` its material, a second u and v, and the tangent.
FACTORS, SECOND_UV, TANGENT = slice(0, 4), slice(4, 6), slice(6, 10)


@dataclass(frozen=True, eq=False)
class Finish:
    """How one part of a model is shaded."""

    material: Material  # whose factors multiply those of the vertices
    details: Array  # (n, 10) float32
    has_tangents: bool
    has_solid_spots: bool  # though it is blended; they are drawn first, and hide what is behind
    unit: float  # the file's metre, in the units of its vertices
    binds: tuple[MaterialBind, ...] = ()  # by which expressions change its material


class Painted(NamedTuple):
    """A surface with as much of its material in its vertices as will go."""

    surface: Surface  # it has two sets of u and v, and its colours include the material's
    factors: tuple[float, ...]
    material: Material  # what is left
    has_solid_spots: bool
    binds: tuple[MaterialBind, ...] = ()


def materials_of(asset: Asset, wanted: Collection[int | None]) -> dict[int | None, Material]:
    """Some of a file's materials, each with those of its maps that could be decoded."""
    found = {index: materials.read(asset, index) for index in wanted}
    uses = [(role, use.image) for material in found.values() for role, use in material.maps]
    images = {image for _, image in uses if image is not None}
    colours = {image for role, image in uses if role == "base" and image is not None}
    decoded = bitmaps.decoded(asset, colours, BASE_PIXELS)
    decoded |= bitmaps.decoded(asset, images - colours, OTHER_PIXELS)
    return {
        index: material.with_maps(
            {
                role: use._replace(bitmap=decoded[use.image])
                for role, use in material.maps
                if use.image in decoded
            }
        )
        for index, material in found.items()
    }


def factors_of(material: Material) -> tuple[float, ...]:
    """The four numbers that its kind of shading takes from each vertex."""
    if material.shading == "toon":
        return *material.toon.shade, 1.0
    if material.shading == "specular":
        return *material.specular, material.glossiness
    return material.metallic, material.roughness, material.reflectance, 1.0


def uv_matrix(use: TextureMap) -> Array:
    """(2, 2): a row of u and v is multiplied by it, and then the offset is added."""
    sin, cos = math.sin(use.rotation), math.cos(use.rotation)
    return np.diag(use.scale) @ np.array([[cos, -sin], [sin, cos]])


def _on_two_sets(material: Material, uvs: Array) -> tuple[Material, Array]:
    """Its maps on the first two sets that they use, of those that the surface has; and those."""
    lying = (use.uv_set for role, use in material.maps if role != "matcap")
    sets = [number for number in dict.fromkeys(lying) if 2 * number < uvs.shape[1]][:2]
    chosen = np.zeros((len(uvs), 4), np.float32)
    for place, number in enumerate(sets):
        chosen[:, 2 * place : 2 * place + 2] = uvs[:, 2 * number : 2 * number + 2]
    maps = {
        role: use._replace(uv_set=0 if role == "matcap" else sets.index(use.uv_set))
        for role, use in material.maps
        if role == "matcap" or use.uv_set in sets
    }
    return material.with_maps(maps), chosen


def _laid_in_vertices(material: Material, uvs: Array) -> tuple[Material, Array]:
    """If all its maps lie alike and keep still, the vertices are moved in their place."""
    lying = {role: use for role, use in material.maps if role != "matcap"}
    placings = {(use.uv_set, use.offset, use.rotation, use.scale) for use in lying.values()}
    if len(placings) != 1 or any(material.toon.uv_speed):
        return material, uvs
    first = next(iter(lying.values()))
    uvs[:, :2] = (uvs[:, :2] @ uv_matrix(first) + first.offset).clip(-1e6, 1e6)
    unmoved = {
        role: use._replace(offset=(0.0, 0.0), rotation=0.0, scale=(1.0, 1.0))
        for role, use in lying.items()
    }
    return material.with_maps(dict(material.maps) | unmoved), uvs


def _opacities(material: Material, colours: Array) -> tuple[float, float]:
    """The least and the greatest that it can have anywhere."""
    base = material.map("base")
    least, greatest = base.bitmap.opacity if base and base.bitmap else (1.0, 1.0)
    of_vertices = colours[:, 3] * material.colour[3]
    return least * float(of_vertices.min()), greatest * float(of_vertices.max())


def painted(surface: Surface, material: Material, binds: tuple[MaterialBind, ...]) -> Painted:
    """A material that expressions change is left whole."""
    material, uvs = _on_two_sets(material, surface.uvs)
    # MToon does not use vertices' colours, in which avatars keep other data.
    colours = np.ones_like(surface.colours) if material.shading == "toon" else surface.colours
    least, greatest = _opacities(material, colours)
    # Exporters often call a whole body blended for the sake of its eyelashes.
    is_unordered = material.alpha_mode == "BLEND" and material.order is None
    has_solid_spots = is_unordered and greatest >= SOLID
    if binds:
        whole = surface._replace(uvs=uvs, colours=colours)
        return Painted(whole, (1.0,) * 4, material, has_solid_spots, binds)
    is_never_cut = material.alpha_mode == "MASK" and least >= material.cutoff
    if is_never_cut or (is_unordered and least >= SOLID):
        material, has_solid_spots = material._replace(alpha_mode="OPAQUE", cutoff=0.0), False
    if material.alpha_mode != "BLEND":
        material = material._replace(order=None, writes_depth=False)
    material, uvs = _laid_in_vertices(material, uvs)
    rest = material._replace(
        colour=(*WHITE, 1.0),
        metallic=1.0,
        roughness=1.0,
        reflectance=1.0,
        specular=WHITE,
        glossiness=1.0,
        toon=material.toon._replace(shade=WHITE),
    )
    surface = surface._replace(uvs=uvs, colours=colours * np.array(material.colour, np.float32))
    return Painted(surface, factors_of(material), rest, has_solid_spots)


def finish_of(group: Sequence[Painted], unit: float) -> Finish:
    """For surfaces that have the same material left, and whose vertices are put end to end."""
    blocks = []
    for surface, factors, *_ in group:
        block = np.zeros((len(surface.positions), TANGENT.stop), np.float32)
        block[:, FACTORS], block[:, SECOND_UV] = factors, surface.uvs[:, 2:]
        if surface.tangents is not None:
            block[:, TANGENT] = surface.tangents
        blocks.append(block)
    surface, _, material, has_solid_spots, binds = group[0]
    has_tangents = surface.tangents is not None and material.map("normal") is not None
    return Finish(material, np.concatenate(blocks), has_tangents, has_solid_spots, unit, binds)


def expressed(finish: Finish, morphs: Array) -> Material:
    """Its material as a character's expressions have changed it."""
    material, toon = finish.material, finish.material.toon

    def moved(name: str, start: tuple[float, ...], least: float = 0.0) -> tuple[float, ...]:
        pulls = [(float(morphs[b.column]), b.target) for b in finish.binds if b.property == name]
        return tuple(
            max(value + sum(weight * (target[n] - value) for weight, target in pulls), least)
            for n, value in enumerate(start)
        )

    def slid(use: TextureMap) -> TextureMap:
        placing = moved(vrm_faces.UV, (*use.scale, *use.offset), -math.inf)
        return use._replace(scale=placing[:2], offset=placing[2:])

    return material._replace(
        colour=moved("color", material.colour),
        emission=moved("emissionColor", material.emission),
        toon=toon._replace(
            shade=moved("shadeColor", toon.shade),
            matcap=moved("matcapColor", toon.matcap),
            rim=moved("rimColor", toon.rim),
            outline=moved("outlineColor", toon.outline),
        ),
        maps=tuple((role, use if role == "matcap" else slid(use)) for role, use in material.maps),
    )
