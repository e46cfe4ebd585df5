"""Records a puppet without end, saying how far it has got. With a size, its disk is that small."""

import resource
import signal
import sys
import time
from pathlib import Path

from tests.support import studios
from tools import puppetry
from vrcanvas.engine.records import TAKES

if __name__ == "__main__":
    with studios.live("ray", project=Path(sys.argv[1])) as hands:
        puppetry.add_track(hands, "Legs")
        hands.click("record")
        time.sleep(0.5)
        if sys.argv[2:]:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            room = Path(sys.argv[1]).stat().st_size + int(sys.argv[2])
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        timeline, walk = hands.engine.transport, puppetry.walking(60)
        while timeline.time < 0:
            hands.frame()
        began = time.monotonic()
        while hands.studio.recording and timeline.time < 60:
            puppetry.play(hands, lambda _, side: walk(timeline.time, side), 0.1)
            time.sleep(max(began + timeline.time - time.monotonic(), 0))  # keep to the clock
            print(timeline.time, flush=True)
        hands.settle()
        puppetry.let_go(hands)
        said = studios.notices(hands)
        hands.click("record")
        print(said, hands.studio.recording, len(studios.document(hands)[TAKES]), flush=True)
