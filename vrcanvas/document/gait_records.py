"""The gait's records as JSON and arrays. Decoding raises ValueError for a damaged one."""

from typing import Any

import numpy as np

from vrcanvas.formats.pictures import Picture
from vrcanvas.instruments.gait import design, library
from vrcanvas.kernels import Array

TABLES = ("shapes", "designs", "pictures")


def split(table: str, value: Any) -> tuple[Any, dict[str, Array]]:
    if table == "pictures":
        return {}, {"pixels": value.pixels}
    return library.shape_table(value) if table == "shapes" else design.to_table(value), {}


def join(table: str, fields: Any, arrays: dict[str, Array]) -> Any:
    if table != "pictures":
        return library.shape_from(fields) if table == "shapes" else design.from_table(fields)
    if arrays["pixels"].shape[2:] != (3,) or not arrays["pixels"].size:
        raise ValueError("it is not a picture")
    return Picture(arrays["pixels"].astype(np.uint8))
