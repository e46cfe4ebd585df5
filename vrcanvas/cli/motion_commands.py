"""`info` and `splice`."""

import json
from argparse import Namespace
from typing import Any

from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.schema import SCHEMA
from vrcanvas.cli import sources
from vrcanvas.console import warn_about
from vrcanvas.controls import parameters
from vrcanvas.document import database
from vrcanvas.engine import delivery
from vrcanvas.engine.records import CLIPS, PERFORMERS, TAKES
from vrcanvas.engine.shots.records import LANES
from vrcanvas.errors import UserError
from vrcanvas.files import is_project
from vrcanvas.formats import clips
from vrcanvas.formats.conventions import Overrides, unit_name
from vrcanvas.formats.gltf import expressions, mesh_list
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.motion import splice as splicing
from vrcanvas.motion.clip import Clip


def splice(options: Namespace) -> None:
    if len(options.files) < 2:
        raise UserError("splice needs two clips or more; to rewrite one, use convert")
    delivery.check(options.output, delivery.Options())
    blend = PARAMETERS.defaults(PARAMETERS.user_settings())[parameters.BLEND.address]
    if options.blend is not None:
        blend = parameters.BLEND.parse(options.blend, "--blend")
    names, parts = list(options.clips or ()), []
    for path in options.files:
        found = sources.load(path, options)
        parts.append(
            clips.named(found, names.pop(0), path) if names and len(found) > 1 else found[0]
        )
    if names:
        raise UserError(f"--clip {names[0]} is left over; give one for each file that has several")
    spliced = splicing.splice(parts, float(blend)).clip
    warn_about(options.output, delivery.save([spliced], options.output))


def _describe(clip: Clip) -> dict[str, Any]:
    skeleton = clip.skeleton
    kind, roles = "other", skeleton.anatomy.roles() if skeleton.anatomy else {}
    if skeleton.anatomy:
        kind = "quadruped" if skeleton.anatomy.on_all_fours else "humanoid"
    return {
        "name": clip.name,
        "frames": clip.frames,
        "fps": clip.fps,
        "seconds": clip.duration,
        "gaze": any(morph.kind == "gaze" for morph in clip.moving_morphs()),
        "rest_frame": clip.leads_with_rest,
        "units": unit_name(skeleton.space.metres_per_unit),
        "metres_per_unit": skeleton.space.metres_per_unit,
        "up": skeleton.space.up,
        "lift": round(skeleton.space.lift, 4),
        "skeleton": {
            "kind": kind,
            "size": round(skeleton.size, 3),
            "joints": skeleton.names,
            "parents": skeleton.parents.tolist(),
            "limbs": {
                role: skeleton.names[j] for role, j in roles.items() if j < len(skeleton.names)
            },
            "shapes": [morph.name for morph in skeleton.morphs if morph.kind == "shape"],
            "expressions": list(expressions.playable(skeleton))
            or [morph.name for morph in clip.moving_morphs() if morph.kind == "expression"],
        },
    }


def info(options: Namespace) -> None:
    path = options.file
    report: dict[str, Any] = {"file": str(path), "warnings": []}
    if is_project(path):
        document = database.read(path, SCHEMA, report["warnings"].append)
        report |= {"curves": len(document[CURVES]), "performers": len(document[PERFORMERS])}
        report |= {"tracks": len(document[LANES]), "takes": len(document[TAKES])}
        report["clips"] = [_describe(act.clip) for act in document[CLIPS].values()]
    else:
        found = clips.load_all(path, Overrides.parse(options.source_units, options.source_up))
        report |= {"clips": list(map(_describe, found)), "warnings": list(found[0].warnings)}
        model = found[0].skeleton.model
        meshes = mesh_list.listed(model) if model else []
        report["meshes"] = [mesh.name for mesh in meshes]
        report["height"] = round(mesh_list.height(meshes, ()), 3) if meshes else None
    print(json.dumps(report, indent=2) if options.json else "\n".join(_lines(report)))


def _lines(report: dict[str, Any]) -> list[str]:
    def length(clip: dict[str, Any]) -> str:
        frames = "1 frame" if clip["frames"] == 1 else f"{clip['frames']} frames"
        return f"{frames} at {clip['fps']:.5g} fps, {clip['seconds']:.2f} s"

    lines = [report["file"]]
    if "curves" in report:
        counts = {name: report[name] for name in ("curves", "performers", "tracks", "takes")} | {
            "clips": len(report["clips"])
        }
        lines += [f"  {name:<11}{count}" for name, count in counts.items()]
        lines += [f"  warning    {warning}" for warning in report["warnings"]]
        return lines + [f"    {clip['name']}: {length(clip)}" for clip in report["clips"]]

    clip = report["clips"][0]
    skeleton, lift = clip["skeleton"], clip["lift"]
    units = f"{clip['units'] or 'arbitrary'} ({clip['metres_per_unit']:g} m each)"
    units += f", {clip['up'].upper()} up"
    for entry in report["clips"]:
        name = f"{entry['name']}: " if len(report["clips"]) > 1 else ""
        rest = ", after a T-pose frame" if entry["rest_frame"] else ""
        lines.append(f"  clip      {name}{length(entry)}{rest}")
    if report["meshes"]:
        lines.append(f"  meshes    {', '.join(report['meshes'])}")
        lines.append(f"  height    {report['height']:.2f} m")
    if skeleton["shapes"]:
        lines.append(f"  shapes    {', '.join(skeleton['shapes'])}")
    if face := skeleton["expressions"] + ["gaze"] * clip["gaze"]:
        lines.append(f"  face      {', '.join(face)}")
    if lift:
        units += f"; moved {lift:+.2f} m onto the floor"
    lines.append(f"  units     {units}")
    lines += [f"  warning   {warning}" for warning in report["warnings"]]
    joints = len(skeleton["joints"])
    count = f"{joints} joints" if joints > 1 else f"{joints} joint"
    lines.append(f"  skeleton  {skeleton['kind']}, {count}, {skeleton['size']:.2f} m")
    roles = {name: f"  ({role})" for role, name in skeleton["limbs"].items()}
    depths: list[int] = []
    for name, parent in zip(skeleton["joints"], skeleton["parents"], strict=True):
        depths.append(depths[parent] + 1 if parent >= 0 else 2)
        lines.append("  " * depths[-1] + name + roles.get(name, ""))
    return lines
