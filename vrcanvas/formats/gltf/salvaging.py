"""Save what can be saved of data that breaks glTF's rules, where other players carry on too."""

import numpy as np

from vrcanvas.formats.gltf import references
from vrcanvas.formats.gltf.asset import Asset, Json
from vrcanvas.formats.gltf.builder import bytes_of
from vrcanvas.kernels import Array

FLOAT = 5126


def _is_empty(asset: Asset, primitive: Json) -> bool:
    if "POSITION" not in primitive["attributes"]:
        return True
    used = (
        primitive["attributes"]["POSITION"],
        *([primitive["indices"]] if "indices" in primitive else ()),
    )
    return any(asset.item("accessors", index)["count"] == 0 for index in used)


def _drop_empty_primitives(asset: Asset) -> None:
    """A mesh must have a primitive, so one that has none left gets a point, and no node."""
    emptied = set()
    for number, mesh in enumerate(asset.all("meshes")):
        mesh["primitives"] = [part for part in mesh["primitives"] if not _is_empty(asset, part)]
        for part in mesh["primitives"]:
            for table in (part["attributes"], *(part.get("targets") or ())):
                for name in [n for n in table if asset.item("accessors", table[n])["count"] == 0]:
                    del table[name]
        if not mesh["primitives"]:
            emptied.add(number)
            point = _add_accessor(asset, np.zeros((1, 3)), "VEC3")
            mesh["primitives"] = [{"attributes": {"POSITION": point}, "mode": 0}]
            mesh.pop("weights", None)
    for node in asset.all("nodes") if emptied else ():
        for key in ("mesh", "skin", "weights") if node.get("mesh") in emptied else ():
            node.pop(key, None)
    # An unknown extension may keep even those that nothing uses, by their numbers.
    for index, accessor in enumerate(asset.all("accessors")):
        if accessor["count"] == 0:
            asset.all("accessors")[index] = {"componentType": FLOAT, "count": 1, "type": "SCALAR"}
    for index, view in enumerate(asset.all("bufferViews")):
        if view["byteLength"] == 0:
            asset.all("bufferViews")[index] = asset.add_buffer(memoryview(bytes(4)))


def _add_accessor(asset: Asset, values: Array, kind: str) -> int:
    views = asset.json.setdefault("bufferViews", [])
    views.append(asset.add_buffer(bytes_of(values.astype("<f4"))))
    accessors = asset.json.setdefault("accessors", [])
    accessors.append(
        {"bufferView": len(views) - 1, "componentType": FLOAT, "count": len(values), "type": kind}
    )
    return len(accessors) - 1


class _Numbers:
    """Replaces accessors that hold NaN or infinity, or keys out of order."""

    def __init__(self, asset: Asset) -> None:
        self._asset, self._checked = asset, set[int]()
        self.found: dict[str, None] = {}  # in words, what had no numbers
        self.has_sorted = False

    def _unsound(self, index: int) -> Array | None:
        """A copy of its values, if any is not finite and it has not been seen before."""
        accessor = self._asset.item("accessors", index)
        is_plain = "bufferView" in accessor and "sparse" not in accessor
        if index in self._checked or accessor["componentType"] != FLOAT or not is_plain:
            return None
        self._checked.add(index)
        values = self._asset.stored(index)
        return None if np.isfinite(values).all() else values.copy()

    def _replace(self, index: int, values: Array, what: str) -> None:
        accessors = self._asset.all("accessors")
        _add_accessor(self._asset, values, accessors[index]["type"])
        accessors[index] = accessors.pop()
        self.found[what] = None

    def attributes(self, primitive: Json) -> None:
        """A vertex that has no place cannot be saved. Zeros in the others are mended later."""
        others = [index for name, index in primitive["attributes"].items() if name != "POSITION"]
        others += [index for target in primitive.get("targets") or () for index in target.values()]
        for index in others:
            if (values := self._unsound(index)) is not None:
                self._replace(index, np.nan_to_num(values, posinf=0, neginf=0), "vertices")

    def binds(self, index: int) -> None:
        """A bone that was scaled to nothing has no inverse."""
        if (values := self._unsound(index)) is not None:
            values[~np.isfinite(values).all(axis=1)] = np.eye(4).ravel()
            self._replace(index, values, "bind matrices")

    def keys(self, sampler: Json) -> None:
        """A key that has no value takes the one before it."""
        asset, times = self._asset, self._asset.raw(sampler["input"])[:, 0]
        if (values := self._unsound(sampler["output"])) is not None:
            rows = values.reshape(len(times), -1)
            if (is_sound := np.isfinite(rows).all(axis=1)).any():
                latest = np.where(is_sound, np.arange(len(rows)), is_sound.argmax())
                held = rows[np.maximum.accumulate(latest)].reshape(values.shape)
                self._replace(sampler["output"], held, "keys")
        if (times[1:] < times[:-1]).any():
            order, self.has_sorted = np.argsort(times, kind="stable"), True
            for part in ("input", "output"):
                values, kind = (
                    asset.numbers(sampler[part]),
                    asset.item("accessors", sampler[part])["type"],
                )
                in_order = values.reshape(len(times), -1)[order].reshape(values.shape)
                sampler[part] = _add_accessor(asset, in_order, kind)


def salvage(asset: Asset) -> list[str]:
    """Changes the asset, and returns warnings."""
    numbers = _Numbers(asset)
    for animation in asset.all("animations"):
        samplers = animation.setdefault("samplers", [])
        keyless = [
            n for n, s in enumerate(samplers) if not asset.item("accessors", s["input"])["count"]
        ]
        channels = [c for c in animation.get("channels", ()) if c["sampler"] not in keyless]
        for channel in channels if keyless else ():
            channel["sampler"] -= sum(number < channel["sampler"] for number in keyless)
        animation["samplers"] = [s for number, s in enumerate(samplers) if number not in keyless]
        animation["channels"] = channels
        for sampler in animation["samplers"]:
            numbers.keys(sampler)
    _drop_empty_primitives(asset)
    for primitive in references.primitives(asset.json):
        numbers.attributes(primitive)
    for skin in asset.all("skins"):
        if "inverseBindMatrices" in skin:
            numbers.binds(skin["inverseBindMatrices"])
    warnings = ["some keys were out of order, and have been sorted by time"] * numbers.has_sorted
    if numbers.found:
        warnings.append(
            f"some of its {' and '.join(numbers.found)} held NaN or infinity, and were mended"
        )
    return warnings
