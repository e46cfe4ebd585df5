"""What a drill says as it goes."""

from vrcanvas.editor.drills.attempt import Attempt, DrillPhase
from vrcanvas.editor.drills.drill import CONTROLLERS, GAMEPAD, MOUSE

GOOD, FAIR = 0.75, 0.45  # of full marks
_BUTTONS = {MOUSE: "Space", GAMEPAD: "A", CONTROLLERS: "a lower button"}


def grade(share: float) -> str:
    return "good" if share >= GOOD else "fair" if share >= FAIR else "poor"


def against_the_best(score: int, best: int | None, is_slow: bool) -> str:
    speed = " at this speed" if is_slow else ""
    if best is None:
        return "out of 100"
    if score > best:
        return f"out of 100: your best yet{speed}"
    return f"out of 100; your best{speed} is {best}"


def hint(attempt: Attempt | None, device: str) -> str:
    if attempt is None:
        return "Choose a drill, or close the page to go back to your project."
    if attempt.is_under_way:
        return f"Move with the ghost, on the beat. Press {_BUTTONS[device]} to stop."
    return f"Watch the ghost, and join in if you like. Press {_BUTTONS[device]} to start."


def caption(attempt: Attempt) -> str:
    """Over the puppet, where the user is looking."""
    if attempt.phase is DrillPhase.COUNTING:
        return f"Take hold… {attempt.count}"
    if attempt.phase is DrillPhase.PLAYING:
        if worst := attempt.meter.worst:
            return f"{worst.label} is off"
        return "With the ghost" if attempt.meter.nearness >= GOOD else "Nearly"
    return f"{attempt.verdict.score} out of 100" if attempt.verdict else ""
