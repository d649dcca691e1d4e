"""The value of one key-fact finding, read from its own words by the code that answers the questions."""

from functools import lru_cache

from reviewer.answers.facts.contract_text import ContractText, Passage
from reviewer.answers.facts.date_phrases import DateResolver
from reviewer.answers.facts.expiry import read_term
from reviewer.answers.facts.law import laws_in
from reviewer.answers.facts.renewal import notice_period, renewal_length
from reviewer.answers.facts.start_dates import start_in
from reviewer.answers.phrases.dates import find_dates
from reviewer.answers.phrases.flat_text import LONGEST_SENTENCE, Sentence
from reviewer.cascade.findings import KEY_FACTS


def finding_value(clause: str, quote: str) -> str | None:
    """Returns a key fact's value, or its words if they settle none. Other clause types have None."""
    if clause not in KEY_FACTS:
        return None
    words = " ".join(quote.split())
    readable = clause not in ("Document Name", "Parties") and len(words) <= 2 * LONGEST_SENTENCE
    return (readable and _read(clause, words)) or words


@lru_cache(maxsize=256)  # The window asks again for the same findings after each decision.
def _read(clause: str, words: str) -> str | None:
    contract = ContractText(words)
    sentence = Sentence(0, len(contract.flat.text), contract.flat.text, contract.flat.lower)
    passage, dates = Passage(sentence, 0), DateResolver(contract)
    match clause:
        case "Governing Law":
            return "; ".join(laws_in(sentence))
        case "Renewal Term":
            return str(renewal_length(sentence) or "")
        case "Notice Period To Terminate Renewal":
            return str(notice_period(sentence) or "")
        case "Expiration Date":
            term = read_term(dates, passage, depth=1)
            return term.value if term else None
        case "Effective Date":
            start = dates.at(0) or start_in(dates, passage) or dates.of_term("Effective Date")
            return start.day.isoformat() if start.day else None
    days = {mention.day for mention in find_dates(sentence.text)}
    return day.isoformat() if len(days) == 1 and (day := days.pop()) else None
