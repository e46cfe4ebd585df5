"""VRM 0's materials, which are Unity's properties, as VRM 1 would have them."""

import math

from vrcanvas.formats.gltf.asset import Json
from vrcanvas.formats.gltf.lenient import entry, number, numbers, table

MTOON = "VRMC_materials_mtoon"
UNLIT = "is unlit"  # our mark on a material that has MToon's order of drawing, but no shading
GAMMA = 2.2
_UNLIT_MODES = {
    "VRM/UnlitTexture": "OPAQUE",
    "VRM/UnlitCutout": "MASK",
    "VRM/UnlitTransparent": "BLEND",
    "VRM/UnlitTransparentZWrite": "BLEND",
}
_OUTLINE_MODES = ("none", "worldCoordinates", "screenCoordinates")


def _alpha_mode(properties: Json) -> str:
    keywords = table(properties, "keywordMap")
    mode = "MASK" if keywords.get("_ALPHATEST_ON") else "OPAQUE"
    mode = "BLEND" if keywords.get("_ALPHABLEND_ON") else mode
    return _UNLIT_MODES.get(str(properties.get("shader")), mode)


def _writes_depth(properties: Json) -> bool:
    by_shader = properties.get("shader") == "VRM/UnlitTransparentZWrite"
    return by_shader or number(table(properties, "floatProperties"), "_ZWrite", 0) == 1


def _queue_offset(properties: Json, everyone: list[Json]) -> int:
    """Its rank among the blended materials of its kind: up from 0, or for most, up to 0."""
    writes_depth, queue = _writes_depth(properties), number(properties, "renderQueue", 0)
    queues = {
        number(other, "renderQueue", 0)
        for other in everyone
        if _alpha_mode(other) == "BLEND" and _writes_depth(other) == writes_depth
    }
    if writes_depth:
        return sum(other < queue for other in queues)
    return -sum(other > queue for other in queues)


def _colour(properties: Json, name: str, default: tuple[float, ...]) -> list[float]:
    red, green, blue, *opacity = numbers(table(properties, "vectorProperties"), name, default, 0.0)
    return [red**GAMMA, green**GAMMA, blue**GAMMA, *opacity]


def _texture(properties: Json, name: str) -> Json | None:
    """Every texture but the matcap lies as the main one does. Unity's v runs upwards."""
    index = table(properties, "textureProperties").get(name)
    u, v, wide, high = numbers(table(properties, "vectorProperties"), "_MainTex", (0, 0, 1, 1))
    move = {"offset": [u, 1 - high - v], "scale": [wide, high]} if name != "_SphereAdd" else {}
    use = {"index": index, "extensions": {"KHR_texture_transform": move}}
    return None if index is None else use


def _mtoon(properties: Json) -> Json:
    floats = table(properties, "floatProperties")
    shift, toony = number(floats, "_ShadeShift", 0), number(floats, "_ShadeToony", 0.9)
    toony += (1 - toony) * (0.5 + 0.5 * shift)
    is_outline_lit = number(floats, "_OutlineColorMode", 0) == 1
    return {
        "shadeColorFactor": _colour(properties, "_ShadeColor", (0.97, 0.81, 0.86)),
        "shadeMultiplyTexture": _texture(properties, "_ShadeTexture"),
        "shadingShiftFactor": toony - shift - 1,
        "shadingToonyFactor": toony,
        "giEqualizationFactor": 1 - number(floats, "_IndirectLightIntensity", 0.1),
        "matcapTexture": _texture(properties, "_SphereAdd"),
        "parametricRimColorFactor": _colour(properties, "_RimColor", (0, 0, 0)),
        "parametricRimFresnelPowerFactor": number(floats, "_RimFresnelPower", 1),
        "parametricRimLiftFactor": number(floats, "_RimLift", 0),
        "rimLightingMixFactor": number(floats, "_RimLightingMix", 0),
        "rimMultiplyTexture": _texture(properties, "_RimTexture"),
        "outlineWidthMode": _OUTLINE_MODES[int(number(floats, "_OutlineWidthMode", 0, 0, 2))],
        "outlineWidthFactor": number(floats, "_OutlineWidth", 0) / 100,
        "outlineWidthMultiplyTexture": _texture(properties, "_OutlineWidthTexture"),
        "outlineColorFactor": _colour(properties, "_OutlineColor", (0, 0, 0)),
        "outlineLightingMixFactor": number(floats, "_OutlineLightingMix", 1) * is_outline_lit,
        "uvAnimationMaskTexture": _texture(properties, "_UvAnimMaskTexture"),
        "uvAnimationScrollXSpeedFactor": number(floats, "_UvAnimScrollX", 0),
        "uvAnimationScrollYSpeedFactor": -number(floats, "_UvAnimScrollY", 0),
        "uvAnimationRotationSpeedFactor": math.tau * number(floats, "_UvAnimRotation", 0),
    }


def upgraded(document: Json, index: int) -> Json | None:
    """A material's fields, or None unless VRM 0 gives it one of its own shaders."""
    vrm = table(document, "extensions", "VRM")
    properties = entry(vrm, "materialProperties", index)
    shader, floats = str(properties.get("shader")), table(properties, "floatProperties")
    is_unlit = shader in _UNLIT_MODES
    if shader != "VRM/MToon" and not is_unlit:
        return None
    normal = _texture(properties, "_BumpMap")
    order = {
        "transparentWithZWrite": _writes_depth(properties),
        "renderQueueOffsetNumber": _queue_offset(
            properties, [table(other) for other in vrm["materialProperties"]]
        ),
    }
    is_two_sided = entry(document, "materials", index).get("doubleSided")
    return {
        "pbrMetallicRoughness": {
            "baseColorFactor": _colour(properties, "_Color", (1, 1, 1, 1)),
            "baseColorTexture": _texture(properties, "_MainTex"),
        },
        "normalTexture": normal and normal | {"scale": number(floats, "_BumpScale", 1)},
        "emissiveFactor": _colour(properties, "_EmissionColor", (0, 0, 0)),
        "emissiveTexture": _texture(properties, "_EmissionMap"),
        "alphaMode": _alpha_mode(properties),
        "alphaCutoff": number(floats, "_Cutoff", 0.5),
        "doubleSided": is_two_sided if is_unlit else number(floats, "_CullMode", 2) == 0,
        "extensions": {MTOON: _mtoon(properties) | order},
        UNLIT: is_unlit,
    }
