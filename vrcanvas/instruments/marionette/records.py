"""The tables that the marionette keeps in a project."""

from vrcanvas.document.tables import Arrays, Attachments, StoredForm, Table
from vrcanvas.instruments.marionette import stringing
from vrcanvas.instruments.marionette.stringing import String, Stringing

# The parts of a marionette that can be given to another player. A string's name follows the second.
LEG_BAR_PART, STRING_PART = "leg bar", "string "


def _store(strings: Stringing) -> tuple[Stringing, Arrays]:
    return strings, {}


def _restore(strings: Stringing, _: Attachments) -> Stringing:
    """They are checked as a stringing's own file is."""
    return stringing.from_list(stringing.to_list(strings))


_FORM = StoredForm(tuple[String, ...], _store, _restore)
STRINGINGS: Table[int, Stringing] = Table(
    "stringings", int, tuple, form=_FORM
)  # by their track's key
TABLES = (STRINGINGS,)
