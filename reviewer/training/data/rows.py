"""A text with its labels, and what a model makes of one."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

TAG = "<|label|>"
NO_LABEL = "none"

Task = Literal["one", "several", "choice"]  # "several" includes none.


@dataclass(frozen=True, slots=True)
class LabelledText:
    text: str
    labels: tuple[str, ...] | None  # Empty when no label fits. None when nobody has said.
    document: str = ""
    choices: tuple[str, ...] = ()
    place: str = ""  # Where the user can find it: "examples.csv, line 12".

    @property
    def fingerprint(self) -> str:
        words = "\n".join(map(folded, (self.text, *sorted(self.choices))))
        return hashlib.sha256(words.encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Prediction:
    labels: tuple[str, ...]
    scores: dict[str, float]  # A calibrated probability for every known label, or every choice.


def tidy(text: str) -> str:
    """Returns the text on one line with single spaces, without invisible marks or broken characters."""
    text = unicodedata.normalize("NFC", text).encode(errors="ignore").decode()
    return " ".join(_INVISIBLE.sub("", text).split())


def folded(text: str) -> str:
    """Returns a key that ignores case, spacing, typography and a final full stop."""
    text = unicodedata.normalize("NFKC", tidy(text)).casefold()
    return text.translate(_TYPOGRAPHY).replace(" ", "").removesuffix(".")


_INVISIBLE = re.compile("[\0\xad\u200b\u200e\u200f\u2060\ufeff]")
_TYPOGRAPHY = str.maketrans("‘’“”–—‑", "''\"\"---")
