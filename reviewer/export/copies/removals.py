"""The record of what was taken out of a copy, in words for the lawyer."""

from dataclasses import dataclass, field

from reviewer.matter.wording import excerpt

# The kinds that both PDF and Word files have.
COMMENTS, HIDDEN_TEXT, REDACTED = "comments", "hidden text", "redacted words"
PROPERTIES, ATTACHMENTS = "document properties", "attached files"
SIGNATURE, PRIVATE_DATA = "the digital signature", "data left by other programs"
HIDDEN_DRAWINGS = "hidden pictures and text boxes"
PICTURE_PARTS = "covered or cropped parts of pictures"

_MOST_EXAMPLES, _EXAMPLE_LENGTH = 3, 60


@dataclass
class Removals:
    examples: dict[str, dict[str, None]] = field(default_factory=dict, repr=False)  # By kind, in order.

    def __bool__(self) -> bool:
        return bool(self.examples)

    def add(self, kind: str, example: str = "") -> None:
        """Records one removal. Redacted words are never kept as an example."""
        examples = self.examples.setdefault(kind, {})
        if example.strip() and kind != REDACTED:
            examples[excerpt(example.strip(), _EXAMPLE_LENGTH)] = None

    def describe(self) -> str:
        """Returns each kind with its first few examples, as part of a sentence."""
        phrases = []
        for kind, examples in self.examples.items():
            quoted = ", ".join(f"“{each}”" for each in list(examples)[:_MOST_EXAMPLES])
            if len(examples) > _MOST_EXAMPLES:
                quoted += f" and {len(examples) - _MOST_EXAMPLES:,} more"
            phrases.append(f"{kind} ({quoted})" if quoted else kind)
        return "; ".join(phrases)


@dataclass(frozen=True)
class Stripped:
    data: bytes = field(repr=False)
    removals: Removals = field(default_factory=Removals)
    notes: tuple[str, ...] = ()  # Whatever else the lawyer should know.
    broke_signature: bool = False
