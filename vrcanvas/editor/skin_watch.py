"""Tell the user when a retargeted motion leaves some of a character's skin behind."""

from collections.abc import Callable
from functools import partial

from vrcanvas.editor.limbs_page import LimbsPage
from vrcanvas.editor.toolbox import SHOW_TAB, Toolbox
from vrcanvas.engine.act import Act
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.scene import Scene
from vrcanvas.jobs import Lane
from vrcanvas.motion import skin_check
from vrcanvas.motion.skeleton import Skeleton


class SkinWatch:
    """Checks the first motion that is made for each character, and opens Limbs if it must."""

    def __init__(self, scene: Scene, toolbox: Toolbox, save: Callable[[Skeleton], None]) -> None:
        self._scene, self._toolbox, self._save = scene, toolbox, save
        self._seen: dict[int, Act] = {}  # by performer
        self._checked: set[bytes] = set()  # skeletons' fingerprints, which cover their limb maps
        self._waiting: list[tuple[Skeleton, list[str]]] = []

    def step(self, is_free: bool) -> None:
        """It waits until the user `is_free`, and no show or other page is on."""
        workspace, toolbox = self._scene.workspace, self._toolbox
        if workspace.project.locked or toolbox.tab.name == SHOW_TAB or self._scene.casting.lent:
            return
        for performer, showing in self._scene.stage.shown.items():
            if showing.act is not self._seen.get(performer):
                self._seen[performer] = showing.act
                self._check(showing.act)
        if self._waiting and is_free and toolbox.page is None and not toolbox.busy:
            skeleton, roles = self._waiting.pop(0)
            if skin_check.can_be_mapped(skeleton):
                toolbox.show(LimbsPage(workspace, skeleton, self._save, roles))
            problem = skin_check.in_words(skeleton, roles).removesuffix(" in the studio")
            workspace.tell(f"{problem[0].upper()}{problem[1:]}.", is_error=True)

    def _check(self, act: Act) -> None:
        workspace, skeleton = self._scene.workspace, act.clip.skeleton
        if act.clip.frames < 2 or skeleton.model is None or skeleton.fingerprint in self._checked:
            return
        if any(act is own for own in workspace.document[CLIPS].values()):
            return  # as it came, or as the user has kept it
        self._checked.add(skeleton.fingerprint)
        some, done = act.clip.spread(skin_check.FRAMES), partial(self._note, skeleton)
        workspace.start(skin_check.left_behind, some, then=done, lane=Lane.QUICK)

    def _note(self, skeleton: Skeleton, roles: list[str]) -> None:
        if roles:
            self._waiting.append((skeleton, roles))
