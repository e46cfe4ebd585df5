"""An act from a project's file, which is decoded and prepared only when something needs it.

Code that reads it sees an ordinary `Act`. Its `name` costs nothing; its `clip` is decoded at the
first use, which is quick; and any other field has it prepared, which is slow.
"""

import copy
from dataclasses import fields, replace
from typing import Any, NamedTuple

from vrcanvas.document.rows import Address
from vrcanvas.document.stored import damaged
from vrcanvas.document.tables import Arrays, Attachments, StoredForm
from vrcanvas.engine.act import Act, ClipSummary, prepare
from vrcanvas.engine.stored_clips import PackedClip, StoredClip, store_clip
from vrcanvas.errors import MALFORMED, UserError
from vrcanvas.motion.bearing import Bearing
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.clip import posed
from vrcanvas.motion.skeleton import Model


class _StoredAt(NamedTuple):
    address: Address
    late_damage: list[str] | None


class DeferredAct(Act):
    """An act whose fields are filled in at their first use. A damaged one is a still figure."""

    # `Act` is frozen, so these and its fields are set through `vars`. A copy that was made by
    # `dataclasses.replace` has every field, and needs neither.
    packed: PackedClip | None = None  # what is saved, until it is decoded or if it is damaged
    _stored_at: _StoredAt

    @staticmethod
    def restore(stored: StoredClip, attachments: Attachments) -> Act:
        act, packed = object.__new__(DeferredAct), PackedClip.checked(stored, attachments)
        stored_at = _StoredAt((attachments.table, attachments.key), attachments.late_damage)
        vars(act)["_stored_at"] = stored_at
        if stored_at.late_damage is None:
            vars(act)["clip"] = packed.unpack()
        else:
            vars(act)["packed"] = packed
        return act

    @property
    def name(self) -> str:
        packed = self.packed
        return packed.stored.name if packed and "clip" not in vars(self) else self.clip.name

    @property
    def summary(self) -> ClipSummary:
        if self.packed is None or "clip" in vars(self):
            return super().summary
        stored, arrays, model = self.packed
        seconds = (len(arrays["root"]) - 1) / stored.fps
        return ClipSummary(stored.name, stored.space.file, stored.model if model else None, seconds)

    @property
    def is_prepared(self) -> bool:
        return "body" in vars(self)

    def decode(self) -> None:
        if packed := self.packed:
            try:
                vars(self).update(clip=packed.unpack(), packed=None)
            except MALFORMED as error:
                self._stand_in(packed, error)

    def prepare(self) -> None:
        clip = self.clip
        if self.is_prepared:
            return
        try:
            vars(self).update(vars(prepare(clip)))
        except MALFORMED as error:
            self._stand_in(PackedClip(*store_clip(clip), clip.skeleton.model), error)

    def _stand_in(self, packed: PackedClip, error: Exception) -> None:
        name, skeleton = packed.stored.name, figure.skeleton()
        problem = damaged(self._stored_at.address, error, name)
        if self._stored_at.late_damage is None:
            raise UserError(f"{problem}; `vrcanvas versions` may have it whole") from error
        self._stored_at.late_damage.append(f"{problem}, so a still figure stands in for it")
        stand_in = prepare(posed(f"{name} (damaged)", skeleton, skeleton.rest))
        vars(self).update(vars(stand_in), packed=packed)


class _FilledAtFirstUse:
    """A field of `DeferredAct`. Python asks this only while the act itself has no such value."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, act: DeferredAct | None, owner: type) -> Any:
        if act is None:
            return self
        if self._name == "clip":
            act.decode()
        else:
            act.prepare()
        return vars(act)[self._name]


for _field in fields(Act):
    setattr(DeferredAct, _field.name, _FilledAtFirstUse(_field.name))


def _packed(act: Act) -> PackedClip | None:
    return act.packed if isinstance(act, DeferredAct) else None


def with_bearing(act: Act, bearing: Bearing) -> Act:
    """With other offsets for its character. One that is not yet prepared stays so."""
    changed = copy.copy(act)
    if packed := _packed(act):
        vars(changed)["packed"] = packed._replace(stored=replace(packed.stored, bearing=bearing))
    if "clip" in vars(act):
        skeleton = copy.copy(act.clip.skeleton)  # which keeps all that has been worked out about it
        vars(skeleton)["bearing"] = bearing
        vars(changed)["clip"] = replace(act.clip, skeleton=skeleton)
    return changed


def _store(act: Act) -> tuple[StoredClip, Arrays]:
    packed = _packed(act)
    if packed is None:
        return store_clip(act.clip)
    if packed.stored.model and packed.model is None:
        return replace(packed.stored, model=None), packed.arrays
    return packed.stored, packed.arrays


def _model(act: Act) -> Model | None:
    packed = _packed(act)
    return packed.model if packed else act.clip.skeleton.model


def _prepare(act: Act) -> None:
    if isinstance(act, DeferredAct):
        act.prepare()


def prepared(act: Act) -> Act:
    """For a job, which is given a copy and so leaves the project's own act as it is."""
    _prepare(act)
    return act


ACT_FORM = StoredForm(StoredClip, _store, DeferredAct.restore, _model, _prepare)
