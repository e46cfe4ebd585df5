"""`versions`: list a project's earlier versions, and write one as a new project."""

import json
from argparse import Namespace
from pathlib import Path

from vrcanvas import files
from vrcanvas.document import versions as history
from vrcanvas.document.versions import Version
from vrcanvas.errors import UserError
from vrcanvas.writing import PROJECT


def _line(version: Version, path: Path) -> str:
    note = f"; {version.sequel}" if version.sequel else ""
    if version.path != path.resolve():
        note += f"  (as {version.path})"
    held = version.holdings or "empty"
    return f"{version.number:>7}  {version.moment:%Y-%m-%d %H:%M:%S}  {held}{note}"


def _as_json(version: Version) -> dict[str, object]:
    return {
        "version": version.number,
        "project": str(version.path),
        "time": version.moment.isoformat(timespec="seconds"),
        "holds": version.holdings,
        "deleted_next": version.deleted,
    }


def _restore(path: Path, kept: list[Version], number: int, output: Path | None) -> None:
    version = next((version for version in kept if version.number == number), None)
    if version is None:
        raise UserError(f"{path}: it has no version {number}; leave out --restore to list them")
    output = output or path.with_name(f"{path.stem} (version {number}){PROJECT}")
    if not files.is_project(output):
        raise UserError(f"{output}: a version is a project; end the name with {PROJECT}")
    history.restore(version, output, path)
    print(f"Wrote {output}, as the project was at {version.moment:%Y-%m-%d %H:%M:%S}.")


def versions(options: Namespace) -> None:
    path = options.file
    if options.output and options.restore is None:
        raise UserError("-o names a restored version; add --restore N, or leave it out")
    if path is None and options.restore is not None:
        raise UserError("--restore needs a project; name it first")
    if path and not files.is_project(path):
        raise UserError(f"{path}: only projects have versions; name a {PROJECT} file")
    kept = history.of_project(path) if path else history.every()
    if path and not kept and not path.exists():
        raise UserError(f"{path}: no such project, now or earlier; `vrcanvas versions` lists them")
    if options.restore is not None:
        _restore(path, kept, options.restore, options.output)
    elif options.json:
        print(json.dumps([_as_json(version) for version in kept], indent=2))
    elif not kept:
        print("There are no earlier versions yet. They are kept as a project is edited.")
    elif path:
        print("Version  Time                 Holds")
        for version in kept:
            print(_line(version, path))
        print("Add --restore N to write one of them as a new project.")
    else:
        latest = {version.path: version for version in kept}
        for version in sorted(latest.values()):
            print(f"{version.moment:%Y-%m-%d %H:%M}  {version.path}  ({version.holdings})")
        print("Name one of these projects to list its versions.")
