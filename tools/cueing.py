"""Scripted hands for a show."""

from tools.scripted import Hands


def answer(hands: Hands, text: str) -> None:
    """In place of whatever the field that has the keyboard holds."""
    hands.type(text)
    hands.key("enter") if hands.style == "mouse" else hands.click("key:enter")
    hands.wait(0.1)


def add_cue(hands: Hands, *steps: str) -> None:
    """A step is a button or a field to press, or after "=" the text to answer with."""
    hands.tab("show")
    hands.click("add-cue")
    for step in steps:
        if step.startswith("="):
            answer(hands, step[1:])
        else:
            hands.click(step)
    hands.click("done")


def go(hands: Hands, seconds: float = 0.0) -> None:
    hands.click("go")
    hands.wait(seconds)
