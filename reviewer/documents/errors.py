"""Why a file did not become a Document. Messages give the cause; callers add the file's name."""

from reviewer.errors import UserError


class Unreadable(UserError):
    """The file is damaged, empty, of the wrong kind or past a limit."""


class PasswordNeeded(Unreadable):
    """The file is protected, and the password is missing or wrong."""
