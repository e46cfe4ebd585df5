"""`doctor`: what works on this machine, and what to do about the rest."""

import contextlib
import json
import platform
import time
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vrcanvas import __version__, settings
from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.studio import Studio
from vrcanvas.app.workstation import Workstation
from vrcanvas.bridges.network import of_flags
from vrcanvas.bridges.osc import ports, profiles
from vrcanvas.controls import setup
from vrcanvas.controls.signals import Tracker
from vrcanvas.devices import microphone
from vrcanvas.devices.desktop import has_file_dialogs
from vrcanvas.document import untitled, versions
from vrcanvas.editor import arrangement
from vrcanvas.engine import system_fonts
from vrcanvas.errors import UserError
from vrcanvas.render.graphics import Graphics, has_display

FRAMES = 10
PATIENCE = 20.0  # seconds


def graphics_report(chosen: Mapping[str, str]) -> dict[str, Any]:
    try:
        with contextlib.closing(Graphics(chosen, windowed=False)) as graphics:
            slow = "this is software rendering, too slow for VR; install a GPU driver"
            return graphics.describe() | {"advice": slow if graphics.is_software else None}
    except UserError as error:
        return {"renderer": None, "version": None, "advice": str(error)}


def vr_report(chosen: Mapping[str, str], choice: str) -> dict[str, Any]:
    report: dict[str, Any] = dict.fromkeys(
        ("backend", "runtime", "head", "left", "right", "advice")
    )
    report |= {"frames": 0, "trackers": []}
    try:
        rig = Workstation(chosen, choice, windowed=False)
    except UserError as error:
        return report | {"advice": str(error)}
    with contextlib.closing(rig):
        studio, began = Studio(PARAMETERS.defaults({}), Path()), time.monotonic()
        headset = rig.headset
        if rig.trackers:
            rig.wait()
        while rig.headset and rig.headset.frames < FRAMES and time.monotonic() - began < PATIENCE:
            rig.wait()
            controls, events = rig.poll(studio.host.surroundings.desk, time.monotonic() - began)[0]
            studio.step(controls, events)
            rig.update(studio)
            rig.draw()
            hands = {"left": controls.left, "right": controls.right}
            seen = {side: hand.grip for side, hand in hands.items() if hand.tracked}
            for name, place in ({"head": rig.frame.head} | seen).items():
                if place:
                    report[name] = [round(value, 4) + 0.0 for value in place.position]
        report["trackers"] = [
            signal.name for signal in rig.frame.signals if isinstance(signal, Tracker)
        ]
        if headset:
            report |= {
                "backend": headset.backend,
                "runtime": headset.runtime,
                "frames": headset.frames,
            }
        if rig.why_no_vr:
            report["advice"] = rig.why_no_vr
        elif headset and not (headset.frames and report["head"]):
            report["advice"] = "the headset is not tracking; wake it and put it on"
        elif headset and not (report["left"] and report["right"]):
            report["advice"] = (
                "a controller is not tracked; switch it on and close the headset's menu"
            )
    return report


def _microphone(wanted: str) -> dict[str, Any]:
    """It is not opened."""
    device, problem, devices, _ = microphone.look_for(wanted)
    return {"device": device or None, "devices": list(devices), "advice": problem or None}


def _ports(options: Namespace, chosen: Mapping[str, str]) -> dict[str, Any]:
    report: dict[str, Any] = {"listen": None, "free": [], "dialects": [], "advice": None}
    report["profiles"] = str(profiles.user_folder())
    try:
        network = of_flags(chosen, vars(options))
        report["listen"] = network.listen
        problems: list[str] = []
        report["dialects"] = sorted({rule.profile.dialect for rule in profiles.load(problems)})
        report["advice"] = next(iter(problems), None)
        for port, kind, flag in ports.wanted(network):
            ports.bound(network.listen, port, kind, flag).close()
            if port not in report["free"]:
                report["free"].append(port)
    except UserError as error:
        report["advice"] = str(error)
    return report


def doctor(options: Namespace) -> int:
    problem, wanted_microphone = None, ""
    try:
        chosen = PARAMETERS.user_settings()
        wanted_microphone = setup.read().microphone
        arrangement.read()
    except UserError as error:
        chosen, problem = settings.read(), str(error)
    report: dict[str, Any] = {
        "version": __version__,
        "python": platform.python_version(),
        "system": platform.platform(),
        "display": has_display(),
        "file_dialogs": has_file_dialogs(),
        "fonts": [str(font.path) for font in system_fonts.fallbacks()],
        "gl": graphics_report(chosen),
        "vr": vr_report(chosen, options.vr),
        "microphone": _microphone(wanted_microphone),
        "osc": _ports(options, chosen),
        "settings": {"file": str(settings.user_file()), "advice": problem},
        "untitled": str(untitled.folder()),
        "rescued": str(untitled.rescue_folder()),
        "versions": str(versions.store_path()),
    }
    print(json.dumps(report, indent=2) if options.json else "\n".join(_lines(report)))
    vr_failed = options.vr not in ("auto", "trackers", "off") and not report["vr"]["frames"]
    return 1 if vr_failed or problem or not report["gl"]["renderer"] else 0


def _lines(report: dict[str, Any]) -> list[str]:
    gl, vr = report["gl"], report["vr"]
    rows = [
        ("vrcanvas", f"{report['version']} on Python {report['python']}, {report['system']}", None),
        (
            "display",
            "yes" if report["display"] else "none",
            None
            if report["display"]
            else "the studio's window needs one; every other command works without",
        ),
        (
            "graphics",
            f"{gl['renderer']}, OpenGL {gl['version']}" if gl["renderer"] else "none",
            gl["advice"],
        ),
        (
            "VR",
            f"{vr['runtime']} through {vr['backend']}, {vr['frames']} frames"
            if vr["runtime"]
            else "none",
            vr["advice"],
        ),
    ]
    if vr["runtime"]:
        for name in ("head", "left", "right"):
            where = ", ".join(f"{value:.2f}" for value in vr[name] or ())
            rows.append((f"  {name}", f"at {where} m" if where else "not tracked", None))
    if vr["trackers"]:
        rows.append(("trackers", ", ".join(vr["trackers"]), None))
    no_dialogs = "install zenity or kdialog to choose files in the system's own dialogs"
    no_fonts = "install Noto Sans CJK to see Chinese, Japanese and Korean names"
    fonts = ", ".join(["Inter", *(Path(path).stem for path in report["fonts"])])
    if report["file_dialogs"]:
        rows.append(("dialogs", "the system's", None))
    else:
        rows.append(("dialogs", "the studio's own", no_dialogs))
    rows.append(("fonts", fonts, None if report["fonts"] else no_fonts))
    voice = report["microphone"]
    rows.append(("voice", voice["device"] or "no microphone", voice["advice"]))
    osc = report["osc"]
    free = f"{', '.join(map(str, osc['free']))} free on {osc['listen']}" if osc["free"] else "none"
    rows.append(("ports", free, osc["advice"]))
    rows.append(("dialects", f"{', '.join(osc['dialects'])}; yours go in {osc['profiles']}", None))
    rows.append(("settings", report["settings"]["file"], report["settings"]["advice"]))
    rows += [(name, report[name], None) for name in ("untitled", "rescued", "versions")]
    return [
        f"{name:<10}{text}" + (f"\n{'':<10}-> {advice}" if advice else "")
        for name, text, advice in rows
    ]
