"""Errors that a user can mend. Any other exception is a bug."""


class UserError(Exception):
    """The message names the cause in the lawyer's words, and is fit to show as it is."""


class Cancelled(Exception):
    """The user stopped a piece of background work."""
