"""The result of pre-training. It names no document."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from reviewer.training.papers.lexgpt.recipe import PretrainingRecipe

FORMAT = 1
RESULT_FILE = "pretraining.json"


@dataclass(frozen=True)
class PretrainingResult:
    weights: int
    documents: int  # That it could learn from.
    tokens: int  # In those.
    learned: int  # Tokens, counting each pass.
    held_documents: int
    tested: int  # Tokens of those.
    before: float  # Perplexity.
    after: float

    @property
    def summary(self) -> list[str]:
        lines = [
            f"A model of {self.weights:,} weights learned from {self.learned:,} tokens. "
            f"Documents to learn from: {self.documents:,}, with {self.tokens:,} tokens.",
            f"Documents held out: {self.held_documents:,}. On {self.tested:,} of their tokens, perplexity "
            f"was {self.before:,.1f} before and is {self.after:,.1f} now. Lower is better.",
        ]
        if self.after >= self.before:
            lines.append("It has not improved. Try more documents, a lower rate or fewer passes.")
        return lines


def write_result(result: PretrainingResult, recipe: PretrainingRecipe, folder: Path) -> None:
    used = {name: getattr(recipe, name) for name in ("length", "batch", "rate", "seed")}
    text = json.dumps({"format": FORMAT, **asdict(result), **used}, indent=1)
    (folder / RESULT_FILE).write_text(text + "\n", encoding="utf-8")
