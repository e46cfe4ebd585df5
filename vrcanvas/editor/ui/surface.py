"""One seat's Dear ImGui context. It has no window: input is given to it, and triangles taken."""

import unicodedata
import weakref
from collections import deque

import numpy as np
from imgui_bundle import imgui

from vrcanvas.controls.state import Key, Text
from vrcanvas.editor.ui import fonts, meshes, theme
from vrcanvas.editor.ui.clipboard import ClipboardRequests
from vrcanvas.editor.ui.theme import Metrics
from vrcanvas.editor.ui.thumbnail_slots import ThumbnailSlots
from vrcanvas.engine.panels import PanelMesh, PanelTexture, SurfaceSpot
from vrcanvas.kernels import Array

NOWHERE = (-imgui.FLT_MAX, -imgui.FLT_MAX)
_MODIFIERS = {"ctrl": imgui.Key.mod_ctrl, "shift": imgui.Key.mod_shift, "alt": imgui.Key.mod_alt}
_NOT_LETTERS = ("Cc", "Cs", "Zl", "Zp")  # control codes, halves of pairs, and the ends of lines
_PASTING_KEYS = ("ctrl+v", "ctrl+shift+v", "shift+insert")
_EDITING_KEYS = {
    **{f"arrow_{way}": imgui.Key[f"{way}_arrow"] for way in ("left", "right", "up", "down")},
    **{
        name: imgui.Key[name]
        for name in ("home", "end", "backspace", "delete", "enter", "escape", "tab", *"acxyz")
    },
}


class PanelSurface:
    """The flat surface that a seat's panels are laid out on. It outlasts a project."""

    def __init__(self) -> None:
        self._context = imgui.create_context()
        weakref.finalize(self, imgui.destroy_context, self._context).atexit = False
        self.enter()
        self._io = io = imgui.get_io()
        io.set_ini_filename(None)
        io.config_flags |= imgui.ConfigFlags_.docking_enable
        io.backend_flags |= imgui.BackendFlags_.renderer_has_textures
        io.config_input_trickle_event_queue = (
            False  # a stick that scrolls would hold the pointer up
        )
        io.config_mac_osx_behaviors = False  # the Command key arrives as Ctrl already
        io.config_windows_move_from_title_bar_only = True
        io.config_debug_highlight_id_conflicts = False
        io.config_error_recovery_enable_tooltip = False
        io.key_repeat_delay, io.key_repeat_rate = 0.45, 0.07
        atlas = io.fonts
        atlas.tex_desired_format = imgui.ImTextureFormat.alpha8
        atlas.tex_min_width = atlas.tex_min_height = 1024
        atlas.tex_glyph_padding = 4  # pixels, so that neighbours stay out of a glyph's mipmaps
        atlas.flags |= imgui.ImFontAtlasFlags_.no_baked_round_corners  # mipmaps would blur them
        fonts.load()
        self.metrics: Metrics = theme.DOCKED
        theme.apply(self.metrics)
        self.thumbnails, self.clipboard = ThumbnailSlots(), ClipboardRequests()
        self.repackings = 0  # of the glyphs, after which triangles that were kept are wrong
        self.is_seen = True  # false with no window and no headset; nothing is then laid out
        self.is_listed = False  # scripted hands want to know where each widget is
        self.is_open = False  # a frame has been begun, and not ended
        self.modifiers: set[str] = set()  # the keys of that kind that are down
        self._typed: deque[Key | Text] = deque()
        self._key_down: imgui.Key | None = None
        self._mesh: PanelMesh | None = meshes.EMPTY
        self._glyphs: Array | None = np.zeros((1, 1), np.uint8)

    def enter(self) -> None:
        """Make it the one that Dear ImGui's functions work on."""
        imgui.set_current_context(self._context)

    @property
    def is_typing(self) -> bool:
        """Whether a text field has the keyboard."""
        return self._io.want_text_input

    def point(self, spot: SurfaceSpot | None, left: bool, right: bool) -> None:
        self._io.add_mouse_pos_event(*(spot or NOWHERE))
        self._io.add_mouse_button_event(0, left)
        self._io.add_mouse_button_event(1, right)

    def scroll(self, notches: float) -> None:
        self._io.add_mouse_wheel_event(0.0, notches)

    def type(self, text: str) -> None:
        """Into the field that has the keyboard."""
        letters = (each for each in text if unicodedata.category(each) not in _NOT_LETTERS)
        self._typed.append(Text("".join(letters)))

    def press(self, key: str) -> bool:
        """A key with any modifiers, such as "ctrl+a". False for a shortcut that edits no text."""
        *modifiers, name = key.split("+")
        if key in _PASTING_KEYS:
            self.clipboard.paste()
        elif name in _EDITING_KEYS and (len(name) > 1 or "ctrl" in modifiers):
            self._typed.append(Key(key))
        else:
            return "ctrl" not in modifiers
        return True

    @property
    def has_typing_left(self) -> bool:
        return bool(self._typed) or self._key_down is not None

    def _pass_on_typing(self) -> None:
        """In order. A key is down for one frame, which has no letters, and up in the next."""
        modifiers, was_down, has_typed = self.modifiers, self._key_down, False
        if was_down is not None:
            self._io.add_key_event(was_down, False)
            self._key_down = None
        while self._typed and isinstance(first := self._typed[0], Text):
            self._io.add_input_characters_utf8(first.text)
            has_typed = bool(self._typed.popleft())
        if self._typed and not has_typed:
            *held, name = self._typed[0][0].split("+")
            if _EDITING_KEYS[name] != was_down:
                self._typed.popleft()
                modifiers, self._key_down = set(held), _EDITING_KEYS[name]
                self._io.add_key_event(self._key_down, True)
        for name, key in _MODIFIERS.items():
            self._io.add_key_event(key, name in modifiers and not has_typed)

    def begin(self, size: SurfaceSpot, density: float, metrics: Metrics, seconds: float) -> None:
        """`density` is the pixels in a unit that letters are drawn with."""
        self.enter()
        if self.is_open:  # a fault has left it half made
            self.forgive(True)
            self.end()
        if metrics is not self.metrics:
            self.metrics = metrics
            theme.apply(metrics)
        self._io.display_size = imgui.ImVec2(*size)
        self._io.display_framebuffer_scale = imgui.ImVec2(density, density)
        self._io.delta_time = max(seconds, 1e-4)
        self._pass_on_typing()
        imgui.new_frame()
        self.is_open = True

    def forgive(self, is_forgiving: bool) -> None:
        """Whether what a fault has left open is closed quietly, or is itself an error."""
        self._io.config_error_recovery_enable_assert = not is_forgiving

    def end(self) -> None:
        imgui.render()
        self.is_open, self._mesh = False, None
        for texture in imgui.get_platform_io().textures:
            status = texture.status
            if status == imgui.ImTextureStatus.want_destroy:
                texture.set_tex_id(0)
                texture.set_status(imgui.ImTextureStatus.destroyed)
            elif status not in (imgui.ImTextureStatus.ok, imgui.ImTextureStatus.destroyed):
                self.repackings += status == imgui.ImTextureStatus.want_create
                texture.set_tex_id(PanelTexture.GLYPHS)
                texture.set_status(imgui.ImTextureStatus.ok)
                self._glyphs = None

    @property
    def mesh(self) -> PanelMesh:
        """Of the last frame that was ended. It is made only if somebody looks."""
        if self._mesh is None:
            self.enter()
            in_strips = self.metrics is theme.FLOATING
            self._mesh = meshes.EMPTY if self.is_open else meshes.gathered(in_strips)
        return self._mesh

    @property
    def glyphs(self) -> Array:
        """The picture that holds every letter drawn so far."""
        if self._glyphs is None:
            texture = self._io.fonts.tex_data
            self._glyphs = texture.get_pixels_array().reshape(texture.height, texture.width).copy()
        return self._glyphs
