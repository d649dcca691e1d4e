"""Errors that a user can mend. Any other exception is a bug."""

from collections.abc import Callable


class UserError(Exception):
    """The message names the cause in the lawyer's words, and is fit to show as it is."""


class Cancelled(Exception):
    """The user stopped a piece of background work."""


def refuse_newer_format(
    found: int, supported: int, subject: str, error: Callable[[str], UserError] = UserError
) -> None:
    """Raises `error` if what `subject` names, such as "The model in X", has a format above `supported`."""
    if found > supported:
        raise error(f"{subject} was made by a newer version of Reviewer. Update Reviewer to use it.")
