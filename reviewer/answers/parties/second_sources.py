"""Checks the parties that were read against the signature block and the clause finder."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reviewer.answers.parties.elsewhere import GREETING
from reviewer.answers.parties.names import Name, is_form, short_names
from reviewer.answers.parties.preamble import NamedParty, Preamble
from reviewer.answers.phrases.flat_text import FlatText
from reviewer.cascade.findings import Finding

_LETTERHEAD = 1_500  # Characters.
_SURE = 0.8
_FORMERLY = re.compile(r"(?:known as|formerly,?|f/?k/?a|d/?b/?a|successor (?:\w{1,9} ){0,2}to) \Z")
_DEFINED = re.compile(r'(?:(?! and )[^()]){0,60}\([^()"]{0,30}"[^()]{1,60}\)')
_NOT_ONE_NAME = re.compile(r"""["():;]|\b(?:an?|between|by|mr|mrs|ms|dr)\b|\band\b""", re.IGNORECASE)


def introduced_signers(
    flat: FlatText, preamble: Preamble | None, signers: Sequence[NamedParty]
) -> Iterator[NamedParty]:
    """Yields the companies that sign and that the preamble, or the head of a letter, names too."""
    start, end = (preamble.start, preamble.end) if preamble else (0, 0)
    if greeting := GREETING.search(flat.text, 0, _LETTERHEAD):
        start, end = 0, greeting.end() + _LETTERHEAD // 2
    for signer in signers:
        at = flat.lower.rfind(signer.name.text.lower(), start, min(end, signer.name.start))
        is_part = preamble and any(each.name.start <= at < each.name.end for each in preamble.parties)
        if (
            signer.name.has_form
            and at >= 0
            and not (is_part or _FORMERLY.search(flat.lower, max(at - 40, 0), at))
        ):
            stop = at + len(signer.name.text)
            defined = _DEFINED.match(flat.text, stop)
            called = short_names(defined[0]) if defined else ()
            yield NamedParty(Name(at, stop, flat.text[at:stop], True), called)


def spelled_out(parties: Sequence[NamedParty], signers: Sequence[NamedParty]) -> Iterator[NamedParty]:
    """Yields the parties. One listed by one word gets the name of the signer that it is short for."""
    first_words = {each.name.text.lower().partition(" ")[0].rstrip(",") for each in parties}
    full: defaultdict[str, list[Name]] = defaultdict(list)
    for signer in signers:
        words = signer.name.text.lower().replace(",", "").split()
        # Two names that sign side by side may have been read as one.
        if signer.name.has_form and first_words.isdisjoint(words[1:]):
            for short in {words[0], "".join(word[0] for word in words)}:
                full[short].append(signer.name)
    for party in parties:
        names = full[party.name.text.lower()]
        yield NamedParty(names[0], (*party.called, party.name.text)) if len(names) == 1 else party


def as_marked(flat: FlatText, party: NamedParty, findings: Sequence[Finding]) -> NamedParty:
    """Returns a party with more of its name, where the rules stopped short and the finder is sure."""
    name = party.name
    if not name.text:
        return party
    for finding in findings:
        if finding.clause != "Parties" or finding.score < _SURE:
            continue
        start, end = flat.flat(finding.start), flat.flat(finding.end)
        if start <= name.start and name.end <= end and end - start < len(name.text) + 40:
            added = flat.lines[start : name.start] + " " + flat.lines[name.end : end]
            if _NOT_ONE_NAME.search(added) or "\n" in added:
                continue
            if re.fullmatch(r"[A-Z]\. ", flat.text[start : name.start]) and end == name.end:
                return replace(party, name=replace(name, start=start, text=flat.text[start:end]))
            closed = is_form(flat.text[start:end].rpartition(" ")[2])
            if start == name.start and end > name.end and closed and not name.has_form:
                return replace(party, name=Name(start, end, flat.text[start:end], True))
    return party
