"""Run Python against a real OpenXR runtime with no headset: python -m tools.monado ARGS

Monado comes from Debian 13, in a tree of its own that is built once; the command runs inside that
tree, because Monado's client library needs its C library. The driver that scripts the headset
listens on every interface, so everything runs in a network namespace that has only loopback.
Needs root. The command gets DISPLAY, which shows the compositor, and MONADO_PID.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

from tools import bootstrap

TREE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "vrcanvas-monado"
PORT = 4242
HOST_PACKAGES = {"debootstrap": "debootstrap", "iproute2": "ip", "xvfb": "Xvfb"}
TREE_PACKAGES = ("monado-service", "libopenxr1-monado", "mesa-vulkan-drivers", "python3")
TREE_GL = ("libgl1", "libegl1", "libglx-mesa0", "libgl1-mesa-dri")
INSIDE = "VRCANVAS_MONADO_NAMESPACE"


def why_unavailable() -> str | None:
    if not bootstrap.can_install():
        return "the Monado rig needs root on Debian"
    if not (TREE / ".ready").exists():
        return "Monado is not installed; run tools/check.py"
    return None


def install() -> None:
    bootstrap.system_packages(HOST_PACKAGES)
    if (TREE / ".ready").exists():
        return
    bootstrap.say(f"Building a Debian 13 tree with Monado in {TREE} (900 MB, a few minutes, once).")
    shutil.rmtree(TREE, ignore_errors=True)  # nothing is mounted in it outside a namespace
    TREE.mkdir(parents=True)
    bootstrap.run("debootstrap", "--variant=minbase", "trixie", TREE)
    apt = ("chroot", TREE, "apt-get", "-qq")
    bootstrap.run(*apt, "update")
    bootstrap.run(*apt, "install", "-y", "--no-install-recommends", *TREE_PACKAGES, *TREE_GL)
    (TREE / ".ready").touch()


def _show(source: Path, at: Path | None = None) -> None:
    """Make a file or folder of this machine visible in the tree."""
    target = at or TREE / source.relative_to("/")
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        (target.mkdir if source.is_dir() else target.touch)()
    bootstrap.run("mount", "--rbind", source, target)


def _furnish() -> None:
    bootstrap.run("ip", "link", "set", "lo", "up")
    folders = {tempfile.gettempdir(), sys.prefix, bootstrap.ROOT, Path.cwd(), "/dev", "/sys"}
    shared = bootstrap.ROOT.parent / "shared"
    folders |= {shared, shared.resolve()}  # it may be a link
    if sys.base_prefix == "/usr":  # the tree has its own /usr, so lend it just this Python
        interpreter = Path(sys.executable).resolve()
        _show(interpreter, (TREE / "usr/bin/python3").resolve())
        _show(interpreter)
        folders.add(sysconfig.get_path("stdlib"))
    else:
        folders.add(sys.base_prefix)
    for folder in sorted(path for path in map(Path, map(str, folders)) if path.is_dir()):
        _show(folder)
    for kind, name in (("proc", "proc"), ("tmpfs", "run"), ("tmpfs", "dev/shm")):
        bootstrap.run("mount", "-t", kind, kind, TREE / name)
    config = TREE / "run/config/monado/config_v0.json"
    config.parent.mkdir(parents=True)
    remote = {"version": 0, "port": PORT, "view_count": 2}
    config.write_text(json.dumps({"active": "remote", "remote": remote}))


def _run_inside(arguments: list[str]) -> int:
    """This is the namespace's first process: when it ends, so do Xvfb and Monado."""
    _furnish()
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolock"]
    screen += ["-nolisten", "tcp", "-nolisten", "unix", "-noreset"]  # leaves its abstract socket
    server = subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert server.stdout
    driver = next((TREE / "usr/share/vulkan/icd.d").glob("lvp*")).relative_to(TREE)
    environment = {"XRT_COMPOSITOR_SCALE_PERCENTAGE": "50"} | os.environ | {
        "DISPLAY": f":{int(server.stdout.readline())}",
        "XDG_RUNTIME_DIR": "/run",
        "XDG_CONFIG_HOME": "/run/config",
        "XR_RUNTIME_JSON": "/usr/share/openxr/1/openxr_monado.json",
        "VK_DRIVER_FILES": f"/{driver}",
        "XRT_NO_STDIN": "1",
    }  # fmt: skip
    log = TREE / "run/monado.log"
    with log.open("wb") as output:
        service = ["chroot", str(TREE), "monado-service"]
        monado = subprocess.Popen(
            service, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    deadline = time.monotonic() + 60
    while not (TREE / "run/monado_comp_ipc").exists():
        if monado.poll() is not None or time.monotonic() > deadline:
            raise SystemExit(f"Monado did not start:\n{log.read_text(errors='replace')}")
        time.sleep(0.05)
    command = ["chroot", str(TREE), "env", f"--chdir={Path.cwd()}", sys.executable, *arguments]
    environment["MONADO_PID"] = str(monado.pid)
    return subprocess.run(command, env=environment, check=False).returncode


def main() -> None:
    if os.environ.get(INSIDE):
        raise SystemExit(_run_inside(sys.argv[1:]))
    if not bootstrap.can_install():
        raise SystemExit(why_unavailable())
    install()
    isolated = ["unshare", "--net", "--mount", "--pid", "--kill-child", "--propagation", "private"]
    command = [*isolated, sys.executable, "-m", "tools.monado", *sys.argv[1:]]
    os.execvpe(command[0], command, os.environ | {INSIDE: "1"})


if __name__ == "__main__":
    main()
