"""What performers, props, the light and the camera are called, and which of them are hidden."""

from collections import Counter

from vrcanvas.document.document import Document
from vrcanvas.engine.records import FIXTURE_LABELS, LABELS, PROPS, SceneLabel
from vrcanvas.engine.scene import Scene

LIGHT, CAMERA = "light", "camera"
SceneKey = int | str  # of a performer or a prop; or else `LIGHT` or `CAMERA`
_PLAIN, _UNMARKED = SceneLabel(), SceneLabel(hidden=True)


def label_of(document: Document, key: SceneKey) -> SceneLabel:
    """The light's and the camera's markers are hidden until they are asked for."""
    if isinstance(key, str):
        return document[FIXTURE_LABELS].get(key, _UNMARKED)
    return document[LABELS].get(key, _PLAIN)


def hidden(document: Document) -> set[int]:
    """The performers and props that are kept out of the studio's own view."""
    return {key for key, label in document[LABELS].items() if label.hidden}


def performer_names(scene: Scene) -> dict[int, str]:
    """Everyone's, by their keys: the name that they were given, or else their character's."""
    characters = {key: scene.stage.act_of(key).character for key in scene.stage.performers}
    return _numbered(scene.workspace.document, characters)


def performer_name(scene: Scene, key: int | None) -> str:
    """For several, `performer_names` is quicker."""
    return performer_names(scene).get(key or 0, "Nobody")


def prop_names(document: Document) -> dict[int, str]:
    props = sorted(document[PROPS].items())
    return _numbered(document, {key: prop.act.character for key, prop in props})


def name_of(scene: Scene, key: SceneKey) -> str:
    """Of anything in the scene."""
    document = scene.workspace.document
    if isinstance(key, str):
        return label_of(document, key).name or key.capitalize()
    return prop_names(document)[key] if key in document[PROPS] else performer_name(scene, key)


def _numbered(document: Document, usual: dict[int, str]) -> dict[int, str]:
    """The second Knight is "Knight 2", whatever the first has been called since."""
    labels, counts, names = document[LABELS], Counter[str](), {}
    given = {key: label.name for key, label in labels.items() if label.name and key in usual}
    taken = set(given.values())
    for key, character in usual.items():
        counts[character] += 1
        name = character if counts[character] == 1 else f"{character} {counts[character]}"
        while name in taken and key not in given:
            counts[character] += 1
            name = f"{character} {counts[character]}"
        names[key] = given.get(key, name)
        taken.add(names[key])
    return names
