"""The GL context, its window or offscreen surface, and the buffers that hang on it."""

import atexit
import functools
import itertools
import os
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas import settings
from vrcanvas.errors import UserError
from vrcanvas.kernels import Array

NO_DISPLAY = (
    "there is no display to open the studio on; run it on a desktop, "
    "or make a picture without one: vrcanvas render FILE -o picture.png"
)
SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "basic render")
NO_GL = (
    "OpenGL 3.3 is not available; update the graphics driver "
    "(on Debian: apt install libgl1 libegl1 libgl1-mesa-dri)"
)


_ORDER = itertools.count(1)


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY"))


@functools.cache
def _pipe(module: str, display: str | None) -> Any:
    """One connection to each display for good: closing one drops whatever context is current."""
    engine = p3d.GraphicsEngine.get_global_ptr()
    atexit.register(engine.remove_all_windows)  # Panda3D aborts if any outlives the interpreter
    return p3d.GraphicsPipeSelection.get_global_ptr().make_module_pipe(module)


class Graphics:
    """Without `windowed`, the surface is a token one and everything is drawn into buffers."""

    def __init__(self, options: Mapping[str, str], windowed: bool, window: Any = None) -> None:
        """With the properties of a `window`, it is one more, with a context of its own."""
        self._window = window
        # Those are drawn first, so that a frame ends in the context that a headset has.
        self._sort = 0 if window is None else -100 * next(_ORDER)
        lines = [f"{k} {v}" for k, v in options.items() if not k.startswith(settings.PREFIX)]
        p3d.load_prc_file_data("vrcanvas", "\n".join(lines))
        self.samples = p3d.ConfigVariableInt("multisamples").value
        self.engine = p3d.GraphicsEngine.get_global_ptr()
        self.windowed = windowed
        self._buffers: list[Any] = []
        modules = ["pandagl"] if has_display() else []
        if not windowed and sys.platform == "linux":
            modules.append("p3headlessgl")  # EGL
        pipes = (_pipe(module, os.environ.get("DISPLAY")) for module in modules)
        reached = False
        for pipe in (pipe for pipe in pipes if pipe and pipe.is_valid()):
            reached = True
            if self._open(pipe):
                return
        raise UserError(NO_DISPLAY if windowed and not reached else NO_GL)

    def _open(self, pipe: Any) -> bool:
        flags = (
            p3d.GraphicsPipe.BF_require_window
            if self.windowed
            else p3d.GraphicsPipe.BF_refuse_window
        )
        wanted = (
            (self._window or p3d.WindowProperties.get_default())
            if self.windowed
            else p3d.WindowProperties.size(16, 16)
        )
        properties = self._properties(self.samples if self.windowed and not self._window else 0)
        properties.back_buffers = 1
        self.surface = self.engine.make_output(
            pipe, "vrcanvas", self._sort, properties, wanted, flags
        )
        self.engine.open_windows()
        if not self.surface or not self.surface.is_valid():
            return False
        self.pipe, self.gsg = pipe, self.surface.get_gsg()
        self.surface.set_clear_color_active(False)
        if self.gl_version < (3, 3):
            self.engine.remove_window(self.surface)
            return False
        return True

    @staticmethod
    def _properties(samples: int) -> Any:
        properties = p3d.FrameBufferProperties()
        properties.rgb_color = True
        properties.set_rgba_bits(8, 8, 8, 0)
        properties.depth_bits = 24
        properties.multisamples = samples
        return properties

    @property
    def gl_version(self) -> tuple[int, int]:
        return self.gsg.driver_version_major, self.gsg.driver_version_minor

    @property
    def is_software(self) -> bool:
        return any(name in self.gsg.driver_renderer.lower() for name in SOFTWARE)

    def describe(self) -> dict[str, str]:
        return {"renderer": self.gsg.driver_renderer, "version": self.gsg.driver_version}

    def _buffer(self, name: str, size: tuple[int, int], sort: int, properties: Any) -> Any:
        flags = p3d.GraphicsPipe.BF_refuse_window | p3d.GraphicsPipe.BF_refuse_parasite
        window = p3d.WindowProperties.size(*size)
        buffer = None
        if max(size) <= self.gsg.max_texture_dimension:
            buffer = self.engine.make_output(
                self.pipe,
                name,
                self._sort + sort,
                properties,
                window,
                flags,
                self.gsg,
                self.surface,
            )
        if not buffer:
            raise UserError(
                f"the graphics driver cannot draw {size[0]}×{size[1]} pixels; ask for fewer"
            )
        self._buffers.append(buffer)
        return buffer

    def flat_buffer(self, name: str, size: tuple[int, int]) -> tuple[Any, Any]:
        """For a finished picture: after the early buffers, and before the others."""
        buffer, texture = self._buffer(name, size, -12, self._properties(0)), p3d.Texture(name)
        buffer.add_render_texture(texture, p3d.GraphicsOutput.RTM_bind_or_copy)
        return buffer, texture

    def colour_buffer(
        self, name: str, size: tuple[int, int], early: bool = False
    ) -> tuple[Any, Any]:
        """A buffer and the RGBA texture that it fills. An `early` one can be shown in others."""
        properties = self._properties(self.samples)
        properties.alpha_bits = 8
        buffer, texture = (
            self._buffer(name, size, -15 if early else -10, properties),
            p3d.Texture(name),
        )
        buffer.add_render_texture(texture, p3d.GraphicsOutput.RTM_bind_or_copy)
        # Panda3D resolves the samples only within the last region drawn, so that must be all of it.
        whole = buffer.make_display_region()
        whole.sort, whole.camera = 1000, p3d.NodePath(p3d.Camera("nothing"))
        return buffer, texture

    def depth_buffer(self, name: str, size: int) -> tuple[Any, Any]:
        properties = p3d.FrameBufferProperties()
        properties.depth_bits = 24
        buffer, texture = self._buffer(name, (size, size), -20, properties), p3d.Texture(name)
        buffer.add_render_texture(
            texture, p3d.GraphicsOutput.RTM_bind_or_copy, p3d.GraphicsOutput.RTP_depth
        )
        buffer.set_clear_color_active(False)
        buffer.set_clear_depth_active(True)
        return buffer, texture

    def remove(self, buffer: Any) -> None:
        self._buffers.remove(buffer)
        self.engine.remove_window(buffer)

    def render(self) -> None:
        self.engine.render_frame()
        self.tidy()

    @staticmethod
    def tidy() -> None:
        p3d.TransformState.garbage_collect()
        p3d.RenderState.garbage_collect()

    def pixels(self, texture: Any, channels: str = "RGB") -> Array:
        """What was last drawn into a buffer's texture: (rows, columns, channels), top row first."""
        self.engine.extract_texture_data(texture, self.gsg)
        image = np.frombuffer(texture.get_ram_image_as(channels), np.uint8)
        return image.reshape(texture.get_y_size(), texture.get_x_size(), -1)[::-1].copy()

    def close(self) -> None:
        if self.surface is None:
            return
        # The surface goes first. While it lives, a buffer deletes its GL objects by number from
        # whichever context is current, and that may be another window's.
        self.engine.remove_window(self.surface)
        for buffer in list(self._buffers):
            self.remove(buffer)
        # The context goes at the next frame, which must not be the first one of its successor.
        # So nobody else may keep `gsg`.
        self.surface = self.gsg = None
        self.engine.render_frame()
