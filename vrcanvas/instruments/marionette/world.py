"""A built model, running."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.instruments.marionette import following, overlaps, ropes, winches
from vrcanvas.instruments.marionette.armature import Armature
from vrcanvas.instruments.marionette.model import SPOOL, STEP, PhysicsModel, engine
from vrcanvas.instruments.marionette.stand_ins import PropStandIns
from vrcanvas.kernels import Array, kernel

MOST_STEPS = 24  # in one frame; the rest of a longer one is dropped
DIVERGED = 1000.0  # metres or radians a second, of all freedoms together
LEASH = 0.3  # metres that the spring on a held piece can be drawn out
AIR, JOINTS, STIFFNESS = 3.0, 7.0, 25.0  # at a setting of 1: a second, a second, a second squared


@kernel
def _keep_if_sound(resets: Array, speeds: Array, qpos: Array, kept: Array) -> bool:
    """Copy `qpos` to `kept`, unless MuJoCo reset itself or its last step gave a wild speed."""
    squared = 0.0
    for speed in speeds:
        squared += speed * speed
    sound = squared < DIVERGED**2 and not resets.any()  # false for NaN too
    if sound:
        for index, value in enumerate(qpos):
            kept[index] = value
    return bool(sound)


class Feel(NamedTuple):
    """The physics settings that decide how heavy and loose marionettes feel."""

    weight: float = 1.0
    gravity: float = 9.81
    damping: float = 1.0
    stiffness: float = 1.0


class Strung(NamedTuple):
    """One marionette's rows in the world's arrays."""

    armature: Armature
    pieces: slice  # of the bodies
    strings: slice


class World:
    """The marionettes and props in motion. What it shows is always finite: see `_recover`."""

    def __init__(
        self, built: PhysicsModel, armatures: Mapping[int, Armature], old: "World | None"
    ) -> None:
        """Whatever was in the `old` one too carries on as it was."""
        self._mujoco = mujoco = engine()
        self.model, self.ties = model, ties = built
        self.data = data = mujoco.MjData(model)
        self.strung, count = {}, 0
        for key, performer_ties in ties.items():
            first = model.body(f"{key} 0").id
            pieces = slice(first, first + len(armatures[key].pieces))
            self.strung[key], count = (
                Strung(armatures[key], pieces, slice(count, count + len(performer_ties))),
                count + len(performer_ties),
            )
        self._names = [
            (key, tie.name) for key, performer_ties in ties.items() for tie in performer_ties
        ]
        named = [
            f"{key} string {n}"
            for key, performer_ties in ties.items()
            for n in range(len(performer_ties))
        ]
        self._ends = np.array([model.site(f"{name} end").id for name in named], int)
        self._tops = np.array(
            [model.wrap_objid[model.tendon_adr[model.tendon(name).id]] for name in named], int
        )
        # The hand and then the strings are the last of the joints.
        self.tops, self._speeds = (
            state[len(state) - 4 * count :].reshape(-1, 4) for state in (data.qpos, data.qvel)
        )
        self._hand = tuple(
            state[len(state) - 4 * count - 3 :][:3] for state in (data.qpos, data.qvel)
        )
        self.goals, self.slips = np.zeros((count, 4)), np.zeros(count)
        self._reeling = np.zeros(count)  # from rest, or a short string would snatch its limb up
        self._chased, self._hand_chased = np.zeros((count, 4)), np.zeros(3)
        self.ropes, self._were = np.zeros((2, count, ropes.PARTICLES, 3))
        self.new = set(range(count))  # strings whose tops have not been put anywhere yet
        # Each of MuJoCo's fields takes time to look up, so these views are kept.
        self._free, self._lengths = data.qvel[: model.nv - 4 * count - 3], data.ten_length
        self.sites, self.places, self.turns = data.site_xpos, data.xpos, data.xquat
        self._bodies: list[int] = model.geom_bodyid.tolist()  # by geom
        self._owed = 0.0  # seconds
        self._feel: Feel | None = None
        self._gravity = Feel().gravity
        self._held: int | None = None  # the spring that is in use
        self._earlier: dict[int, Array] = {}
        self._stiffness, self._damping = self._usual()
        self._spans = self._reaches()
        if old:
            self._carry_on(old)
        self.props = PropStandIns(model, data, [strung.pieces for strung in self.strung.values()])
        self.recoveries = 0  # how often the simulation has diverged
        self._qpos, self._sound_qpos = data.qpos, data.qpos.copy()
        # MuJoCo resets itself on NaN or a huge place, speed or acceleration, and counts each here.
        first, last = mujoco.mjtWarning.mjWARN_BADQPOS, mujoco.mjtWarning.mjWARN_BADQACC
        self._resets = data.warning.number[int(first) : int(last) + 1]
        self._just_recovered = False
        self._easing = self._find_overlaps()

    def _find_overlaps(self) -> bool:
        self._mujoco.mj_kinematics(self.model, self.data)
        self.props.pass_through()
        self._mujoco.mj_collision(self.model, self.data)
        self._easing_since = self.data.time
        return overlaps.ease(self.model, self.data, 0.0)

    def _simulate(self, steps: int) -> bool:
        """Returns whether the result is sound."""
        try:
            self._mujoco.mj_step(self.model, self.data, steps)
        except self._mujoco.FatalError:
            return False
        return _keep_if_sound(self._resets, self._free, self._qpos, self._sound_qpos)

    def _recover(self) -> None:
        """Put all at rest where it last was sound; or, if that has just failed, on its mark."""
        self._mujoco.mj_resetData(self.model, self.data)
        if self._just_recovered:
            self._sound_qpos[:] = self._qpos
            self.new = set(range(len(self.tops)))
        self._qpos[:] = self._sound_qpos
        self._chased[:] = self.tops
        self._held, self._earlier = None, {}
        self._easing = self._find_overlaps()
        self._just_recovered = True
        self.recoveries += 1

    def _usual(self) -> tuple[Array, Array]:
        """For each joint and each freedom, in proportion to the inertia that hangs from it."""
        model = self.model
        stiffness, damping = np.zeros(model.njnt), np.zeros(model.nv)
        for armature, pieces, _ in self.strung.values():
            for body, piece in enumerate(armature.pieces, pieces.start):
                dofs = slice(
                    model.body_dofadr[body], model.body_dofadr[body] + model.body_dofnum[body]
                )
                inertia, first = float(model.dof_M0[dofs].mean()), model.body_jntadr[body]
                if piece.parent < 0:
                    damping[dofs] = AIR * model.dof_M0[dofs] * (1, 1, 0.3, 2, 2, 2)
                else:
                    damping[dofs] = JOINTS * inertia * piece.hinge.firmness**0.5
                    stiffness[first : first + model.body_jntnum[body]] = (
                        STIFFNESS * inertia * piece.hinge.firmness**2 / 4
                    )
        return stiffness, damping

    def _reaches(self) -> Array:
        """How far apart two strings' ends can surely be drawn: as far as they are at ease."""
        self._mujoco.mj_kinematics(self.model, self.data)
        ends, spans = self.data.site_xpos[self._ends], np.full((len(self._ends),) * 2, np.inf)
        for _, _, strings in self.strung.values():
            spans[strings, strings] = np.linalg.norm(ends[strings, None] - ends[strings], axis=2)
        loose = [bool(tie.prop) for performer_ties in self.ties.values() for tie in performer_ties]
        spans[loose], spans[:, loose] = np.inf, np.inf
        return spans

    def _carry_on(self, old: "World") -> None:
        model, self._owed = self.model, old._owed
        for body in range(1, model.body("hand").id):
            name = model.body(body).name
            if (
                was := self._mujoco.mj_name2id(old.model, self._mujoco.mjtObj.mjOBJ_BODY, name)
            ) < 0:
                continue
            root, old_root = model.body_rootid[body], old.model.body_rootid[was]
            if (
                np.array_equal(model.body_pos[root], old.model.body_pos[old_root])
                and model.body_subtreemass[root] == old.model.body_subtreemass[old_root]
            ):
                for index in range(model.body_jntnum[body]):
                    ours, theirs = (
                        self.data.joint(model.body_jntadr[body] + index),
                        old.data.joint(old.model.body_jntadr[was] + index),
                    )
                    ours.qpos, ours.qvel = theirs.qpos, theirs.qvel
        for row, name in enumerate(self._names):
            if name[0] in old.strung:
                self._reeling[row] = winches.REEL_IN
            if name in old._names and (was := old._names.index(name)) not in old.new:
                self.new.remove(row)
                for part in ("tops", "_speeds", "goals", "_chased", "slips", "ropes", "_were"):
                    getattr(self, part)[row] = getattr(old, part)[was]

    def feel(self, feel: Feel) -> None:
        """A heavier puppet moves just as one does whose joints and air are that much weaker."""
        if feel != self._feel:
            self._feel, model = feel, self.model
            self._gravity, model.opt.gravity[2] = float(feel.gravity), -feel.gravity
            model.jnt_stiffness[:] = self._stiffness * feel.stiffness / feel.weight
            model.dof_damping[:] = self._damping * feel.damping / feel.weight

    def put(self, row: int) -> None:
        """A string's top at its goal at once, paid out so far that nothing is tugged."""
        end, (*goal, length) = self.data.site_xpos[self._ends[row]], self.goals[row].tolist()
        self.tops[row, :3], self._speeds[row] = goal, 0.0
        self._mujoco.mj_kinematics(self.model, self.data)
        top = self.data.site_xpos[self._tops[row]]
        self.slips[row] = max(float(np.linalg.norm(top - end)) - length, 0.0)
        self.tops[row, 3] = SPOOL - length - self.slips[row]
        self._chased[row] = self.tops[row]
        self.ropes[row] = self._were[row] = np.linspace(top, end, ropes.PARTICLES)
        self.data.ten_length[row] = 0.0

    @property
    def ends(self) -> Array:
        return self.data.site_xpos[self._ends]

    def centres(self, key: int) -> Array:
        return self.data.xipos[self.strung[key].pieces]

    def supported(self, key: int) -> set[int]:
        """A marionette's pieces that touch anything but itself."""
        pieces, found = self.strung[key].pieces, set()
        for geoms in self.data.contact.geom.tolist():
            bodies = (self._bodies[geom] for geom in geoms)
            ours = [body for body in bodies if pieces.start <= body < pieces.stop]
            if len(ours) == 1:
                found.add(ours[0] - pieces.start)
        return found

    def prop(self, key: int) -> Placement:
        return self.props.place(key)

    def piece(self, key: int, index: int) -> Placement:
        body = self.strung[key].pieces.start + index
        w, x, y, z = self.data.xquat[body].tolist()
        return Placement(tuple(self.data.xpos[body].tolist()), (x, y, z, w))

    def _hold(self, held: tuple[int, int, Vector] | None, seconds: float) -> None:
        spring = held and self.model.equality(f"{held[0]} {held[1]}").id
        if held:
            x, y, z = self.centres(held[0])[held[1]].tolist()
            if spring != self._held:
                self._hand[0][:] = self._hand_chased[:] = (x, y, z)
                self._hand[1][:] = 0.0
            pull = space.subtract(held[2], (x, y, z))
            goal = np.add(
                (x, y, z), space.scaled(pull, LEASH / max(space.dot(pull, pull) ** 0.5, LEASH))
            )
            goal[2] = max(goal[2], self.strung[held[0]].armature.pieces[held[1]].radius)
            winches.chase(
                self._hand[0], self._hand[1], tuple(goal.tolist()), self._hand_chased, seconds
            )
        if spring != self._held:
            self._held, self.data.eq_active[:] = spring, False
            if held is None:
                self._hand[1][:] = 0.0
            if held:
                self.data.eq_active[spring] = True

    def _lead(self, key: int, lead: tuple[Array, float] | None, seconds: float) -> None:
        model, data, pieces = self.model, self.data, self.strung[key].pieces
        if lead is None:
            if self._earlier.pop(key, None) is not None:
                data.xfrc_applied[pieces] = 0.0
            return
        # MuJoCo gives velocities at each tree's centre of mass.
        speeds, arms = data.cvel[pieces].copy(), data.xipos[pieces] - data.subtree_com[pieces.start]
        speeds[:, 3:] += (
            speeds[:, [1, 2, 0]] * arms[:, [2, 0, 1]] - speeds[:, [2, 0, 1]] * arms[:, [1, 2, 0]]
        )
        state = (data.xipos[pieces], data.xquat[pieces], speeds)
        bodies = (
            model.body_mass[pieces],
            model.body_inertia[pieces].mean(axis=1),
            model.body_ipos[pieces],
        )
        earlier, self._earlier[key] = self._earlier.get(key, lead[0]), lead[0]
        gravity = self._gravity
        following.push(
            state,
            bodies,
            lead[0],
            earlier,
            float(lead[1]),
            gravity,
            seconds,
            data.xfrc_applied[pieces],
        )

    def step(
        self,
        seconds: float,
        held: tuple[int, int, Vector] | None = None,
        leads: Mapping[int, tuple[Array, float]] | None = None,
    ) -> int:
        """Towards `goals`. Returns how many steps it took, which follows from `seconds` alone.

        `held` is a performer, a piece and where a hand draws it. A lead is a turn and a place for
        each piece, and how closely to follow them, from 0 to 1.
        """
        self._owed += seconds
        steps = int(self._owed / STEP + 1e-6)
        self._owed -= steps * STEP
        if not (steps := min(steps, MOST_STEPS)):
            return 0
        model, data, seconds = self.model, self.data, steps * STEP
        while self.new:
            self.put(self.new.pop())
        winches.drive(
            self.tops,
            self._speeds,
            self.goals,
            self._chased,
            self._lengths,
            self._spans,
            self.slips,
            self._reeling,
            seconds,
        )
        winches.calm(self._free)
        if held or self._held is not None:
            self._hold(held, seconds)
        for key in self.strung if leads or self._earlier else ():
            self._lead(key, (leads and leads.get(key)) or None, seconds)
        if not self._simulate(steps):
            self._recover()
            return steps
        self._just_recovered = False
        if self._easing:
            self._easing = overlaps.ease(model, data, data.time - self._easing_since)
        self._mujoco.mj_kinematics(model, data)
        self.props.firm_up()
        ropes.swing(
            self.ropes,
            self._were,
            self.sites,
            self._tops,
            self._ends,
            self.tops,
            self._gravity,
            seconds,
        )
        return steps
