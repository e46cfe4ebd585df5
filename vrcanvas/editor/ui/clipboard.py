"""What text fields ask of the clipboard. Whatever runs a live studio passes that to the system."""

from imgui_bundle import imgui


class ClipboardRequests:
    """Takes the place of the current context's clipboard, which on Windows is the system's."""

    def __init__(self) -> None:
        self._copied: str | None = None
        self._wants_paste = False
        hooks = imgui.get_platform_io()
        hooks.platform_set_clipboard_text_fn = self._copy
        hooks.platform_get_clipboard_text_fn = lambda _: ""

    def _copy(self, _: object, text: str) -> None:
        self._copied = text

    def paste(self) -> None:
        """The text comes later, as an event, just as if it were typed."""
        self._wants_paste = True

    def take(self) -> tuple[str | None, bool]:
        """Since the last call: any text that was copied or cut, and whether a paste is wanted."""
        asked, self._copied, self._wants_paste = (self._copied, self._wants_paste), None, False
        return asked
