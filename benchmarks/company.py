"""Eight players and four screens, each a process, on one stage in a network namespace.

The players' hands are scripted, and the screens draw nothing: in software, drawing would take
every core. Each hand's sample carries the time at which it was made, so it can be followed.
"""

import contextlib
import json
import math
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks import bad_network
from benchmarks.bad_network import HOME
from benchmarks.measure import Result, within
from vrcanvas import __version__, settings
from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.session import Session
from vrcanvas.bridges.link.guest import LinkGuest
from vrcanvas.bridges.link.letters import Knock
from vrcanvas.bridges.link.pulses import REPEATED, PlayedMoments
from vrcanvas.bridges.network import Network
from vrcanvas.controls import player_input
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Controls, Hand
from vrcanvas.document import database
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import CLIPS, PERFORMERS, RIGS
from vrcanvas.engine.shots.lanes import ShotLane
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.engine.tracks.roles import ROLES, TrackPlayers
from vrcanvas.instruments.puppet import library, links
from vrcanvas.instruments.puppet.records import WIRINGS
from vrcanvas.motion import builtin
from vrcanvas.motion.stance import Stance

PLAYERS, SCREENS = [f"Player {number}" for number in range(1, 9)], 4
PORT, BAD_PORT, CODE = 7780, 7781, "BENCH"
FRAME, SETTLING, MEASURED = 1 / 90, 3.0, 10.0  # seconds
JITTER, LOSS = 0.03, 0.05
SWING, RATE = 0.2, 5.0  # of each hand: metres, and radians a second
FIRST_TRACK = 100


class Followed(NamedTuple):
    """What one of the host's frames had of one player. Times are by `perf_counter`."""

    now: float
    moved_at: float
    height: float
    squeeze: float


def _squeeze(seconds: float) -> float:
    return float(seconds % 2 < 1.5)


def _wait_until(due: float) -> float:
    time.sleep(max(due - time.perf_counter(), 0))
    return max(due + FRAME, time.perf_counter())


def _play(name: str, port: int, began: float) -> None:
    guest, due = LinkGuest((HOME, port), CODE, Knock(__version__, "player", name)), 0.0
    samples: deque[Any] = deque(maxlen=REPEATED)
    while True:
        due, seconds = _wait_until(due), time.perf_counter() - began
        grip = Placement((0.2, 0.3, SWING * math.sin(RATE * seconds)))
        hand = Hand(True, grip, grip, 0.0, _squeeze(seconds), in_air=True)
        controls = Controls(seconds, Placement(), hand, hand, True)
        samples.append((seconds, player_input.row_of(controls, Placement((seconds, 0.0, 0.0)))))
        times, rows = zip(*samples, strict=True)
        guest.send(
            PlayedMoments(list(times), np.array(rows), np.zeros(player_input.TALK, np.float32))
        )
        guest.receive()


def _show(number: int, port: int, ending: Any, results: Any) -> None:
    guest, arrivals, pulsed = (
        LinkGuest((HOME, port), CODE, Knock(__version__, "screen", f"Screen {number}")),
        [],
        0.0,
    )
    while not ending.is_set():
        if guest.receive() and guest.shown:
            arrivals.append((guest.stamp, time.perf_counter()))
        if time.perf_counter() > pulsed + 0.05:
            pulsed = time.perf_counter()
            guest.send()
        time.sleep(0.001)
    results.put(arrivals)


def _write_project(path: Path) -> None:
    act, mappings = prepare(builtin.clips()[0]), library.read()["mappings"]
    wiring = next(each for each in map(links.from_table, mappings) if each.name == "Arms")
    contents = [CLIPS.change(1, act)]
    for index, name in enumerate(PLAYERS):
        performer, track = 10 + index, FIRST_TRACK + index
        contents += [
            PERFORMERS.change(performer, Stance(index - 3.5)),
            RIGS.change(performer, rig_for(act)),
            LANES.change(track, ShotLane(performer, wiring.name, "puppet", 0)),
            WIRINGS.change(track, wiring),
            ROLES.change(track, TrackPlayers({"": name})),
        ]
    database.create(path, contents, SCHEMA)


class _Stage:
    def __init__(self, session: Session) -> None:
        self.session, self.began = session, time.perf_counter()

    def run(self, seconds: float) -> tuple[float, dict[str, list[Followed]]]:
        """Returns the median of the frames' work in milliseconds, and what they had of each."""
        work, due, end = [], 0.0, time.perf_counter() + seconds
        followed: dict[str, list[Followed]] = {name: [] for name in PLAYERS}
        while time.perf_counter() < end:
            due = _wait_until(due)
            now, before = time.perf_counter(), time.thread_time()
            self.session.step(Controls(now - self.began), [])
            work.append(1000 * (time.thread_time() - before))
            for name, seat in self.session.studio.company.players.items():
                hand, moved_at = seat.controls.right, self.began + seat.floor.position[0]
                followed[name].append(Followed(now, moved_at, hand.grip.position[2], hand.squeeze))
        return float(np.median(work)), followed

    def with_company(self, port: int) -> tuple[float, dict[str, list[Followed]], list[Any]]:
        context = multiprocessing.get_context("spawn")
        ending, results = context.Event(), context.Queue()
        peers = [context.Process(target=_play, args=(name, port, self.began)) for name in PLAYERS]
        given = ((number, port, ending, results) for number in range(SCREENS))
        peers += [context.Process(target=_show, args=arguments) for arguments in given]
        with contextlib.ExitStack() as stack:
            for peer in peers:
                peer.start()
                stack.callback(peer.kill)
            deadline = time.monotonic() + 120
            while not self._are_all_in(len(peers)):
                if time.monotonic() > deadline:
                    raise TimeoutError("not everyone joined")
                self.run(0.5)
            self.run(SETTLING)
            work, followed = self.run(MEASURED)
            ending.set()
            return work, followed, [np.array(results.get()) for _ in range(SCREENS)]

    def _are_all_in(self, count: int) -> bool:
        peers = self.session.studio.company.link.peers
        return sum(not peer.trouble or "no screen" in peer.trouble for peer in peers) == count


def _delays(followed: list[Followed], arrivals: Any) -> Any:
    """In frames, from a player's hand to one screen, for each frame that came."""
    now, moved_at = np.array(followed)[:, :2].T
    stamps, came = arrivals[(arrivals[:, 0] > now[0]) & (arrivals[:, 0] < now[-1])].T
    return (came - moved_at[now.searchsorted(stamps) - 1]) / FRAME


def _largest_pop(followed: list[Followed]) -> float:
    """Against the fastest that the hand itself moves."""
    now, _, heights, _ = np.array(followed).T
    return float(
        (np.abs(np.diff(heights)) / np.maximum(np.diff(now), FRAME)).max() / (SWING * RATE)
    )


def _longest_stuck(followed: list[Followed], began: float) -> float:
    """Milliseconds for which a grip was held after its hand had let go."""
    held = (each.now - began for each in followed if each.squeeze > 0.5)
    return 1000 * max(seconds % 2 - 1.5 for seconds in held)


def _measure(folder: Path) -> Iterator[Result]:
    _write_project(path := folder / "company.vrcanvas")
    session = Session(settings.read(), path, None, Network(host=(HOME, PORT), code=CODE))
    with contextlib.closing(session):
        stage = _Stage(session)
        stage.run(1.0)
        for index in range(len(PLAYERS)):
            session.studio.engine.tracks.arm(FIRST_TRACK + index)
        stage.run(SETTLING)
        alone, _ = stage.run(SETTLING)
        work, followed, screens = stage.with_company(PORT)
        each = (work - alone) / len(PLAYERS)
        detail = f"a frame is {work:.2f} ms, and {alone:.2f} ms with the same puppets unplayed"
        yield within("player_work", each, 0.2, f"ms for each player; {detail}")
        delays = np.concatenate([_delays(own, got) for own in followed.values() for got in screens])
        detail = f"frames at 90 Hz, at the median; {np.percentile(delays, 99):.1f} at p99"
        yield within("hand_to_screen", float(np.median(delays)), 2, detail)
        came = [dict(arrivals.tolist()) for arrivals in screens]
        common = (stamp for stamp in came[0] if all(stamp in other for other in came))
        spreads = [np.ptp([each[stamp] for each in came]) / FRAME for stamp in common]
        yield within("screens_apart", float(np.percentile(spreads, 99)), 1, "frames, at p99")

        relay = multiprocessing.get_context("spawn").Process(
            target=bad_network.run, args=(BAD_PORT, PORT, JITTER, LOSS), daemon=True
        )
        relay.start()
        stage.run(1.0)
        _, followed, screens = stage.with_company(BAD_PORT)
        pop = max(map(_largest_pop, followed.values()))
        rate = np.mean([len(_delays(followed[PLAYERS[0]], got)) for got in screens]) / MEASURED
        detail = f"times the hand's fastest; screens get {rate:.0f} frames a second"
        yield within("bad_link_pop", pop, 2, detail)
        stuck = max(_longest_stuck(own, stage.began) for own in followed.values())
        yield within("bad_link_grip", stuck, 200, "ms, at most, before a release is seen")


def run() -> Iterator[Result]:
    if not (shutil.which("unshare") and shutil.which("ip")):
        print("company: it needs Linux's unshare and ip", file=sys.stderr)
        return
    script = f'ip link set lo up && exec "$0" -m {__spec__.name}'
    command = ["unshare", "--map-root-user", "--net", "sh", "-c", script, sys.executable]
    answer = subprocess.run(
        command, stdout=subprocess.PIPE, check=True, cwd=Path(__file__).parents[1]
    )
    yield from (Result(*fields) for fields in json.loads(answer.stdout))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "CACHE")}
        print(json.dumps(list(_measure(Path(home)))))
