"""Parses an e-mail of either kind."""

from reviewer.documents.errors import Unreadable
from reviewer.documents.mail.message import DAMAGED, Mail
from reviewer.documents.mail.mime import parse_mime


def parse_mail(data: bytes) -> Mail:
    """Returns the e-mail's parts. Raises Unreadable."""
    try:
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            from reviewer.documents.mail.outlook import parse_outlook

            return parse_outlook(data)
        return parse_mime(data)
    except Unreadable:
        raise
    except RecursionError:
        raise Unreadable("The e-mail's parts are nested too deeply to be read.") from None
    except Exception as error:  # On a damaged file the libraries raise errors of every kind.
        raise Unreadable(DAMAGED) from error
