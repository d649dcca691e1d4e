"""Works out whose law governs a contract."""

import re
from collections.abc import Sequence

from reviewer.answers.answer import NOT_FOUND, Answer
from reviewer.answers.facts.contract_text import ContractText, Passage, confidence
from reviewer.answers.phrases.blanks import why_missing
from reviewer.answers.phrases.flat_text import Sentence
from reviewer.answers.phrases.places import chosen_laws, places_in, with_country

_QUESTION = "governing_law"
_GOVERNS = re.compile(
    r"\bgovern(?:s|ed|ing)?\b|constru(?:ed|ction)|interpreted|subject to (?:the )?[\w ]{0,20}law"
    r"|applicable law (?:is|shall)"
    r"|laws?\b[^.]{0,60} (?:shall|will) (?:apply|control)|laws?\b[^.]{0,40} appl(?:y|ies)\b"
)
_WHOLE_CONTRACT = re.compile(
    r"\b(?:this|the|these) (?:[\w-]{1,20} ){0,3}(?:agreement|contract|amendment|lease|deed|terms|letter"
    r"|addendum|nda)\b"
    r"|governing law|choice of law|\bhereof\b"
)
_OTHER_MATTER = re.compile(r"arbitra|patent|inventorship|standard contractual clauses")
_DEFINED_LAW = re.compile(r"\b(?:Governing|Chosen|Applicable) (?:Law|State|Jurisdiction)\b")
_UNLISTED = re.compile(
    r"\blaws? of (?:the )?(?:(?:State|Republic|Kingdom|Province|Commonwealth) of (?:the )?)?"
    r"(?!State|Republic|Kingdom|Province|Commonwealth|Governing|Chosen|Territory|Country)"
    r"([A-Z][a-z]{2,20}(?: [A-Z][a-z]{2,20}){0,2})"
    r"(?=[.,;]|\Z| without| and the parties| (?:shall |will )?govern)"
)


def answer_law(contract: ContractText) -> Answer:
    """Returns the law that the contract's own clause chooses, or that its cover page gives."""
    passages = contract.passages(
        ["Governing Law"], ("govern ", "governs", "governed", "construed", "law appl", "laws of", "law of")
    )
    clauses = sorted((each for each in passages if _weight(each) >= 0.3), key=lambda each: -_weight(each))
    for passage in clauses[:12]:
        words = passage.sentence
        # What follows "except" is the law of one matter, such as patents, and not of the contract.
        rule = re.split(r"\b(?:except|provided|save) (?:that|however)|\bprovided, however", words.lower)[0]
        laws = chosen_laws(rule) or laws_in(words)
        if _weight(passage) < 0.5 and not re.search(r"governed by|governs|law \w{1,9} appl", words.lower):
            continue
        if len(laws) > 1:
            working = f"It names more than one law: {' and '.join(laws)}."
            return contract.answer(_QUESTION, None, 0, [passage.span], working)
        if laws:
            working = f"The clause chooses the law of {laws[0]}."
            return contract.answer(_QUESTION, laws[0], confidence(passage.support), [passage.span], working)
        if (
            re.search(r"laws? of", words.lower)
            and " not be gov" not in words.lower
            and passage is clauses[0]
            and _weight(passage) > 1
        ):
            break
    return _on_cover_page(contract, [each for each in clauses if _weight(each) >= 0.5])


def laws_in(words: Sentence) -> Sequence[str]:
    """Returns the laws that a sentence chooses, even those of a place that is not in the list of places."""
    if (listed := chosen_laws(words.lower)) or places_in(words.lower) or "organi" in words.lower:
        return listed
    return _UNLISTED.findall(words.text)


def _weight(passage: Passage) -> float:
    """Returns how likely a sentence is to be the choice of law. The contract's own clause comes first."""
    lower = passage.sentence.lower
    if "law" not in lower and "legislation" not in lower:
        return 0
    governs = bool(_GOVERNS.search(lower))
    whole = governs and bool(_WHOLE_CONTRACT.search(lower))
    aside = bool(_OTHER_MATTER.search(lower[: lower.find("law")]))
    return 0.3 * governs + 0.5 * whole + 0.6 * (passage.support > 0.3) - 0.4 * aside


def _on_cover_page(contract: ContractText, clauses: list[Passage]) -> Answer:
    spans = [passage.span for passage in clauses[:2]]
    terms = [term for passage in clauses for term in _DEFINED_LAW.findall(passage.sentence.text)]
    missing = ""
    for term in dict.fromkeys((*terms, "Governing Law", "Governing State")):
        for value in contract.definitions(term):
            lower = contract.flat.lower[value.start : value.end]
            if value.in_passing or len(lower) > 90 or _GOVERNS.search(lower):
                continue
            places = [with_country(name) for *_, name in places_in(lower)]
            if places and (len(laws := chosen_laws(lower) or chosen_laws(f"laws of {lower}")) == 1):
                working = f"The {term} is given as {laws[0]}."
                return contract.answer(
                    _QUESTION, laws[0], confidence(0), [(value.start, value.end), *spans], working
                )
            if not missing and (missing := why_missing(lower)):
                spans.insert(0, (value.start, value.end))
    missing = missing or (why_missing(clauses[0].sentence.text) if clauses else "")
    working = (
        f"The law is {missing}." if missing else "The clause names no one place." if clauses else NOT_FOUND
    )
    return contract.answer(_QUESTION, None, 0, spans, working)
