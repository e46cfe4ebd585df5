"""Scripted hands for a show."""

from tools.scripted import Hands


def answer(hands: Hands, text: str) -> None:
    """In place of whatever the page's field holds."""
    for _ in range(len(hands.editor.toolbox.page.inner.field.text)):  # type: ignore[union-attr]
        hands.key("backspace") if hands.style == "mouse" else hands.click("key:backspace")
    hands.type(text)
    hands.click("accept")


def add_cue(hands: Hands, *steps: str) -> None:
    """A step is a button to press, or after "=" the text to answer with."""
    hands.tab("show")
    hands.click("page:cues")
    hands.click("add-cue")
    for step in steps:
        if step.startswith("="):
            answer(hands, step[1:])
        else:
            hands.find(step, "pick")
    hands.click("done")


def go(hands: Hands, seconds: float = 0.0) -> None:
    hands.click("go")
    hands.wait(seconds)
