"""What every model that tags whole documents has in its folder. Reading this loads no library."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from reviewer.errors import UserError, refuse_newer_format

FORMAT = 1
RULES_FILE = "tags.json"
WEIGHTS_FILE = "tagger.npz"  # Only the default strategy has it.
WHOLE = "whole"  # The default strategy. The rest are the published ones.
STRATEGIES = (WHOLE, "first", "summary", "chunked-summary", "long")
SURE = 0.4  # The best threshold for F1 is half the F1 that can be reached.


@dataclass(frozen=True)
class Rules:
    several: bool  # Otherwise a document has one tag at most.
    sure: float  # No tag is given on a lower chance than this.
    strategy: str = WHOLE
    ranking: str = ""  # Of sentences, for a summary.
    length: int = 0  # Tokens that a transformer reads.

    def given(self, chances: Sequence[float]) -> list[int]:
        """Returns the places of the tags to give, likeliest first."""
        likeliest = sorted(range(len(chances)), key=lambda place: -chances[place])
        return [place for place in likeliest[: None if self.several else 1] if chances[place] >= self.sure]


def write_rules(rules: Rules, folder: Path) -> None:
    (folder / RULES_FILE).write_text(json.dumps({"format": FORMAT, **asdict(rules)}) + "\n", encoding="utf-8")


def read_rules(folder: Path) -> Rules:
    try:
        fields = json.loads((folder / RULES_FILE).read_bytes())
        refuse_newer_format(fields.pop("format"), FORMAT, f"The model in {folder}")
        fields.pop("trained_on", None)  # Before format 3. The card has it now.
        return Rules(**fields | {"sure": float(fields["sure"])})
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"The model in {folder} is damaged: {RULES_FILE} cannot be read.") from error
