"""How hot loops are compiled, and the array type that they work on."""

from collections.abc import Callable
from typing import Any, TypeVar

from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and run without the GIL.

    The cache sees a change only in the kernel's own file: after changing one that is called from
    another, delete the package's __pycache__ folders.
    """
    import numba  # on demand: what needs only `Array` shows the room before this has loaded

    return numba.njit(cache=True, nogil=True, error_model="numpy")(function)


def inline(function: Function) -> Function:
    """A helper of kernels. numba's cache sees a change to it only in the kernel's own file."""
    import numba

    return numba.njit(inline="always", error_model="numpy")(function)
