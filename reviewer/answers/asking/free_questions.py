"""Tells a question in plain words from a search or a column's name. It loads no model."""

import re

from reviewer.answers.questions import Question

_OPENING = re.compile(
    r"(?i)(?:(?:who|whose|what|when|where|which|why|how)(?:['’]s)?\s++\w++"
    r"|(?:is|are|do|does|can|must|may|will)\s++(?:we|i|they|there|it|the|our|either))\s++\w"
)


def is_question(typed: str) -> bool:
    """Returns whether these words ask something. Anything that starts with a quotation mark does not."""
    typed = typed.strip()
    return not typed.startswith(tuple('"“„«')) and (typed.endswith("?") or bool(_OPENING.match(typed)))


def is_free_question(question: Question) -> bool:
    """Returns whether a matter's or a playbook's question is answered by quoting the closest passage."""
    return question.kind == "text" and question.label.endswith("?")
