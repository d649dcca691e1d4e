"""Word files that take a password to open. They are decrypted in memory only."""

import io
import zipfile

from reviewer.documents.errors import PasswordNeeded, Unreadable
from reviewer.documents.word.package import DAMAGED

_SHORTEST = 4096  # Bytes. The library makes a damaged container of anything shorter.


def is_encrypted(data: bytes) -> bool:
    """Returns whether the file is encrypted, which makes it a compound file with the ZIP inside."""
    return data.startswith(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")


def decrypt(data: bytes, password: str | None) -> bytes:
    from msoffcrypto.exceptions import InvalidKeyError
    from msoffcrypto.format.ooxml import OOXMLFile

    if "DRMEncrypted".encode("utf-16-le") in data:
        raise Unreadable(
            "The file is locked by a sensitivity label or rights management. "
            "Open it in Word and save an unrestricted copy."
        )
    plain = io.BytesIO()
    try:
        file = OOXMLFile(io.BytesIO(data))
        if password:
            file.load_key(password=password, verify_password=True)
            file.decrypt(plain)
            return plain.getvalue()
    except InvalidKeyError:
        raise PasswordNeeded("The password is wrong.") from None
    except Exception as error:  # On a damaged container the library raises errors of every kind.
        raise Unreadable(DAMAGED) from error
    raise PasswordNeeded("The file is protected by a password.")


def encrypt(data: bytes, password: str) -> bytes:
    from msoffcrypto.format.ooxml import OOXMLFile

    plain, sealed = io.BytesIO(data), io.BytesIO()
    if len(data) < _SHORTEST:
        with zipfile.ZipFile(plain, "a") as archive:
            archive.comment = b" " * _SHORTEST
    OOXMLFile(plain).encrypt(password, sealed)
    return sealed.getvalue()
