"""A performer's size and meshes, in the Inspector."""

from collections.abc import Sequence

from imgui_bundle import imgui

from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.values import LABEL_SHARE, NumberRange
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import bounds, outfit_operations, outfits
from vrcanvas.engine.act import Act
from vrcanvas.engine.derived import Memo
from vrcanvas.engine.outfits import SCALES, Outfit
from vrcanvas.engine.scene import Scene
from vrcanvas.formats.gltf import mesh_list
from vrcanvas.formats.gltf.mesh_list import ListedMesh
from vrcanvas.jobs import Lane


def labelled_number(
    ui: Ui, name: str, label: str, value: float, span: NumberRange, unit: str
) -> float | None:
    """A line with a label and a field. Returns a number that has been typed."""
    ui.label(label, round(ui.width * LABEL_SHARE), theme.QUIET)
    ui.beside()
    return ui.number(name, label, value, span, unit)


class OutfitSections:
    """Draws the sections in which a performer's character is scaled and its meshes are hidden."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._workspace = scene, scene.workspace
        self._listings = Memo(scene.workspace, mesh_list.listed, 8, lane=Lane.QUICK)

    def draw(self, ui: Ui, performer: int) -> None:
        act = self._scene.stage.act_of(performer)
        skeleton = act.clip.skeleton
        outfit = outfits.outfit_of(self._workspace.document, performer, skeleton)
        meshes = self._listings.get(skeleton.model) if skeleton.model else []
        self._listings.work()
        if ui.section("size", "Size", icon="ruler-vertical"):
            imgui.push_id(str(performer))  # what is half typed must not go to the next one
            self._draw_size(ui, performer, act, outfit, meshes)
            imgui.pop_id()
        if meshes and len(meshes) > 1 and ui.section("meshes", "Meshes", icon="shirt"):
            self._draw_meshes(ui, performer, outfit, meshes)

    def _draw_size(
        self, ui: Ui, performer: int, act: Act, outfit: Outfit, meshes: Sequence[ListedMesh] | None
    ) -> None:
        """`meshes` is None until a job has listed them."""
        own = mesh_list.height(meshes, outfit.hidden) if meshes else bounds.extent_of(act).height
        span = (round(SCALES[0] * own + 0.005, 2), round(SCALES[1] * own - 0.005, 2), 0.01)
        with ui.disabled(meshes is None or own <= 0):
            shown = round(own * outfit.scale, 2)
            height = labelled_number(ui, "size:height", "Height", shown, span, "m")
        if height is not None:
            outfit_operations.set_scale(self._scene, performer, height / own, by_height=True)
        shown = round(outfit.scale, 3)
        scale = labelled_number(ui, "size:scale", "Scale", shown, (*SCALES, 0.01), "×")
        if scale is not None:
            outfit_operations.set_scale(self._scene, performer, scale)
        model = act.clip.skeleton.model
        if model and model.metres_per_unit != 1 and not outfit.by_height:
            exported = own * outfit.scale / model.metres_per_unit
            ui.note(
                f"Its file has another size, so a clip goes out {exported:.3g} m tall. "
                "Type a height to have that instead."
            )

    def _draw_meshes(
        self, ui: Ui, performer: int, outfit: Outfit, meshes: Sequence[ListedMesh]
    ) -> None:
        hidden = set(outfit.hidden)
        for mesh in ui.lines(meshes, lambda mesh: f"mesh:{mesh.name}", ui.row_height()):
            is_hidden = mesh.node in hidden
            verb, icon = ("Show", "eye-slash") if is_hidden else ("Hide", "eye")
            hint = f"{verb} {mesh.name}, on the stage and in exports"
            tint, detail = (theme.FAINT, "hidden") if is_hidden else (theme.TEXT, "")
            if not ui.row(
                f"mesh:{mesh.name}", mesh.name, hint, icon=icon, detail=detail, tint=tint
            ):
                continue
            if is_hidden or len(hidden) < len(meshes) - 1:
                outfit_operations.hide_meshes(self._scene, performer, hidden ^ {mesh.node})
            else:
                self._workspace.tell("The last mesh stays. A cue takes a performer off stage.")
        hint = "Show every mesh again"
        if ui.button("show-meshes", "Show all", hint, enabled=bool(hidden), width=ui.width):
            outfit_operations.hide_meshes(self._scene, performer, ())
