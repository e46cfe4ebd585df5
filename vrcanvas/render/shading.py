"""A model's materials as shaders, textures and render states."""

import weakref
from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.engine import finishes
from vrcanvas.engine.finishes import Finish
from vrcanvas.formats.gltf import materials
from vrcanvas.formats.gltf.bitmaps import Bitmap
from vrcanvas.formats.gltf.materials import Material, TextureMap
from vrcanvas.render import nodes

# In the order of maps.glsl.
ROLES = (
    *("base", "finish", "normal", "occlusion", "emission", "shade"),
    *("shift", "matcap", "rim", "outline", "motion"),
)
_COLOUR_ROLES = ("base", "emission", "shade", "matcap", "rim")  # whose images are sRGB
_WRAPS = {
    materials.REPEAT: p3d.SamplerState.WM_repeat,
    materials.CLAMP: p3d.SamplerState.WM_clamp,
    materials.MIRROR: p3d.SamplerState.WM_mirror,
}
_textures: weakref.WeakKeyDictionary[Bitmap, dict[object, Any]] = weakref.WeakKeyDictionary()


def texture_of(use: TextureMap, is_colour: bool) -> Any:
    """One for all who use its image in this way. It has mipmaps, or it would shimmer in VR."""
    assert use.bitmap
    known, key = _textures.setdefault(use.bitmap, {}), (is_colour, use.wrap, use.nearest)
    if key not in known:
        made, filters = p3d.Texture("map"), p3d.SamplerState
        form = p3d.Texture.F_srgb_alpha if is_colour else p3d.Texture.F_rgba8
        made.setup_2d_texture(*use.bitmap.size, p3d.Texture.T_unsigned_byte, form)
        made.set_ram_image(use.bitmap.bgra)  # top row first, as glTF's v runs downwards
        made.magfilter = filters.FT_nearest if use.nearest else filters.FT_linear
        made.minfilter = (
            filters.FT_nearest_mipmap_linear if use.nearest else filters.FT_linear_mipmap_linear
        )
        made.wrap_u, made.wrap_v = (_WRAPS[wrap] for wrap in use.wrap)
        known[key] = made
    return known[key]


def set_numbers(path: Any, material: Material, unit: float) -> None:
    """As maps.glsl lays them out. `unit` is the part's own."""
    toon, glow = material.toon, np.multiply(material.emission, material.emission_strength)
    width = toon.outline_width * (1 if toon.outline_on_screen else unit)
    nodes.uniform(path, "factors", p3d.PTA_LVecBase4f, 8)[:] = (
        material.colour,
        finishes.factors_of(material),
        (*glow, material.cutoff),
        (material.normal_scale, material.occlusion_strength, width, toon.evenness),
        (toon.shift, toon.shift_scale, toon.toony, toon.rim_lift),
        (*toon.rim, toon.rim_power),
        (*toon.matcap, toon.rim_lit),
        (*toon.outline, toon.outline_lit),
    )
    placings = nodes.uniform(path, "placings", p3d.PTA_LVecBase4f, 2 * len(ROLES))
    for role, use in material.maps:
        row = 2 * ROLES.index(role)
        placings[row : row + 2] = finishes.uv_matrix(use).ravel(), (*use.offset, use.uv_set, 0)
    path.set_shader_input("uv_speed", p3d.LVecBase3f(*toon.uv_speed))


def _bind_maps(path: Any, material: Material, roles: list[str]) -> list[str]:
    """Give a node those of these maps that its material has, and return what that defines."""
    maps = {role: use for role, use in material.maps if role in roles}
    for role, use in maps.items():
        is_colour = role in _COLOUR_ROLES or (role, material.shading) == ("finish", "specular")
        path.set_shader_input(f"{role}_map", texture_of(use, is_colour))
    return [f"{role.upper()}_MAP" for role in maps] + ["MOVING"] * any(material.toon.uv_speed)


def _blend(path: Any, material: Material) -> None:
    order = materials.LAST if material.order is None else material.order
    path.set_bin(nodes.blended_bin(order), 0)
    path.set_depth_write(material.writes_depth)
    blend = p3d.ColorBlendAttrib
    # Its colour is premultiplied, so opacity adds up too, for pictures that have no backdrop.
    path.set_attrib(blend.make(blend.M_add, blend.O_one, blend.O_one_minus_incoming_alpha))


def shade(path: Any, finish: Finish, solid_spots: bool = False) -> None:
    """Make a node draw a part, or only the `solid_spots` of one that is blended."""
    material, toon = finish.material, finish.material.toon
    is_blended = material.alpha_mode == "BLEND" and not solid_spots
    shade_is_base = material.map("shade") is not None and material.map("shade") == material.map(
        "base"
    )
    roles = [role for role in ROLES if role != "shade" or not shade_is_base]
    features = {
        material.shading.upper(): True,
        "SHADE_AS_BASE": shade_is_base,
        "TANGENTS": finish.has_tangents,
        "CUT_OUT": material.alpha_mode == "MASK",
        "BLENDED": is_blended,
        "SOLID_SPOTS": solid_spots,
        "AFTER_SOLID_SPOTS": is_blended and finish.has_solid_spots,
        "OUTLINED": toon.outline_width > 0,
        "OUTLINE_ON_SCREEN": toon.outline_width > 0 and toon.outline_on_screen,
        "TWO_SIDED": toon.outline_width > 0 and material.two_sided,
    }
    defined = [name for name, has in features.items() if has] + _bind_maps(path, material, roles)
    path.set_shader(nodes.shader("model", "model", tuple(defined)))
    set_numbers(path, material, finish.unit)
    if is_blended:
        _blend(path, material)
    elif material.two_sided:  # a blended part has its back as a mesh of its own
        path.set_two_sided(True)


def cut_shadow(path: Any, finish: Finish) -> None:
    """Make a node in the lamp's scene let light through wherever its part is not opaque."""
    material = finish.material
    if material.alpha_mode != "OPAQUE":
        defined = ["HOLED", *_bind_maps(path, material, ["base", "motion"])]
        defined += ["CUT_OUT"] * (material.alpha_mode == "MASK")
        path.set_shader(nodes.shader("shadow", "holed", tuple(defined)))
        set_numbers(path, material, finish.unit)
