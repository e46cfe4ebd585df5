"""Sheets of swatches that between them have every feature of a material.

Each is made with its features or without them, which shows that a comparison would miss none.
"""

import numpy as np

from tests.support.swatches import (
    BLUE,
    GREEN,
    RED,
    YELLOW,
    Swatches,
    ball,
    card,
    moved,
    paint,
    quarters,
    ripples,
)

WHITE, GREY, GOLD = (1, 1, 1, 1), (0.5, 0.5, 0.5, 1), (1, 0.76, 0.34, 1)
PATCHES = quarters(RED, GREEN, BLUE, YELLOW)
HOLES = quarters((*RED, 255), (*GREEN, 170), (*BLUE, 90), (*YELLOW, 0))
CHEQUER = quarters((255,) * 3, (0,) * 3, (0,) * 3, (255,) * 3)
CLAMP, MIRROR, NEAREST = 33071, 33648, 9728


def _only_if(wanted):
    """A function that gives its keywords back, or drops them."""
    return lambda **features: features if wanted else {}


def _textured(sheet, feature):
    def add(name, use, shape=None, **more):
        sheet.add(name, (shape or card(), paint(WHITE, texture=use, **more)))

    patches, wide = sheet.texture(PATCHES), card()
    wide["TEXCOORD_0"] = 3 * wide["TEXCOORD_0"] - 1
    add("base map", feature(use=patches).get("use"))
    add("webp", feature(use=sheet.texture(PATCHES[::-1], "webp")).get("use"))
    add("transform", moved(patches, **feature(offset=[0.2, 0.1], rotation=0.5, scale=[1.5, 0.8])))
    add("nearest", sheet.texture(PATCHES[::16, ::16], **feature(magFilter=NEAREST)))
    add("mirrored", sheet.texture(PATCHES, **feature(wrapS=MIRROR, wrapT=MIRROR)), wide)
    add("clamped in v", sheet.texture(PATCHES, **feature(wrapT=CLAMP)), wide)
    add("cut-out", sheet.texture(HOLES), **feature(alphaMode="MASK", alphaCutoff=0.8))
    add("blended", sheet.texture(HOLES), **feature(alphaMode="BLEND"))
    add("unlit", patches, ball(), **feature(KHR_materials_unlit={}))


def _mapped(sheet, feature):
    """They all have every map, mostly with no effect, since each new mix is a slow new shader."""
    white, bumps = sheet.texture(quarters(*[(255,) * 3] * 4)), sheet.texture(ripples())
    chequer, patches = sheet.texture(CHEQUER), sheet.texture(PATCHES)

    def add(name, shape, features, **more):
        maps = {"finish": white, "occlusionTexture": white, "emissiveTexture": white}
        maps["normalTexture"] = bumps | {"scale": 0}
        turned = {"TEXCOORD_1": shape["TEXCOORD_0"][:, ::-1]}
        sheet.add(name, (shape | turned, paint(**{"colour": GREY} | maps | more | features)))

    sideways = card() | {"TANGENT": np.tile((0, 1, 0, -1), (4, 1))}
    flipped = card()
    flipped["TEXCOORD_0"] = flipped["TEXCOORD_0"] * (-1, 1)
    add("normal map", card(), feature(normalTexture=bumps))
    add("normal map, mirrored", flipped, feature(normalTexture=bumps))
    add("normal scale", card(), feature(normalTexture=bumps | {"scale": 0.3}), normalTexture=bumps)
    add("tangents", sideways if feature(wanted=True) else card(), {}, normalTexture=bumps)
    add(
        "finish map",
        ball(),
        feature(finish=sheet.texture(PATCHES[:, ::-1])),
        colour=GOLD,
        metallic=1,
        roughness=1,
    )
    add(
        "occlusion",
        card(),
        feature(occlusionTexture=chequer | {"strength": 0.9}),
        colour=(0.2, 0.2, 0.2, 1),
    )
    glow = {"colour": (0.1, 0.1, 0.1, 1), "emissiveFactor": [0.6, 0.6, 0.6]}
    add("emissive map", card(), feature(emissiveTexture=patches), **glow)
    second = feature(emissiveTexture=moved(patches, offset=[0.5, 0]) | {"texCoord": 1})
    add("second uv set", card(), second, emissiveTexture=moved(patches, offset=[0.5, 0]), **glow)


def physical(with_features=True):
    sheet, feature = Swatches(), _only_if(with_features)
    sheet.add("colour", (ball(), paint(**feature(colour=(0.1, 0.3, 0.8, 1)))))
    sheet.add(
        "gloss", (ball(), paint((0.01, 0.01, 0.01, 1), **{"roughness": 1} | feature(roughness=0.3)))
    )
    for name, roughness in (("mirror", 0.1), ("metal", 0.45), ("rough metal", 0.9)):
        sheet.add(name, (ball(), paint(GOLD, roughness=roughness, **feature(metallic=1))))
    sheet.add("emissive", (ball(), paint(**feature(emissiveFactor=[0, 0.4, 0.6]))))
    strength = feature(KHR_materials_emissive_strength={"emissiveStrength": 9})
    sheet.add("emissive strength", (ball(), paint(emissiveFactor=[0.5, 0.1, 0.02], **strength)))
    dull = feature(KHR_materials_specular={"specularFactor": 0})
    sheet.add("no specular", (ball(), paint((0.01, 0.01, 0.01, 1), **dull)))
    tints = feature(COLOR_0=np.array([RED, GREEN, BLUE, YELLOW]) / 255)
    sheet.add("vertex colours", (card() | tints, paint(WHITE)))
    sheet.add("two sides", (card(back=True), paint(**feature(doubleSided=True))))
    sheet.add("one side", (card(back=True), paint(doubleSided=not with_features)))
    depths = (0.2, 0.0, 0.1) if with_features else (0.0, 0.1, 0.2)
    panes = zip(depths, ((1, 0, 0, 0.6), (0, 1, 0, 0.6), (0, 0, 1, 0.6)), strict=True)
    sheet.add(
        "sorted", *((card(z, half=0.375), paint(tint, alphaMode="BLEND")) for z, tint in panes)
    )
    glass = paint((0.9, 0.9, 0.9, 0.5), alphaMode="BLEND", **feature(doubleSided=True))
    sheet.add("two blended sides", (ball(), glass))
    _textured(sheet, feature)
    _mapped(sheet, feature)
    return sheet


def toon(with_features=True):
    sheet, feature = Swatches(), _only_if(with_features)
    patches, chequer = sheet.texture(PATCHES), sheet.texture(CHEQUER)

    def mtoon(more=None, **fields):
        usual = {"specVersion": "1.0", "shadeColorFactor": [0.3, 0.1, 0.3]}
        return paint(
            **{"colour": (0.8, 0.6, 0.4, 1)} | (more or {}), VRMC_materials_mtoon=usual | fields
        )

    def add(name, features, shape=None, more=None, **fields):
        sheet.add(name, (shape or ball(0.36), mtoon(more, **fields | features)))

    add("shade", feature(shadeColorFactor=[0, 0.3, 0.7]))
    add("shift", feature(shadingShiftFactor=-0.6))
    add("toony", feature(shadingToonyFactor=0.1))
    dark = {"shadingShiftFactor": -1, "shadeColorFactor": [1, 1, 1]}
    add("shade map", feature(shadeMultiplyTexture=patches), **dark)
    add("shift map", feature(shadingShiftTexture=chequer | {"scale": -1}))
    rim = {"parametricRimColorFactor": [0, 0.4, 0.9], "parametricRimFresnelPowerFactor": 2}
    add("rim", feature(**rim))
    add("rim lift", feature(parametricRimLiftFactor=0.4), **rim)
    add("rim map", feature(rimMultiplyTexture=chequer), parametricRimLiftFactor=0.6, **rim)
    add("matcap", feature(matcapTexture=patches, matcapFactor=[0.6, 0.6, 0.6]))
    line = {"outlineWidthFactor": 0.09, "outlineColorFactor": [0, 0.8, 0.2]}
    world = line | {"outlineWidthMode": "worldCoordinates"}
    add("outline", feature(**world))
    add("unlit outline", feature(outlineLightingMixFactor=0), **world)
    add("outline map", feature(outlineWidthMultiplyTexture=chequer), **world)
    add(
        "screen outline",
        feature(outlineWidthMode="screenCoordinates"),
        **line | {"outlineWidthFactor": 0.04},
    )
    add("two-sided outline", feature(**world), more={"doubleSided": True})
    sheet.add("scaled outline", (ball(3.6), mtoon(**feature(**world))), scale=[0.1] * 3)
    painted = {"colour": WHITE, "texture": moved(patches, scale=[1.5, 1])}
    scroll = {"uvAnimationScrollXSpeedFactor": 0.4, "uvAnimationScrollYSpeedFactor": -0.2}
    add("scroll", feature(**scroll), card(), painted)
    add("turn", feature(uvAnimationRotationSpeedFactor=0.9), card(), painted)
    add("motion mask", feature(uvAnimationMaskTexture=chequer), card(), painted, **scroll)
    add("emissive", {}, more=feature(emissiveFactor=[0, 0.2, 0.6]))
    add(
        "normal map",
        {},
        card(),
        feature(normalTexture=sheet.texture(ripples())),
        shadingToonyFactor=0.7,
        shadingShiftFactor=-0.4,
    )
    red, blue = (
        {"colour": tint, "alphaMode": "BLEND"} for tint in ((1, 0, 0, 0.8), (0, 0, 1, 0.8))
    )
    for name, fields in (
        ("render order", {"renderQueueOffsetNumber": -3}),
        ("depth written", {"transparentWithZWrite": True}),
    ):
        sheet.add(
            name,
            (card(0.1, half=0.375), mtoon(red, **feature(**fields))),
            (card(half=0.375), mtoon(blue)),
        )
    return sheet


def toon_0(with_features=True):
    """As VRM 0 has it, over a plain material that must not show."""
    sheet, feature, listed = Swatches(), _only_if(with_features), []
    patches = sheet.texture(PATCHES)["index"]

    def mtoon(shape, shader="VRM/MToon", queue=2000, keyword="", **fields):
        fields = {"_Color": [0.9, 0.8, 0.7, 1], "_ShadeColor": [0.5, 0.3, 0.6, 1]} | fields
        listed.append(
            {
                "shader": shader,
                "renderQueue": queue,
                "keywordMap": {keyword: True},
                "floatProperties": {k: v for k, v in fields.items() if type(v) is float},
                "vectorProperties": {k: v for k, v in fields.items() if type(v) is list},
                "textureProperties": fields.get("maps", {}),
            }
        )
        return shape, paint()

    def add(name, features, shape=None, **fields):
        sheet.add(name, mtoon(shape or ball(0.36), **fields | features))

    painted = {"maps": {"_MainTex": patches}}
    add("colours", feature(_Color=[0.5, 0.7, 0.4, 1], _ShadeColor=[0.1, 0.2, 0.7, 1]))
    add("shift", feature(_ShadeShift=0.5, _ShadeToony=0.2))
    add("rim", feature(_RimColor=[0, 0.5, 0.9, 1], _RimFresnelPower=2.0, _RimLift=0.2))
    add("matcap", feature(maps={"_SphereAdd": patches}))
    add("emission", feature(_EmissionColor=[0, 0.4, 0.8, 1]))
    add(
        "outline", feature(_OutlineWidthMode=1.0), _OutlineWidth=9.0, _OutlineColor=[0, 0.7, 0.3, 1]
    )
    add("transform", feature(_MainTex=[0.2, 0.15, 1.5, 0.7]), card(), **painted)
    add("scroll", feature(_UvAnimScrollX=0.4, _UvAnimScrollY=0.2), card(), **painted)
    add("two sides", feature(_CullMode=0.0), card(back=True))
    holes = {"maps": {"_MainTex": sheet.texture(HOLES)["index"]}, "_Cutoff": 0.8}
    add("cut-out", feature(keyword="_ALPHATEST_ON"), card(), **holes)
    blend = {"keyword": "_ALPHABLEND_ON", "queue": 3000}
    near = mtoon(card(0.1, half=0.375), _Color=[1, 0, 0, 0.8], **blend | feature(queue=2990))
    sheet.add("render order", near, mtoon(card(half=0.375), _Color=[0, 0, 1, 0.8], **blend))
    sheet.json["extensions"] = {"VRM": {"materialProperties": listed}}
    return sheet
