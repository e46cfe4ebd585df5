"""The link, through real sockets on loopback."""

import contextlib
import socket
import subprocess
import sys
import time

import numpy as np
import pytest

from tests.support import company, microphones, puppets, studios
from tests.support.company import CODE, hosted, row_at, silence
from vrcanvas.bridges.link import codes, door, frames, pulses, seals
from vrcanvas.bridges.link.pulses import PlayedMoments, Pulse
from vrcanvas.bridges.link.timeline import HandsTimeline
from vrcanvas.controls import player_input
from vrcanvas.engine.screen import Screen
from vrcanvas.errors import MALFORMED
from vrcanvas.show.records import SCREENS

ZENOHS_CLOSE = b"\x03\x02"  # and its reason: the message was invalid


def _names(hands):
    return [*studios.company(hands).players]


def test_a_player_and_a_screen_get_the_stage_and_the_player_plays(tmp_path, monkeypatch):
    with hosted(monkeypatch, [microphones.avatar(tmp_path)]) as hands:
        track = puppets.add_still_track(hands, "Arms")
        hands.project.note(SCREENS.change(900, Screen("Home", "Wall", gamma=1.3)))
        player = hands.join("Zoë", code="test code", gesture=lambda t, side: ((9 * t, 0, 0),) * 2)
        wall = hands.join("wall", "screen")
        hands.until(lambda: player.shown and wall.shown and wall.screen)
        assert _names(hands) == ["Zoë"] and wall.screen.gamma == 1.3
        frame, wardrobe = wall.shown
        assert frame.performers == hands.seen.performers
        assert np.allclose(frame.poses.bones, hands.seen.poses.bones, atol=1e-5)
        assert wardrobe.bodies.keys() == {*hands.seen.poses.bodies}
        before = frame.poses.bones
        company.give(hands, track, "Zoë")
        hands.until(lambda: np.abs(wall.shown[0].poses.bones - before).max() > 0.1)
        assert player.card.role.startswith("Arms of")
        assert len([*tmp_path.glob(".home/cache/vrcanvas/models/*")]) == 2
        player.close()
        hands.until(lambda: not _names(hands))


def test_only_the_code_the_release_and_a_free_name_let_anyone_in(monkeypatch):
    monkeypatch.setattr(door, "FIRST_WAIT", 0.3)
    with hosted(monkeypatch) as hands:
        wrong = hands.join("Eve", code="WRONG")
        hands.until(lambda: wrong.refusal)
        began, right = time.monotonic(), hands.join("Ann")
        hands.until(lambda: right.has_joined)
        assert "code is wrong" in wrong.refusal and not wrong.shown
        assert time.monotonic() - began > 0.2
        kept = hands.join("host")
        older = hands.join("Bo", release="0.0.1")
        hands.until(lambda: kept.refusal and older.refusal)
        assert "kept for the host" in kept.refusal and "same release" in older.refusal
        assert _names(hands) == ["Ann"]


def test_allow_keeps_others_out_and_nonsense_is_refused(monkeypatch):
    with hosted(monkeypatch, allow="127.0.0.2") as hands:
        outsider = hands.join("Ann")
        hands.until(lambda: outsider.refusal)
        assert "--allow" in outsider.refusal
        for kind, refusal in ((socket.SOCK_STREAM, b""), (socket.SOCK_DGRAM, ZENOHS_CLOSE)):
            with socket.socket(type=kind) as stranger:
                stranger.bind(("127.0.0.2", 0))
                stranger.settimeout(0.2)
                stranger.connect(("127.0.0.1", hands.port))
                stranger.send(np.random.default_rng(0).bytes(200))
                with contextlib.suppress(TimeoutError, ConnectionError):
                    assert stranger.recv(100) == refusal
        hands.wait(0.1)
        assert not studios.company(hands).link.peers


def test_the_button_opens_the_stage_and_the_command_joins_it(monkeypatch):
    monkeypatch.delenv(codes.VARIABLE, raising=False)
    company.with_its_own_cache(monkeypatch)
    with studios.live() as hands:
        hands.click("players")
        hands.enter("host-port", str(port := company.osc.free_port()))
        hands.click("host-here")
        studios.until(hands, lambda: studios.company(hands).link.address)
        words = ["join", f"127.0.0.1:{port}", "--name", "Ann", "--headless", "--vr", "off"]
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        with subprocess.Popen(
            [sys.executable, "-m", "vrcanvas", *words], text=True, **pipes
        ) as ann:
            try:
                print(studios.company(hands).link.code.lower(), file=ann.stdin, flush=True)
                studios.until(hands, lambda: any(not p.trouble for p in _peers(hands)), 60)
                hands.click("unhost")
                hands.wait(0.1)
                assert not _names(hands)
            finally:
                ann.terminate()
        assert ann.returncode == 0


def _peers(hands):
    return studios.company(hands).link.peers


def test_a_seal_opens_once_in_order_and_only_with_the_code():
    host, peer, stranger = (
        seals.Handshake(code, is_host)
        for code, is_host in ((CODE, True), (CODE, False), ("X", False))
    )
    hosts, peers = host.finish(peer.opening), peer.finish(host.opening)
    first, second = (peers.datagrams_out.sealed(b"a secret") for _ in range(2))
    assert b"secret" not in first and hosts.datagrams_in.opened(second) == b"a secret"
    forged = stranger.finish(host.opening).letters_out.sealed(b"a secret")
    replays = [(hosts.datagrams_in, first), (hosts.datagrams_in, second), (hosts.letters_in, first)]
    for seal, sealed in (*replays, (hosts.letters_in, forged), (peers.datagrams_in, first)):
        with pytest.raises(seals.Forged):
            seal.opened(sealed)


def _damaged(data, dice):
    data = bytearray(data)
    for _ in range(dice.integers(1, 5)):
        at = int(dice.integers(min(len(data), dice.choice([200, 10**6]))))
        data[at : at + int(dice.integers(3))] = dice.bytes(int(dice.integers(3)))
    return bytes(data)


def test_damaged_messages_are_refused_or_else_usable(mouse):
    dice, refused = np.random.default_rng(24), 0
    playing = PlayedMoments(
        [1.0, 1.1, 1.2, 1.3], np.array([row_at(company.raising, 0.5)] * 4), silence()
    )
    pulse, frame = frames.ENCODER.encode(Pulse(0, 0, 0, "", playing)), frames.packed(mouse.seen)
    for _ in range(2000):
        with contextlib.suppress(*MALFORMED):
            refused += 1
            heard = pulses.pulse_in(_damaged(pulse, dice)).playing
            refused -= 1
            for row in heard.rows if heard else ():
                controls, floor = player_input.controls_of(row, 0.0)
                assert np.isfinite([*controls.right.grip.position, *floor.rotation]).all()
        try:
            shown = frames.unpacked(_damaged(frame, dice))
        except MALFORMED:
            continue
        assert len(shown.poses.bones) == shown.poses.first_bones[-1]
    assert 200 < refused < 2000 and len(pulse) + 200 < pulses.LARGEST_PULSE


@pytest.mark.parametrize("seed", range(3))
def test_jitter_and_loss_make_no_pop_and_no_stuck_grip(seed):
    def waving(seconds, side):
        return (30 * np.sin(7 * seconds), 0, 0), (0, 0, 0.2 * np.sin(5 * seconds))

    dice, times = np.random.default_rng(seed), np.arange(540) / 90
    rows = np.array([row_at(waving, each, squeeze=float(each < 5)) for each in times])
    arrivals = 100 + times + dice.uniform(0.005, 0.035, len(times))
    arrivals[dice.random(len(times)) < 0.05] = np.inf
    timeline, played, newest = HandsTimeline(), [], -1
    for now in 100 + times:
        for index in np.flatnonzero((arrivals <= now) & (arrivals > now - 1 / 90)):
            if index > newest:  # a seal refuses one that has been overtaken
                newest, first = index, max(index + 1 - pulses.REPEATED, 0)
                timeline.add(times[first : index + 1].tolist(), rows[first : index + 1], now)
        if (row := timeline.at(now)) is not None:
            played.append(row)
    steps = [
        np.abs(np.diff(np.array(each)[..., 1:8], axis=0)).max() for each in (played[45:], rows)
    ]
    assert steps[0] < 2 * steps[1] and len(played) > len(times) - 5 and timeline.margin < 0.08
    assert player_input.controls_of(played[-1], 0.0)[0].right.squeeze == 0
    assert timeline.at(106.5) is None


def test_a_code_is_the_same_however_it_is_typed():
    assert codes.secret_of("o1l-i x") == codes.secret_of("0111X") != codes.secret_of("0111Y")
    assert codes.new() != codes.new()


def test_a_player_with_five_frames_a_second_is_not_lost():
    timeline, rows = HandsTimeline(), np.array([row_at(company.raising, 0.0)] * 2)
    for frame in range(200):
        if frame % 20 == 0:
            timeline.add([frame / 100 - 0.2, frame / 100], rows, frame / 100)
        assert timeline.at(frame / 100) is not None
