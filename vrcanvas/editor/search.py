"""What counts as a match, wherever the user searches."""

import functools
import unicodedata


@functools.lru_cache(maxsize=16384)
def folded(text: str) -> str:
    """With no case and no accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def matches(words: str, text: str) -> bool:
    """Whether each of the words is somewhere in the text."""
    whole = folded(text)
    return all(word in whole for word in folded(words).split())
