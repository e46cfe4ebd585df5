"""A mix as ordinary motion. All of it is slow, and is done in jobs."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from vrcanvas.controls import space
from vrcanvas.engine import delivery, scenery
from vrcanvas.engine.act import Act, prepare
from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.filming import Tableau
from vrcanvas.engine.tracks import takes
from vrcanvas.engine.tracks.mix import Mix, as_act, mixed
from vrcanvas.engine.tracks.track import Rig
from vrcanvas.motion.conform import conform
from vrcanvas.motion.stance import Stance


def _times(seconds: float) -> list[float]:
    return (np.arange(int(seconds * FPS + 1e-3) + 1) / FPS).tolist()


def _played(mix: Mix, performer: int, times: list[float]) -> Act:
    rig = mix.rigs[performer]
    poses, morphs = zip(*(mixed(rig, mix.layers[performer], time) for time in times), strict=True)
    act = as_act(rig, np.array(poses), np.array(morphs))
    return replace(act, clip=replace(act.clip, fps=FPS))


def flattened(mix: Mix, performer: int, span: tuple[float, float] | None, on_scenery: bool) -> Act:
    """One that was performed `on_scenery` is shown where it was, and not centred on a mark."""
    first, last = span or (0.0, mix.seconds(performer))
    clip = _played(mix, performer, [first + time for time in _times(last - first)]).clip
    return prepare(replace(clip, placed=on_scenery))


def as_take(track: int, rig: Rig, act: Act) -> takes.Take:
    """A clip on a rig's body, where the stage would show it."""
    clip = act.clip.carried(act.origin, -act.centre[2])
    return takes.of_clip(track, conform(clip, replace(rig.act.clip, fps=clip.fps)))


def staged(mix: Mix, tableau: Tableau, least: float = 0.0) -> Tableau:
    """With the mix in place of what its performers would play, and with its props and camera.

    It lasts at `least` so many seconds.
    """
    times, keys = _times(max(mix.seconds(), least)), iter(tableau.keys)
    performers = [
        (_played(mix, key, times) if key in mix.layers else act, mark)
        for (act, mark), key in zip(tableau.performers, keys, strict=False)
    ]
    extras = [layer.reel.layout for layers in mix.layers.values() for layer in layers]
    moments = [mix.at(t)[1:] for t in times] if any(e.camera or e.props for e in extras) else []
    props = []
    for prop, key in zip(tableau.props, keys, strict=True):
        if any(key in carried for carried, _ in moments):
            places = [carried.get(key, space.standing(*prop.mark)) for carried, _ in moments]
            prop = scenery.Prop(scenery.carried(prop.act, places, FPS), Stance())
        props.append(prop)
    camera = [(*placement.rotation, *placement.position) for _, placement in moments if placement]
    return tableau._replace(
        performers=performers,
        props=props,
        camera=np.array(camera) if camera else None,
        seconds=times[-1],
    )


def save_stage(mix: Mix, tableau: Tableau, path: Path, options: delivery.Options) -> list[str]:
    return delivery.save_stage(staged(mix, tableau), path, options)
