"""What a liability cap does not apply to."""

import re
from dataclasses import replace

from reviewer.answers.answer import Answer
from reviewer.answers.rights.cover import defined_value
from reviewer.answers.rights.passages import ContractReader, RightsPassage, cannot_tell, settled

_LEAST = 0.3
_KINDS = {
    "death or personal injury": re.compile(r"\bdeath|(?:personal|bodily) injur"),
    "fraud": re.compile(r"\bfraud"),
    "gross negligence": re.compile(r"gross(?:ly)? negligen"),
    "wilful misconduct": re.compile(r"\bwill?ful|intentional|deliberate"),
    "confidentiality": re.compile(r"confidential(?! treatment)|non-?disclosure"),
    "data protection": re.compile(
        r"data (?:protection|security|breach)|privacy|personal (?:data|information)"
    ),
    "indemnities": re.compile(r"indemni"),
    "intellectual property": re.compile(r"intellectual property|infring|misappropriat|proprietary rights"),
    "payment obligations": re.compile(
        r"(?:obligations?|failure) to pay|payment obligation|(?:amounts|fees) (?:due|owed|owing)"
    ),
}

_EXCEPT = re.compile(
    r"\b(?:except|excluding|other than|save|with the exception)\b"
    r"(?:(?!\bin no event\b|\bunder no circ|\bneither\b|\bno party\b|\b(?:total|aggregate|maximum"
    r"|cumulative) liability"
    r"|party['’]s liability|\bthe liability of\b|\b(?:shall|will) not\b).){0,600}",
    re.IGNORECASE,
)
_DISAPPLIES = re.compile(
    r"\b(?:not|n['’]t) (?:apply|be (?:subject to|limited)|limit|exclude)|\bnothing\b[^.]{0,160}\b(?:limit"
    r"|exclu|restrict)"
    r"|\b(?:neither|no) party (?:limits|excludes)|\b(?:is|be|are) (?:unlimited|uncapped)|\bno limit",
    re.IGNORECASE,
)
_ONLY_THE_WAIVER = re.compile(r"damages waiver|consequential|indirect", re.IGNORECASE)
_CITED = re.compile(
    r"\b(?:sections?|clauses?|articles?|paragraphs?|and|or) (\d{1,2}(?:\.\d{1,2}){0,2}|[IVX]{1,5}\b)",
    re.IGNORECASE,
)
_TERM = re.compile(r"\b(?:Unlimited|Excluded|Uncapped) (?:Claims|Liabilities|Losses)\b")
_PROVISO = re.compile(r"\((?:however, )?(?:excluding|other than)[^()]{0,200}(?:\([^()]{0,80}\))?\)")


def answer_carve_outs(reader: ContractReader, caps: list[RightsPassage]) -> Answer:
    """Returns the answer to `liability_carve_outs`, given the sentences that set a cap."""
    question = "liability_carve_outs"
    exceptions = [replace(cap, text=match[0]) for cap in caps for match in _EXCEPT.finditer(cap.text)]
    nearby = reader.with_following(caps, 3) + reader.passages("Uncapped Liability", least=_LEAST)
    nearby += [p for p in reader.article_of(caps[0]) if re.search(r"liab|limit|\bcaps?\b", p.text.lower())]
    for passage in {passage.start: passage for passage in reversed(nearby)}.values():
        if found := _DISAPPLIES.search(passage.text):
            if any(passage.start == cap.start for cap in caps):
                exceptions.append(replace(passage, text=passage.text[found.start() :]))
            elif not (
                _ONLY_THE_WAIVER.search(passage.text, 0, found.start()) or "increased c" in passage.words
            ):
                exceptions.append(passage)
    terms = {term[0]: passage for passage in exceptions if (term := _TERM.search(passage.text))}
    for name, passage in terms.items():
        if entry := defined_value(reader.document, name):
            exceptions.insert(0, replace(passage, start=entry.start, end=entry.end, text=entry.text))
    if not exceptions:
        return cannot_tell(question, caps, "No exception to the cap was found.")
    headings = {s.number.lower(): s.heading for s in reversed(reader.document.sections) if s.heading}
    kinds = {kind for passage in exceptions for kind in _kinds(passage.text, headings)}
    if not kinds:
        return cannot_tell(
            question, exceptions, "There are exceptions, but not in words that are understood."
        )
    value = tuple(kind for kind in _KINDS if kind in kinds)
    working = f"The cap does not apply to: {', '.join(value)}. Read the words for any others."
    return settled(question, value, exceptions, working)


def _kinds(text: str, headings: dict[str, str]) -> list[str]:
    """Returns the kinds of claim that some words name, themselves or by citing a section's number."""
    numbers = [number.lower() for number in _CITED.findall(text)]
    cited = [headings.get(number) or headings.get(number.split(".")[0], "") for number in numbers]
    words = " ".join([_PROVISO.sub("", text), *cited]).lower()
    return [kind for kind, pattern in _KINDS.items() if pattern.search(words)]
