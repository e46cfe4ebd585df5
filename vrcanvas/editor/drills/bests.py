"""A person's best score in each drill, which drills.json keeps."""

from pathlib import Path
from typing import Any

from vrcanvas import files
from vrcanvas.errors import UserError, reason

FORMAT, VERSION = "vrcanvas-drills", 1


def user_file() -> Path:
    return files.config_folder() / "drills.json"


def _check(table: Any) -> None:
    bests = table["bests"]
    if not isinstance(bests, dict):
        raise ValueError("'bests' is not a table of scores")
    for name, score in bests.items():
        if type(score) is not int or not 0 <= score <= 100:
            raise ValueError(f"the score of '{name}' is not a whole number from 0 to 100")


def read() -> dict[str, int]:
    if not user_file().exists():
        return {}
    return files.read_table(user_file(), FORMAT, VERSION, "drills' scores", _check)["bests"]


def keep(name: str, score: int) -> None:
    """Unless there is a better one, which another studio may have added."""
    bests, path = read(), user_file()
    bests[name] = max(score, bests.get(name, 0))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"{path}: cannot write it ({reason(error)}); check its access") from None
    files.write_table({"format": FORMAT, "version": VERSION, "bests": bests}, path)
