"""Puts a contract's own names and defined terms into a playbook's wording."""

import re
from collections.abc import Sequence

from reviewer.answers.answer import Party
from reviewer.documents.document import Document
from reviewer.documents.structure.defined_terms import find_definitions

_PLACEHOLDER = re.compile(r"\[([A-Za-z][A-Za-z -]{0,40})\]")
# Names that drafters define for the same thing.
_SAME_TERMS = (
    ("Agreement", "Contract", "Terms"),
    ("DPA", "Addendum", "Agreement"),
    ("Fees", "Charges", "Subscription Fees", "Fee", "Price"),
    ("Services", "Service", "Cloud Service", "Subscription Services", "Platform", "Product", "Software"),
    ("Customer Data", "Customer Content", "Client Data", "Subscriber Data", "Your Data"),
    ("Personal Data", "Customer Personal Data", "Personal Information", "Protected Data"),
    ("Confidential Information", "Proprietary Information", "Evaluation Material", "Information"),
    ("Receiving Party", "Recipient", "Receiver"),
    ("Disclosing Party", "Discloser"),
    ("Sub-processor", "Subprocessor", "Sub-Processor"),
)


def fill_wording(wording: str, document: Document, parties: Sequence[Party], us: Party | None) -> str:
    """Returns wording with its square brackets filled in.

    [us] and [them] become what the contract calls each side. A term such as [Fees] becomes the contract's
    defined term for that thing, or plain words if it has none. Anything else is left for the lawyer.
    """
    if not _PLACEHOLDER.search(wording):
        return wording
    defined = {each.term for each in find_definitions(document)}
    others = [party for party in parties if party != us]
    sides = {"us": us, "them": others[0] if us and len(others) == 1 else None}

    def filled(match: re.Match[str]) -> str:
        words = match[1]
        if words.lower() not in sides:
            return _term(words, defined, document.text) or match[0]
        if not (party := sides[words.lower()]):
            return match[0]
        name = _short_name(party, document.text)
        opens_sentence = wording[: match.start()].rstrip(" ")[-1:] in ("", ".", "\n")
        return name[0].upper() + name[1:] if opens_sentence else name

    return _PLACEHOLDER.sub(filled, wording)


def _term(words: str, defined: set[str], text: str) -> str:
    same = next((terms for terms in _SAME_TERMS if words == terms[0]), None)
    if not same:
        return words if words in defined else ""
    if terms := [term for term in same if term in defined]:
        return terms[0]
    # A term may be used throughout, and defined in terms that this document only refers to.
    used = (term for term in same if len(re.findall(rf"[a-z] {term}\b", text)) > 1)
    return next(used, words.lower() if words != "DPA" else "agreement")


def _short_name(party: Party, text: str) -> str:
    """Returns the name by which the contract most often calls a party, with "the" if it uses that."""
    names = party.called or (party.name,)
    name = max(names, key=text.count)
    articles = text.count(f"the {name}") + text.count(f"The {name}")
    return f"the {name}" if 2 * articles > text.count(name) else name
