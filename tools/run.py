"""Install vrcanvas into .venv if need be, and start it: python tools/run.py [ARGS]"""

import os
import subprocess
import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from tools import bootstrap  # noqa: E402 (found through the line above)

if __name__ == "__main__":
    bootstrap.system_packages(bootstrap.RUNNING)
    bootstrap.environment(with_tests=False)
    command = [str(bootstrap.PYTHON), "-P", "-m", "vrcanvas", *sys.argv[1:]]
    if sys.platform == "win32":  # where exec would hand the console back before vrcanvas ends
        raise SystemExit(subprocess.run(command, check=False).returncode)
    os.execv(command[0], command)
