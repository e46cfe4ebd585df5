"""A PulseAudio of our own, on a socket in a temporary folder. Its devices are null sinks."""

import contextlib
import os
import subprocess
import tempfile
import time

import numpy as np

from tests.support import needs

RATE = 8000  # of what `heard` returns


class SoundServer:
    def __init__(self):
        needs.programs("pulseaudio", "pactl", "parec")
        self._folder = tempfile.TemporaryDirectory()  # short, as a socket's path must be
        self._socket = f"{self._folder.name}/socket"
        self.environment = {"PULSE_SERVER": f"unix:{self._socket}", "ALSOFT_DRIVERS": "pulse"}
        folders = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"), self._folder.name)
        no_bus = {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={self._folder.name}/none"}
        self._environment = os.environ | self.environment | folders | no_bus | {"LC_ALL": "C"}
        self._process, self._modules = None, {}

    def _control(self, *words, check=True):
        command = ["pactl", *words]
        return subprocess.run(command, env=self._environment, capture_output=True, check=check)

    def start(self):
        """With no device but the dummy that a desktop's server has."""
        protocol = f"module-native-protocol-unix socket={self._socket} auth-anonymous=1"
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]
        command += ["-L", protocol, "-L", "module-always-sink"]
        self._process = subprocess.Popen(command, env=self._environment, stderr=subprocess.DEVNULL)
        for _ in range(1200):
            if not self._control("info", check=False).returncode:
                return
            time.sleep(0.05)
        raise AssertionError("PulseAudio did not start")

    def plug_in(self, name):
        """It becomes the default."""
        sink = (f"sink_name={name}", f"sink_properties=device.description={name}", "norewinds=1")
        self._modules[name] = int(self._control("load-module", "module-null-sink", *sink).stdout)
        self._control("set-default-sink", name)

    def plug_in_a_microphone(self, name, hears):
        """It hears what that device plays, and becomes the default."""
        source = (f"source_name={name}", f"source_properties=device.description={name}")
        loaded = self._control(
            "load-module", "module-remap-source", f"master={hears}.monitor", *source
        )
        self._modules[name] = int(loaded.stdout)
        self._control("set-default-source", name)

    def plug_in_a_pipe(self, name, path, rate):
        """A microphone that hears the mono int16 that is written to a named pipe."""
        source = (
            f"source_name={name}",
            f"file={path}",
            "format=s16le",
            f"rate={rate}",
            "channels=1",
        )
        self._modules[name] = int(
            self._control("load-module", "module-pipe-source", *source).stdout
        )

    @contextlib.contextmanager
    def playing(self, name, path):
        """A file on a device."""
        command = ["paplay", "-d", name, "--latency-msec=50", str(path)]
        with subprocess.Popen(command, env=self._environment) as player:
            try:
                yield
            finally:
                player.terminate()

    def is_recorded_from(self, name):
        sources = self._control("list", "short", "sources").stdout.decode().splitlines()
        (number,) = (line.split()[0] for line in sources if line.split()[1] == name)
        streams = self._control("list", "short", "source-outputs").stdout.decode().splitlines()
        return any(line.split()[1] == number for line in streams)

    def unplug(self, name):
        self._control("unload-module", str(self._modules.pop(name)))

    def heard(self, name, seconds):
        """What a device plays next, in mono, from -1 to 1."""
        command = ["parec", "-d", f"{name}.monitor", "--format=float32le", "--channels=1"]
        command += [f"--rate={RATE}", "--latency-msec=50"]
        with subprocess.Popen(command, env=self._environment, stdout=subprocess.PIPE) as recorder:
            data = recorder.stdout.read(4 * int(RATE * seconds))
            recorder.terminate()
        return np.frombuffer(data, "<f4")

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def close(self):
        self.kill()
        self._folder.cleanup()
