"""Fuzz the OSC decoder: python -m tools.fuzz_osc SEEDS_FOLDER -runs=100000 -seed=1"""

import sys
import warnings

import atheris
import numpy as np

import vrcanvas.editor.remote  # noqa: F401 (loaded first, so that it is not instrumented)

with atheris.instrument_imports(
    include=["vrcanvas"], exclude=["vrcanvas.bridges.osc.vmc"]
):  # kernels
    from vrcanvas.bridges.osc import profiles
    from vrcanvas.bridges.osc.decoder import Decoder

DECODER = Decoder(profiles.load())


def try_one(data: bytes) -> None:
    for _ in range(2):  # the second time it may have a known layout
        DECODER.feed(data, ("127.0.0.1", 1), 0.0)
    DECODER.feed_vicon(data, ("127.0.0.1", 1), 0.0)
    for signal in DECODER.take():
        for part in signal:
            is_numbers = isinstance(part, np.ndarray | float) or (
                isinstance(part, tuple) and part and not isinstance(part[0], str)
            )
            if is_numbers and not np.isfinite(np.array(part, float)).all():
                raise AssertionError(f"{signal} holds NaN")


if __name__ == "__main__":
    warnings.simplefilter("error", RuntimeWarning)
    atheris.Setup(sys.argv, try_one)
    atheris.Fuzz()
