"""How hot loops are compiled, and the array type that they work on."""

import functools
import hashlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parent.parent  # the folder that holds the package
# The only form in which the package imports itself; a test holds it to that.
_IMPORT = re.compile(r"^ *from (vrcanvas[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


class _Source(NamedTuple):
    checksum: bytes
    imports: tuple[str, ...]  # modules, and names within them


@functools.cache
def _source(module: str) -> _Source | None:
    """None for a name that is no module of the package."""
    stem = _ROOT.joinpath(*module.split("."))
    for path in (stem.with_suffix(".py"), stem / "__init__.py"):
        if path.is_file():
            text, imports = path.read_text("utf-8"), []
            for parent, names in _IMPORT.findall(text):
                # The package's own __init__ holds only its public functions, which no kernel calls.
                imports += [parent] if parent != "vrcanvas" else []
                imports += [f"{parent}.{name}" for name in re.findall(r"\w+", names)]
            return _Source(hashlib.sha256(text.encode()).digest(), tuple(imports))
    return None


@functools.cache
def _fingerprint(module: str) -> str:
    """Changes with a module's source, and with that of all that it imports, however indirectly."""
    checksums: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in checksums and (source := _source(name)):
            checksums[name] = source.checksum
            waiting += source.imports
    return hashlib.sha256(b"".join(sorted(checksums.values()))).hexdigest()[:16]


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and run without the GIL."""
    import numba  # on demand: what needs only `Array` shows the room before this has loaded

    # numba compiles helpers and constants into a kernel, but checks its cache against the kernel's
    # own file alone. It files the cache under this name, so changed sources find nothing there.
    function.__qualname__ += f"_{_fingerprint(function.__module__)}"
    return numba.njit(cache=True, nogil=True, error_model="numpy")(function)


def inline(function: Function) -> Function:
    """A helper of kernels, compiled into each that calls it."""
    import numba

    _source(function.__module__)  # read as it is imported, in case it is updated while we run
    return numba.njit(inline="always", error_model="numpy")(function)
