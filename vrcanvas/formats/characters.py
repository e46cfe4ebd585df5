"""The characters that come with vrcanvas, whose names stand for their files."""

from pathlib import Path

from vrcanvas import files

PIP = "Pip"
BUILT_IN = (PIP,)


def file_of(name: str) -> Path:
    return files.DATA / "assets" / "characters" / f"{name}.vrm"


def resolved(path: Path) -> Path:
    """The file of a built-in character that is named in any letter case; or else the path.

    A motion file always has an extension, so such a name hides none.
    """
    named = (name for name in BUILT_IN if name.casefold() == str(path).casefold())
    return next(map(file_of, named), path)
