"""The roles that someone plays live, on a track or as a tracked body, and their understudies."""

from collections.abc import Iterable, Mapping

from vrcanvas.controls.state import Controls
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.shots.lanes import VOICE
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.tracks.roles import ROLES, giving
from vrcanvas.engine.transitions import Transitions
from vrcanvas.show.cue import Overdub
from vrcanvas.show.cue_state import BODY, TRACK, Role
from vrcanvas.show.cued_clips import CuedClips
from vrcanvas.show.tracking import Presence, Watch

CHANGE, UNDERSTUDY = 0.4, 0.7  # seconds of the blends to a new role, and to or from an understudy


class LiveRoles:
    """Arms and plays the tracks that cues name, records overdubs, and sends understudies on."""

    def __init__(self, engine: Engine, clips: CuedClips, transitions: Transitions) -> None:
        self._workspace, self._stage, self._casting, self._transport = engine.scene
        self._tracks, self._bodies = engine.tracks, engine.bodies
        self._clips, self._transitions = clips, transitions
        self.overdub: Overdub | None = None
        self.controls = Controls(0.0)  # of whoever plays these roles
        self._watches: dict[tuple[int, int], Watch] = {}  # by performer and track, or 0 for a body
        self._players: Mapping[tuple[int, str], str] = {}  # as cues last had them
        self._puppeteer = Presence()

    @property
    def understudied(self) -> set[int]:
        """The performers whose understudy is on."""
        return {performer for (performer, _), watch in self._watches.items() if watch.lost}

    def begin(self, performer: int, tracks: Iterable[int]) -> None:
        self.end(performer)
        self._watches |= {(performer, track): Watch() for track in tracks}
        self._puppeteer.begin()

    def end(self, performer: int) -> None:
        self._watches = {key: watch for key, watch in self._watches.items() if key[0] != performer}

    def give_roles(self, players: Mapping[tuple[int, str], str], afresh: bool) -> None:
        """Only those that have changed, so that what the operator has given meanwhile stands."""
        project, before = self._workspace.project, {} if afresh else self._players
        self._players = players
        if afresh:
            project.reclaim(ROLES.name)
        for (track, part), name in players.items():
            if before.get((track, part)) != name:
                project.lend(giving(project.document, track, part, name))

    def give_back(self, performer: int, role: Role) -> None:
        """The user has chosen something else for them, so their role's tracks stop."""
        self.end(performer)
        if role.source == TRACK:
            self._tracks.cue(self._tracks.cued - {*role.live_tracks, *role.layers})
            for track in role.live_tracks:
                self._tracks.disarm(track)

    def disarm_all(self) -> None:
        for track in list(self._tracks.armed):
            self._tracks.disarm(track)

    def cue_tracks(self, roles: Mapping[int, Role], from_the_top: bool = False) -> None:
        """Arm the tracks that are live, and play those that are layers or understudies."""
        tracks, known = self._tracks, self._workspace.document[LANES].keys()
        track_roles = {key: role for key, role in roles.items() if role.source == TRACK}
        were_cued = tracks.cued
        lost = {track for (_, track), watch in self._watches.items() if watch.lost}
        live = {track for role in track_roles.values() for track in role.live_tracks}
        live = (live - lost) & known
        if self.overdub:
            live.add(self.overdub.track)
        named = {track for role in track_roles.values() for track in role.live_tracks + role.layers}
        for performer in self.understudied & track_roles.keys():
            if not track_roles[performer].understudy:  # their own takes stand in, with their lines
                named |= {
                    key for key, lane in tracks.mixer.of(performer).items() if lane.source == VOICE
                }
        tracks.cue(named & known)
        for track in list(tracks.armed):
            if track not in live and (track_roles or track in were_cued):
                tracks.disarm(track)
        for track in sorted(live):
            tracks.arm(track)
        for track in sorted(live - tracks.armed.keys()):
            name = self._workspace.document[LANES][track].name
            problem = f"{name} needs hands that another role has, so its take plays"
            self._workspace.tell(f"{problem}. Give one of them to another player.", True)
        # All takes keep one clock, so it is not put back under anyone else who is playing theirs.
        others = self._stage.performers.keys() - track_roles.keys()
        is_first = not were_cued and not any(map(tracks.plays_takes, others))
        if tracks.cued and (from_the_top or is_first) and not tracks.recording:
            self._transport.seek(0.0, longest=0.0)

    def begin_overdub(self, overdub: Overdub, roles: Mapping[int, Role]) -> None:
        self.end_overdub(roles)
        if overdub.performer in self._stage.offstage or not self._workspace.saving:
            return
        self.overdub = overdub
        self.begin(overdub.performer, [overdub.track])
        self.cue_tracks(roles)
        self._tracks.overdub(overdub.track, overdub.seconds)

    def end_overdub(self, roles: Mapping[int, Role]) -> None:
        """One that is cut short is kept, but the track's earlier take plays."""
        if overdub := self.overdub:
            self.overdub = None
            self._tracks.recorder.stop(chosen=False)
            self.end(overdub.performer)
            self._transitions.begin(overdub.performer, self._workspace.time, CHANGE)
            self.cue_tracks(roles)

    def advance(self, roles: Mapping[int, Role]) -> None:
        if self.overdub and not self._tracks.recording:
            self.end_overdub(roles)
        missing_hands = self._puppeteer.missing(self.controls)
        for (performer, track), watch in list(self._watches.items()):
            number = self._stage.number(performer)
            missing = self._tracks.seats.missing_of(self._workspace.document, track)
            if roles[performer].source == BODY:
                missing = "" if self._bodies.state_of(number) == "live" else "The tracked body"
            missing = missing_hands if missing is None else missing
            if not watch.changed(bool(missing), self._workspace.time):
                continue
            self._clips.stop(performer)
            self._transitions.begin(performer, self._workspace.time, UNDERSTUDY)
            if watch.lost:
                told = f"{missing} is lost. Performer {number}'s understudy is on."
                self._workspace.tell(told, True)
                self._send_understudy_on(performer, roles)
            else:
                self._workspace.tell(f"Performer {number} is live again.")
            self.cue_tracks(roles)

    def _send_understudy_on(self, performer: int, roles: Mapping[int, Role]) -> None:
        """If the cue names none, a body has the performer's own clip, and a track its take.

        A clip would cover the others who play the same puppet, so it waits until all are lost.
        """
        if not all(watch.lost for key, watch in self._watches.items() if key[0] == performer):
            return
        role = roles[performer]
        usual_clip = self._casting.choices[performer].clip if role.source == BODY else 0
        self._clips.play(performer, role.understudy or usual_clip, carrying_on=True)
        if self.overdub and self.overdub.performer == performer:
            self.end_overdub(roles)
