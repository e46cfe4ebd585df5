"""Set a machine up: system packages, and a virtual environment. Standard library only."""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
# Each Debian package, and a library or program that shows that it is there.
RUNNING = {
    "libgl1": "libGL.so.1",
    "libegl1": "libEGL.so.1",
    "libopengl0": "libOpenGL.so.0",
    "libegl-mesa0": "libEGL_mesa.so.0",
    "libglx-mesa0": "libGLX_mesa.so.0",
    "libx11-6": "libX11.so.6",
    "libxrandr2": "libXrandr.so.2",
    "libxinerama1": "libXinerama.so.1",
    "libportaudio2": "libportaudio.so.2",
    "libasound2-plugins": "/usr/share/doc/libasound2-plugins/copyright",
    "pulseaudio-utils": "pactl",
}
TESTING = {"xvfb": "Xvfb", "xdotool": "xdotool", "gcc": "gcc", "libc6-dev": "/usr/include/stdio.h"}
TESTING |= {"liblo-tools": "oscsend", "iproute2": "ip", "pulseaudio": "pulseaudio"}
TESTING |= {"chromium": "chromium", "chromium-driver": "chromedriver"}
TESTING |= {"zenity": "zenity", "xclip": "xclip", "fontconfig": "fc-match"}
TESTING |= {"fonts-noto-cjk": "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"}


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run(*command: str | Path) -> None:
    """Run a step of the set-up. Its output goes to stderr, so that stdout is vrcanvas's alone."""
    words = [str(word) for word in command]
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    if subprocess.run(words, cwd=ROOT, env=environment, stdout=sys.stderr, check=False).returncode:
        raise SystemExit(f"setting up failed at: {' '.join(words)}")


def can_install() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0 and shutil.which("apt-get") is not None


def install(packages: list[str]) -> None:
    run("apt-get", "update", "-qq")
    run("apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages)


def system_packages(wanted: dict[str, str]) -> None:
    """Install what is missing if this is root on Debian, and otherwise name it."""
    if sys.platform != "linux":
        return
    path = f"{os.environ.get('PATH', '')}:/sbin:/usr/sbin"
    lister = shutil.which("ldconfig", path=path)
    libraries = (
        subprocess.run([lister, "-p"], capture_output=True, check=False).stdout if lister else b""
    )
    missing = [
        package
        for package, sign in wanted.items()
        if not (sign.encode() in libraries if ".so" in sign else shutil.which(sign, os.F_OK, path))
    ]
    if missing and can_install():
        install(missing)
    elif missing:
        say(f"These system packages seem to be missing (Debian's names): {' '.join(missing)}")


def environment(with_tests: bool, meanwhile: Callable[[], object] = lambda: None) -> None:
    """Make `.venv` and install into it, unless that was done for these pins already.

    Compiling takes only one core, so it leaves room to do something `meanwhile`.
    """
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is what an older Python meets first)
        raise SystemExit("vrcanvas needs Python 3.11 or later; run this with a newer one")
    pins = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(pins + os.fsencode(ROOT)).hexdigest()
    stamp = ENVIRONMENT / "installed"
    done = stamp.read_text().split() if stamp.exists() and PYTHON.exists() else []
    if digest in done and ("tests" in done or not with_tests):
        meanwhile()
        return
    if not done:
        if importlib.util.find_spec("ensurepip") is None:
            if not can_install():
                raise SystemExit("Python's venv module is missing; install python3-venv")
            install(["python3-venv"])
        run(sys.executable, "-m", "venv", ENVIRONMENT)
    say("Installing vrcanvas into .venv. This takes a minute, once.")
    target = ".[dev]" if with_tests else ".[video]"
    run(PYTHON, "-m", "pip", "install", "--quiet", "-c", "constraints.txt", "-e", target)
    say("Compiling its kernels.")
    with ThreadPoolExecutor(1) as thread:
        compiling = thread.submit(run, PYTHON, "-m", "tools.precompile")
        meanwhile()
        compiling.result()
    stamp.write_text(digest + " tests" * with_tests)
