"""How long is allowed for paying an invoice."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reviewer.answers.answer import Answer
from reviewer.answers.phrases.periods import find_periods
from reviewer.answers.rights.cover import defined_value
from reviewer.answers.rights.passages import (
    LIKELY,
    ContractReader,
    RightsPassage,
    cannot_tell,
    explain_unread_value,
    settled,
)

_PAYS = re.compile(r"\b(?:pay|paid|payable|payments?|due|remit|settled?)\b", re.IGNORECASE)
_LIMIT = re.compile(
    r"\b(?:within|net|later than|due|payable|before|are|is|be|terms:)(?: of| in full)? $", re.IGNORECASE
)
_FROM_INVOICE = re.compile(
    r"['’]? ?(?:net )?(?:of|from|after|following)\b[^.;]{0,90}?\binvoic", re.IGNORECASE
)
_FROM_RECEIPT = re.compile(
    r" (?:of|from|after|following) (?:[a-z'’]{1,12} ){0,3}?(?:receipt|date|receiving)", re.IGNORECASE
)
_MONTH_END = re.compile(r"\b(?:end|last day) of [a-z ]{0,20}(?:month|quarter)", re.IGNORECASE)
_CHOICE = re.compile(r"\b(?:later|earlier) of\b|\bwhich ?ever\b", re.IGNORECASE)
_UNREAD = re.compile(r"\b(?:within|net) [^.;]{0,40}\bdays\b", re.IGNORECASE)
_NET = re.compile(r"\bnet[ -](?:[a-z-]{3,12} \()?(\d{1,3})\b(?![,.]\d|%)", re.IGNORECASE)
_SOMETHING_ELSE = re.compile(
    r"(?<!un)disput|\binterest\b|overdue|\blate\b|\bfail|terminat|subcontractor|refund|\baudit"
    r"|not (?:been )?(?:paid|received)"
    r"|unpaid|be invoiced|(?:submit|issue|send|deliver)s? (?:an |its |the )?invoices?[^.;]{0,40}$",
    re.IGNORECASE,
)


def answer_payment(reader: ContractReader) -> Answer:
    """Returns the answer to `payment_days`."""
    question = "payment_days"
    # The words are plain enough to need no finding, and an order form's row often has none.
    sentences = {
        p.start: p for cues in (("invoic", "day"), ("net ", "pay")) for p in reader.sentences_with(*cues)
    }
    likely = reader.passages("Payment", least=LIKELY)
    candidates = [
        replace(
            p, score=max((f.score for f in likely if f.start < p.end and p.start < f.end), default=LIKELY)
        )
        for p in sentences.values()
        if _PAYS.search(p.text)
    ]
    found = [(period, passage) for passage in candidates for period in _periods(passage.text)]
    if not found and (entry := defined_value(reader.document, "Payment Period")):
        row = RightsPassage(entry.start, entry.end, LIKELY, entry.text, "", 0)
        found = [(str(m.period) if m.period else None, row) for m in find_periods(row.text)]
        candidates = [row]
    periods = list(dict.fromkeys(period for period, _ in found))
    passages = [passage for _, passage in found]
    if not periods:
        if unread := [
            p
            for p in candidates
            if not p.words or (_UNREAD.search(p.text) and not _SOMETHING_ELSE.search(p.text))
        ]:
            return cannot_tell(question, unread, explain_unread_value("The time to pay an invoice", unread))
        return cannot_tell(question, likely, "The terms of payment give no count of days from an invoice.")
    if None in periods:
        return cannot_tell(question, passages, "The period is not simply a count of days from the invoice.")
    if len(periods) > 1:
        return cannot_tell(question, passages, f"The periods differ: {', '.join(map(str, periods))}.")
    return settled(question, str(periods[0]), passages, f"An invoice is to be paid within {periods[0]}.")


def _periods(text: str) -> Iterator[str | None]:
    """Yields each time to pay in a sentence, or None for one that is not wholly understood."""
    mentions = find_periods(text)
    for mention in mentions:
        before = text[max(mention.start - 200, 0) : mention.start].rpartition(";")[2]
        if not _LIMIT.search(before[-25:]) or _SOMETHING_ELSE.search(before):
            continue
        after = text[mention.end : mention.end + 120]
        if not (_PAYS.search(before) or (len(before) < 12 and _PAYS.search(after))):
            continue
        from_invoice = _FROM_INVOICE.match(after) or (
            "invoice" in before.lower() and _FROM_RECEIPT.match(after)
        )
        if from_invoice or before.lower().endswith("net "):
            yield (
                str(mention.period)
                if mention.period and not (_MONTH_END.search(after[:50]) or _CHOICE.search(text))
                else None
            )
    for net in _NET.finditer(text):
        if not any(mention.start <= net.start(1) < mention.end for mention in mentions):
            yield f"{int(net[1])} days"
