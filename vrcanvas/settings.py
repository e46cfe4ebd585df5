"""settings.prc: the defaults that ship with vrcanvas, under the user's own."""

from pathlib import Path

from vrcanvas import files, writing
from vrcanvas.errors import UserError, reason

PREFIX = "vrcanvas-"


def user_file() -> Path:
    return files.config_folder() / "settings.prc"


def _lines(path: Path) -> list[str]:
    try:
        return files.read_text(path).splitlines()
    except FileNotFoundError:
        return []
    except OSError as error:
        raise UserError(f"{path}: cannot read it ({reason(error)}); mend or remove it") from error


def _entry(line: str) -> tuple[str, str]:
    name, *value = line.split(" #")[0].split(maxsplit=1) or [""]
    return name.lower(), "".join(value).strip()


def entries(path: Path) -> list[tuple[int, str, str]]:
    """The line number, name and value of each setting in a file."""
    numbered = ((number, *_entry(line)) for number, line in enumerate(_lines(path), start=1))
    return [entry for entry in numbered if entry[1] and entry[1][0] != "#"]


def read(*paths: Path) -> dict[str, str]:
    """The defaults, overridden by each file in turn."""
    sources = (files.DATA / "settings.prc", *paths)
    return {name: value for path in sources for _, name, value in entries(path)}


def remember(name: str, value: str) -> None:
    """Set one line of the user's file, and leave the others as they are."""
    path = user_file()
    kept = [line for line in _lines(path) if _entry(line)[0] != name]
    path.parent.mkdir(parents=True, exist_ok=True)
    with writing.replacing(path) as scratch:
        scratch.write_text("\n".join([*kept, f"{name} {value}", ""]), encoding="utf-8")
