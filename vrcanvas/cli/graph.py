"""`graph`: build a motion graph, and walk it along a path."""

from argparse import Namespace
from pathlib import Path

import numpy as np

from vrcanvas.cli import sources
from vrcanvas.console import say, warn_about
from vrcanvas.editor import tasks
from vrcanvas.engine import delivery
from vrcanvas.errors import UserError
from vrcanvas.formats import clips as formats
from vrcanvas.formats import paths
from vrcanvas.motion import floors
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.graph import building, following
from vrcanvas.motion.stance import Stance


def _chosen(files: list[Path], options: Namespace) -> list[Clip]:
    """`--clip` chooses among the animations of the files that have several."""
    loaded = [sources.load(path, options) for path in files]
    if not options.clips:
        return [clip for found in loaded for clip in found]
    lone = [found[0] for found in loaded if len(found) == 1]
    several = [clip for found in loaded if len(found) > 1 for clip in found]
    named = [formats.named(several or lone, name, files[0]) for name in options.clips]
    return named + lone if several else named


def graph(options: Namespace) -> None:
    if (options.follow is None) != (options.output is None):
        raise UserError(
            "--follow PATH.csv and -o OUT go together; with neither, it lists the graph"
        )
    if options.output:
        delivery.check(options.output, delivery.Options())
    found = tasks.find_motion_files(list(map(str, options.files)))
    for problem in found["problems"]:
        raise UserError(problem)
    clips = _chosen([Path(name) for name in found["files"]], options)
    built = building.build(clips, options.mirror)
    if options.follow is None:
        nodes = len(built.leaving)
        poses = "poses" if nodes > 1 else "pose"
        print(f"{len(built.actions)} actions, joined at {nodes} {poses}")
        for news in built.report():
            print(news)
        return
    for news in built.report():
        if building.ONLY_PATHS not in news:
            say(f"warning: {news}")
    skeleton = clips[0].skeleton
    up = skeleton.space.up if options.output.suffix.lower() == ".bvh" else "y"
    points, lines = paths.read(options.follow, up)
    try:
        walk = following.follow(built, points)
    except following.TooSharp as error:
        line = lines[int(np.linalg.norm(points - error.where, axis=1).argmin())]
        raise UserError(f"{options.follow}: line {line}: {error}") from None
    except UserError as error:
        raise UserError(f"{options.follow}: cannot follow it: {error}") from None
    if skeleton.model is None:  # its floor was only found by its joints, so it goes back there
        walk = walk.carried(Stance(), floors.level(clips[0]))
    warn_about(options.output, delivery.save([walk], options.output))
