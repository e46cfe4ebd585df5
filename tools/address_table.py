"""Write the addresses in docs/osc.md from the registry: python -m tools.address_table"""

import re
from pathlib import Path

from vrcanvas.app.player import Player
from vrcanvas.controls.state import Controls
from vrcanvas.devices.recording import Header
from vrcanvas.editor.messages import Open
from vrcanvas.editor.remote import PREFIX

PAGE = Path(__file__).resolve().parent.parent / "docs" / "osc.md"
_TABLE = re.compile(r"(?m)^\| Address \| Takes \| Is \|\n(\|.*\n)*")


def updated(page: str) -> str:
    player = Player(Header({}))
    player.step(Controls(0.0), [Open([])])
    player.settle()
    rows = ["| Address | Takes | Is |", "|---|---|---|"]
    for address, endpoint in sorted(player.studio.host.remote.endpoints.items()):
        takes = {"number": f"{endpoint.span[0]:g} to {endpoint.span[1]:g}", "switch": "0 or 1"}
        takes |= {"choice": "a name, or a number from 1", "action": "nothing", "text": "text"}
        taken = takes[endpoint.kind] if endpoint.set else "read only"
        rows += [f"| `{PREFIX}{address}` | {taken} | {endpoint.label} |"] * endpoint.public
    return _TABLE.sub("\n".join([*rows, ""]), page)


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text("utf-8")), "utf-8", newline="\n")
