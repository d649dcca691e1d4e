"""How a document's records are packed, and encrypted when its file needed a password."""

import hmac
import json
import os
import zlib
from dataclasses import dataclass, field
from typing import Any, TypeVar

from reviewer.documents import limits
from reviewer.documents.errors import PasswordNeeded, Unreadable
from reviewer.matter.records import from_json

T = TypeVar("T")

SCRYPT_COST = 2**17  # OWASP's recommendation. Each lock records its own, so it can rise.
_NONCE = 12


class RecordDamaged(Unreadable):
    """One document's record cannot be read. The rest of the matter can still be used."""


@dataclass(frozen=True)
class RecordCipher:
    key: bytes | None = field(default=None, repr=False)  # None for a file that has no password.

    def close(self, data: bytes, compression: int = 0) -> bytes:
        packed = zlib.compress(data, compression)  # Its checksum shows up damage that SQLite cannot see.
        if self.key is None:
            return packed
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        nonce = os.urandom(_NONCE)
        return nonce + AESGCM(self.key[:32]).encrypt(nonce, packed, None)

    def open(self, stored: bytes, limit: int = limits.RECORD_BYTES) -> bytes:
        try:
            return limits.inflate(stored if self.key is None else _decrypt(self.key[:32], stored), limit)
        except (zlib.error, ValueError) as error:
            raise RecordDamaged("What the matter holds of a document is damaged.") from error

    def pack(self, value: object) -> bytes:
        return self.close(json.dumps(value, separators=(",", ":")).encode(), 3)

    def unpack(self, stored: bytes) -> Any:
        return json.loads(self.open(stored))

    def unpack_as(self, kind: type[T], stored: bytes) -> T:
        return from_json(kind, self.unpack(stored))

    def hash_name(self, name: str) -> str:
        """Returns a keyed hash of a name, which can be looked up but not read. Without a key, the name."""
        return name if self.key is None else hmac.digest(self.key[32:], name.encode(), "sha256").hex()


def new_lock(password: str) -> tuple[str, RecordCipher]:
    """Returns what to store in order to check the password again, and the cipher that it gives."""
    salt = os.urandom(16)
    cipher = _derive(password, salt, SCRYPT_COST)
    return json.dumps({"salt": salt.hex(), "cost": SCRYPT_COST, "check": cipher.hash_name("")}), cipher


def open_lock(lock: str, password: str) -> RecordCipher:
    fields = json.loads(lock)
    cipher = _derive(password, bytes.fromhex(fields["salt"]), fields["cost"])
    if not hmac.compare_digest(cipher.hash_name(""), fields["check"]):
        raise PasswordNeeded("That is not the password that this file was first opened with.")
    return cipher


def _derive(password: str, salt: bytes, cost: int) -> RecordCipher:
    from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

    return RecordCipher(Scrypt(salt, length=64, n=cost, r=8, p=1).derive(password.encode()))


def _decrypt(key: bytes, stored: bytes) -> bytes:
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    try:
        return AESGCM(key).decrypt(stored[:_NONCE], stored[_NONCE:], None)
    except InvalidTag:
        raise ValueError from None
