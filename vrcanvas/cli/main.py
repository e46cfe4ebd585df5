"""The command line. Each command's module is imported only when it is run."""

import argparse
import functools
import glob
import importlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from vrcanvas import __version__, writing
from vrcanvas.console import say
from vrcanvas.errors import UserError

VR_CHOICES = ("auto", "openvr", "openxr", "trackers", "off")
COMMANDS = {  # each one's module, and what it does
    "info": ("motion_commands", "describe a motion file or a project"),
    "convert": ("convert", "write motion or a shot in another format, or on another character"),
    "splice": ("motion_commands", "join clips as the canvas does, on the first one's skeleton"),
    "graph": ("graph", "build a motion graph from clips, and walk it along a path"),
    "gait": ("gait", "write cycles of a quadruped's walk, trot or gallop"),
    "lipsync": ("lipsync", "move a character's mouth to the speech in a sound file"),
    "show": ("show", "run a project's cues for an audience, locked against edits"),
    "join": ("joining", "play roles on a stage that another machine hosts"),
    "screen": ("joining", "run one of the screens of a show that another machine hosts"),
    "demo": ("demo", "write a short show, made from what is built in"),
    "volume": ("volume", "show a stream of voxels in a virtual dome"),
    "render": ("render", "make a picture or a video of a clip or a project, with no display"),
    "replay": ("replay", "play recorded input through the studio's tools"),
    "versions": ("versions", "list a project's earlier versions, or restore one"),
    "doctor": ("doctor", "check graphics, VR and ports, and say what to do about each"),
}
_OUTPUTS = ("output", "screenshot", "record")  # every other path in the options is read
_GAIT_FLAGS = {
    "shape": "horse, zebra, lion, cheetah, tiger, leopard, dog, bear, one of yours, or a file",
    "gait": "0 walks, 10 trots, 20 gallops (default: 0)",
    "speed": "0 to 2 (default: 1)",
    "weight": "-50 light to 50 heavy",
    "age": "-50 young to 50 old",
    "danger": "-50 prey to 50 predator",
    "gallop": "transverse or rotary (default: as the shape does)",
    "lead": "the leading foreleg, left or right",
    "frames": "of a cycle, to set that by hand",
    "cycles": "how many (default: 1)",
    "fps": "frames a second (default: 60)",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, epilog: str | None = None) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(
            prog, None, description, epilog, formatter_class=formatter, allow_abbrev=False
        )

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see {self.prog} --help\n")

    def source_options(self) -> None:
        units = "units of the files read: m, dm, cm, mm, in, ft, cmu, or metres per unit"
        self.add_argument("--source-units", metavar="UNIT", help=f"{units} (default: guessed)")
        axis = "their up axis: x, y, z, or as --source-up=-y (default: guessed)"
        self.add_argument("--source-up", metavar="AXIS", help=axis)

    def port_options(self) -> None:
        add = functools.partial(self.add_argument, action="append")
        add("--osc-port", metavar="PORT", help="for OSC over UDP and TCP, or off (default: 7770)")
        add("--vicon-port", metavar="PORT", help="for Vicon's UDP object stream, usually 51001")
        add("--face-port", metavar="PORT", help="for phones' faces, usually 49983 or 11111")
        add("--listen", metavar="ADDRESS", help="of this machine, to open the ports to a network")

    def network_options(self) -> None:
        self.port_options()
        add = functools.partial(self.add_argument, action="append")
        add("--allow", metavar="ADDRESS", help="hear only this address or subnet; may be repeated")
        add("--qtm", metavar="HOST[:PORT]", help="ask Qualisys Track Manager to stream")
        add("--ifacialmocap", metavar="HOST", help="ask a phone's iFacialMocap to send")
        add("--vmc-to", metavar="HOST:PORT[/N]", help="stream performer N (default: 1) as VMC")
        add("--joints-to", metavar="HOST:PORT", help="stream every performer's joint positions")
        volume = "stream voxels: osc://HOST, multivox://HOST or ddp://HOST/16x16x16"
        add("--volume-to", metavar="URL", help=volume)
        hint = "let players and screens join; from other machines if it has an address"
        add("--host", metavar="[ADDRESS:]PORT", help=hint)
        add("--web", metavar="PORT", help="serve the operator's page")

    def device_options(self) -> None:
        add = self.add_argument
        add("--vr", choices=VR_CHOICES, default="auto", help="which VR runtime (default: auto)")
        add("--headless", action="store_true", help="open no window")
        add("--microphone", action="store_true", help="turn the microphone on, for lip sync")


def _studio_parser() -> _Parser:
    listing = "\n".join(f"  {name:10}{summary}" for name, (_, summary) in COMMANDS.items())
    parser = _Parser(
        "vrcanvas",
        "Open the studio: draw, cut and splice motion on a canvas, in VR or at a desk.",
        f"other commands (each takes --help):\n{listing}",
    )
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="a .vrcanvas project (made if it is new), BVH, FBX or glTF files, or folders of them",
    )
    parser.device_options()
    add("--record", type=Path, metavar="FILE.input", help="record all input, for `replay`")
    parser.source_options()
    parser.network_options()
    add("--version", action="version", version=f"vrcanvas {__version__}")
    return parser


def _command_parser(name: str) -> _Parser:
    summary = COMMANDS[name][1]
    parser = _Parser(f"vrcanvas {name}", f"{summary[0].upper()}{summary[1:]}.")
    add = parser.add_argument
    if name in ("info", "convert", "render", "replay"):
        add("file", type=Path, metavar={"convert": "IN", "replay": "FILE.input"}.get(name, "FILE"))
    if name in ("info", "doctor", "versions"):
        add("--json", action="store_true", help="print JSON")
    if name == "convert":
        add(
            "output",
            type=Path,
            metavar="OUT",
            help=".bvh, .glb, .fbx or .vrma; or a folder, if IN is one",
        )
        add(
            "--format",
            choices=("bvh", "glb", "fbx", "vrma"),
            help="of the files written into a folder",
        )
        either = parser.add_mutually_exclusive_group().add_argument
        either("--in-place", action="store_true", help="take out travel over the floor")
        either("--root-motion", action="store_true", help="make cycles on the spot travel")
        add("--lock-feet", action="store_true", help="hold planted feet still")
        add(
            "--units",
            metavar="UNIT",
            help="of a BVH output: m, cm, mm, in… (default: as they were)",
        )
        add("--up", metavar="AXIS", help="of a BVH output: y or z (default: as it was)")
        add("--reduce", metavar="MM", help="drop a GLB's keys, moving no joint by more than this")
        add(
            "--scale",
            metavar="FACTOR",
            help="make the character and its strides so many times larger",
        )
        add("--height", metavar="LENGTH", help="scale it to this height, such as 1.2m or 150cm")
    elif name == "splice":
        add("files", nargs="+", type=Path, metavar="CLIP", help="two or more, in order")
        add("-o", "--output", type=Path, required=True, metavar="OUT")
        add(
            "--clip",
            action="append",
            dest="clips",
            metavar="NAME",
            help="for each file of several animations, in order",
        )
        add("--blend", metavar="SECONDS", help="length of each blend, 0 to 2 (default: 0.3)")
    elif name == "graph":
        add(
            "files",
            nargs="+",
            type=Path,
            metavar="CLIP",
            help="or folders; the first gives the skeleton",
        )
        add("--follow", type=Path, metavar="PATH.csv", help="rows of x,z in metres")
        add("-o", "--output", type=Path, metavar="OUT")
        add("--mirror", action="store_true", help="add each clip's mirror image")
        hint = "take only this one of a file's animations; it may be repeated"
        add("--clip", action="append", dest="clips", metavar="NAME", help=hint)
    elif name == "gait":
        add("-o", "--output", type=Path, required=True, metavar="OUT", help=".bvh, .glb or .fbx")
        for flag, about in _GAIT_FLAGS.items():
            add(f"--{flag}", help=about)
        add("--in-place", action="store_true", help="do not travel")
        add("--settings", type=Path, metavar="FILE.gait", help="start from an earlier cycle's")
    elif name == "lipsync":
        add("file", type=Path, metavar="SOUND", help="a WAV, FLAC, Ogg, Opus or MP3 file")
        hint = "Pip, or a file with VRM visemes, Oculus or ARKit shapes, or a jaw"
        add("--onto", type=Path, required=True, metavar="CHARACTER", help=hint)
        add("-o", "--output", type=Path, required=True, metavar="OUT", help=".glb, .fbx or .vrma")
        add("--fps", metavar="RATE", help="frames a second (default: 60)")
    elif name == "show":
        add("file", type=Path, metavar="PROJECT")
        add("--check", action="store_true", help="only check assets, devices, ports and screens")
        add("--resume", action="store_true", help="return to the cue that was last fired")
        add("--venue", metavar="NAME", help="whose screens to open (default: the last chosen)")
        parser.device_options()
        parser.network_options()
    elif name in ("join", "screen"):
        add("place", metavar="HOST:PORT", help="as the host's --host has it")
        whose = (
            "yours, to which roles are given" if name == "join" else "of one of the venue's screens"
        )
        add("--name", required=True, help=whose)
        if name == "join":
            parser.device_options()
            parser.port_options()
            add("--allow", action="append", metavar="ADDRESS", help="hear gear only from here")
            add("--ifacialmocap", action="append", metavar="HOST", help="ask a phone to send")
        else:
            add("--headless", action="store_true", help="open no window, to try the link")
    elif name == "demo":
        add("-o", "--output", type=Path, required=True, metavar="demo.vrcanvas")
    elif name == "volume":
        add("--port", help="to listen on (default: 7771)")
        add("--listen", metavar="ADDRESS", help="of this machine, to open the port to a network")
        add("--screenshot", type=Path, metavar="PNG", help="save the first whole frame, and end")
    elif name == "render":
        add("--quilt", metavar="DEVICE", help="a Looking Glass quilt: portrait, go, and others")
        add(
            "-o",
            "--output",
            type=Path,
            required=True,
            metavar="OUT",
            help="a.png, a.mp4, or a sequence: a_####.png",
        )
        add("--sheet", type=int, metavar="N", help="make a contact sheet of N key poses")
        add("--alpha", action="store_true", help="leave out the room, and make it transparent")
        add(
            "--camera",
            metavar="X,Y,Z[,X,Y,Z]",
            help="where it stands and looks, in metres (default: it follows)",
        )
        add(
            "--frame",
            type=int,
            metavar="N",
            help="of a clip or --shot, from 1 (default: the middle)",
        )
        add("--size", metavar="WxH", help="in pixels (default: 1600x900)")
    elif name == "replay":
        add("-o", "--output", type=Path, metavar="CLIP", help="export the last clip made")
        add("--screenshot", type=Path, metavar="PNG", help="save a picture of the end")
    elif name == "versions":
        add("file", nargs="?", type=Path, metavar="PROJECT", help="with none, list the projects")
        add("--restore", type=int, metavar="N", help="write version N as a new project")
        add("-o", "--output", type=Path, metavar="OUT", help="its name (default: beside PROJECT)")
    elif name == "doctor":
        parser.port_options()
        add("--vr", choices=VR_CHOICES, default="auto", help="which VR runtime (default: auto)")
    if name in ("convert", "render"):
        add("--clip", metavar="NAME", help="one of a file's animations or takes")
        add(
            "--onto",
            type=Path,
            metavar="CHARACTER",
            help="play it on Pip, or on this glTF, FBX or BVH character",
        )
        add("--shot", metavar="NAME", help="of a project (default: the one that was last open)")
        add("--performer", metavar="NAME", help="only this one of a project's performers")
        hint = (
            "show marionettes' strings and bars (default: only in pictures, as the audience does)"
        )
        add("--strings", action=argparse.BooleanOptionalAction, help=hint)
        add("--fps", metavar="RATE", help="frames a second, such as 30 or 23.976")
        hint = "leave out a mesh that `info` lists; may be repeated, and may have * and ?"
        add("--hide", action="append", metavar="MESH", help=hint)
    if name in ("info", "convert", "splice", "graph", "render"):
        parser.source_options()
    return parser


def _matches(word: str) -> list[str]:
    """Brackets are ordinary in file names."""
    pattern = word.replace("[", "[[]")
    found = glob.glob(pattern) if "*" in word else []  # noqa: PTH207 (it may be absolute)
    return sorted(found) or [word]


def _run(command: Callable[[argparse.Namespace], int | None], options: argparse.Namespace) -> int:
    """No output replaces an input. What the options alone show is refused before any work."""
    named = [
        (option, path)
        for option, value in vars(options).items()
        for path in (value if isinstance(value, list) else [value])
        if isinstance(path, Path)
    ]
    with writing.protecting_inputs():
        for option, path in named:
            if option not in _OUTPUTS:
                writing.note_input(path)
        for option, path in named:
            if option in _OUTPUTS:
                writing.require_replaceable(path)
        return command(options) or 0


def main(arguments: list[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    if sys.platform == "win32":  # its shells leave wildcards to the program
        words = [name for word in words for name in _matches(word)]
    if words and words[0] in COMMANDS:
        name, options = words[0], _command_parser(words[0]).parse_intermixed_args(words[1:])
        module = COMMANDS[name][0]
    else:
        name, module, options = "studio", "studio", _studio_parser().parse_intermixed_args(words)
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")  # a joint's name may not fit the console's encoding
    try:
        status = _run(getattr(importlib.import_module(f"vrcanvas.cli.{module}"), name), options)
        sys.stdout.flush()
    except UserError as error:
        say(str(error))
        return 1
    except MemoryError:
        say("out of memory; close other programs, or split the file")
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status
