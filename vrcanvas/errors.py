"""The one error that users see."""

# What picking apart JSON of the wrong shape, depth or size can raise.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


class UserError(ValueError):
    """A fault that the user can mend. Its text is one line: the file, the place and the remedy."""


def reason(error: BaseException) -> str:
    """The cause of an error from the system or a library, on one line."""
    text = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return " ".join(text.split())
