"""Which joints a VRM character declares to be its humanoid bones, under the names that VMC uses."""

from vrcanvas.formats.gltf import rig
from vrcanvas.formats.gltf.asset import Asset
from vrcanvas.motion.skeleton import Model, Skeleton

# VRM 1 names a thumb's bones one further in than VRM 0 and VMC do.
_VRM_1_THUMB = {"ThumbProximal": "ThumbIntermediate", "ThumbMetacarpal": "ThumbProximal"}


def bones(skeleton: Skeleton) -> dict[str, int]:
    """The joint of each, such as "LeftEye". Empty for a character that is no VRM."""
    return skeleton.model.bones if skeleton.model else {}


def read(model: Model) -> dict[str, int]:
    asset, found = Asset(model.glb), {}
    is_vrm_1 = asset.json.get("extensions", {}).keys() & {"VRMC_vrm", "VRMC_vrm_animation"}
    for declared, node in rig.vrm_bones(asset).items():
        name = str(declared)
        for vrm_1_name, vmc_name in _VRM_1_THUMB.items() if is_vrm_1 else ():
            name = name.replace(vrm_1_name, vmc_name)
        if node in model.nodes:
            found[name[:1].upper() + name[1:]] = model.nodes.index(node)
    return found


def joint_names(skeleton: Skeleton) -> list[str]:
    """Each joint's humanoid bone, or else the name that its maker gave it."""
    declared = {joint: name for name, joint in bones(skeleton).items()}
    return [declared.get(joint, name) for joint, name in enumerate(skeleton.names)]
