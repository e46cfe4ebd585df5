"""The one error that users see."""

import json

# What picking apart JSON of the wrong shape, depth or size can raise.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


class UserError(ValueError):
    """A fault that the user can mend. Its text is one line: the file, the place and the remedy."""


def reason(error: BaseException) -> str:
    """The cause of an error from the system or a library, on one line."""
    text = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return " ".join(text.split())


def flaw(error: BaseException) -> str:
    """What is wrong with a file whose reading raised this, in its user's words and not Python's."""
    if isinstance(error, json.JSONDecodeError):
        what = error.msg.removesuffix(" at").removesuffix(" starting")
        return f"line {error.lineno}, column {error.colno}: it is not JSON: {what.lower()}"
    if isinstance(error, KeyError):
        return f"{error} is missing"
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    if isinstance(error, ArithmeticError):
        return "a number is out of range"
    if isinstance(error, TypeError | AttributeError | IndexError):
        return "a value is of the wrong kind"
    return reason(error)
