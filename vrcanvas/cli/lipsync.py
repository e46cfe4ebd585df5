"""`lipsync`: write a character who says what is in a sound file."""

from argparse import Namespace

from vrcanvas.cli import sources
from vrcanvas.console import say, warn_about
from vrcanvas.engine import delivery, lip_sync, mouths
from vrcanvas.errors import UserError
from vrcanvas.formats import sound

USUAL_FPS = 60.0


def lipsync(options: Namespace) -> None:
    output = options.output
    fps = delivery.exact_rate(sources.number(options.fps, "--fps", 1, 240) or USUAL_FPS)
    delivery.check(output, delivery.Options())
    heard, character = sound.read(options.file), sources.character(options)
    assert character
    mouth = mouths.required_mouth(character.skeleton, str(options.onto))
    if mouth.shapes and output.suffix.lower() == ".bvh":
        raise UserError(f"{output}: BVH cannot hold this character's {mouth.kind}; write .glb")
    clip = lip_sync.speaking(heard, character.skeleton, mouth, fps)
    if not (clip.morphs.any() or (clip.rotations != clip.rotations[0]).any()):
        say(f"warning: {options.file}: no voice was heard in it, so the mouth stays shut")
    warn_about(output, delivery.save([clip], output))
