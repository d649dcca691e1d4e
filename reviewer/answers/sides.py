"""Which party we act for, and whether an answer is for us or against us."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from reviewer.answers.answer import Party
from reviewer.answers.questions import Question

_COMPANY_FORMS = frozenset(
    "inc incorporated corp corporation co company ltd limited llc lp llp plc na "  # noqa: SIM905
    "gmbh ag sa sas sarl bv nv ab as oy spa srl pte pty kk".split()
)
# Names that drafters use for the same role.
_SAME_ROLES = (
    {"recipient", "receiving party", "receiver"},
    {"discloser", "disclosing party"},
    {"customer", "client", "subscriber"},
    {"supplier", "vendor", "provider", "service provider"},
    {"buyer", "purchaser"},
    {"tenant", "lessee"},
    {"landlord", "lessor"},
    {"controller", "data controller", "customer", "client"},
    {"processor", "data processor"},
)
# What is said when an answer names us, others, or both.
_BINDS = ("binds us", "binds them", "mutual")
_SIDE_WORDS = {
    "assignment_consent": _BINDS,
    "change_of_control_of": _BINDS,
    "restricted_from_competing": _BINDS,
    "indemnity_from": _BINDS,
    "assignment_to_successor": ("our right", "their right", "mutual"),
    "convenience_termination_by": ("our right", "their right", "mutual"),
    "liability_capped_for": ("protects us", "protects them", "mutual"),
}
# Clause types that are against the parties whom the question names, and those that favour them.
_BURDENS = {
    "Anti-Assignment": "assignment_consent",
    "Change Of Control": "change_of_control_of",
    "Non-Compete": "restricted_from_competing",
    "Exclusivity": "restricted_from_competing",
    "Indemnity": "indemnity_from",
}
_BENEFITS = {
    "Termination For Convenience": "convenience_termination_by",
    "Cap On Liability": "liability_capped_for",
}


def find_our_party(parties: Sequence[Party], our_names: Iterable[str], role: str = "") -> Party | None:
    """Returns the one party that has one of our names, or None if there is none or several.

    The closest kind of match decides, so "Acme Ltd" is not taken for "Acme, Inc." when both are parties.
    The playbook's `role` stands in only when no name was given.
    """
    names = [words for name in our_names if (words := _words(name))]
    if not names:
        wanted = " ".join(_words(role))
        roles = next((same for same in _SAME_ROLES if wanted in same), {wanted})
        found = [p for p in parties if any(" ".join(_words(called)) in roles for called in p.called)]
        return found[0] if wanted and len(found) == 1 else None
    stems = [_without_form(name) for name in names]
    for found in (
        [p for p in parties if _words(p.name) in names],
        [p for p in parties if _without_form(_words(p.name)) in stems],
        [p for p in parties if any(_words(called) in names + stems for called in p.called)],
        [p for p in parties if any(_words(p.name)[: len(name)] == name for name in names)],
    ):
        if found:
            return found[0] if len(found) == 1 else None
    return None


def describe_side(question: Question, value: str | Sequence[str] | None, us: Party | None) -> str:
    """Returns whom an answer touches, as in "binds us", or "" while that is unknown or it names nobody."""
    if us is None or not value or isinstance(value, str) or question.kind != "parties":
        return ""
    ours, theirs, both = _SIDE_WORDS.get(question.id, ("us", "them", "mutual"))
    if us.name not in value:
        return theirs
    return both if len(set(value)) > 1 else ours


def has_side(clause_type: str) -> bool:
    """Returns whether any answer can show that a type of clause is not against us."""
    return clause_type in _BURDENS or clause_type in _BENEFITS


def is_against_us(
    clause_type: str, values: Mapping[str, str | Sequence[str] | None], us: Party | None
) -> bool:
    """Returns whether a type of clause may work against us, given the values by question id.

    It is True while the side or the answer is unknown, and for types that no question gives a side.
    """
    named = values.get(_BURDENS.get(clause_type) or _BENEFITS.get(clause_type, ""))
    if us is None or named is None or isinstance(named, str):
        return True
    return us.name in named if clause_type in _BURDENS else any(name != us.name for name in named)


@lru_cache(maxsize=8192)  # The grid asks about the same names for every row.
def _words(name: str) -> tuple[str, ...]:
    """Returns a name's words without case, accents, punctuation or a leading "the"."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    words = re.findall(r"\w+", re.sub(r"[.'’]", "", letters.casefold().replace("&", " and ")))
    return tuple(words[1:] if words[:1] == ["the"] else words)


def _without_form(words: tuple[str, ...]) -> tuple[str, ...]:
    """Returns a name's words without endings such as "Inc"."""
    while len(words) > 1 and words[-1] in _COMPANY_FORMS:
        words = words[:-1]
    return words
