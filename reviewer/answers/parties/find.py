"""Finds a contract's parties."""

import re
from collections.abc import Iterable, Iterator, Sequence

from reviewer.answers.answer import Party
from reviewer.answers.parties.elsewhere import (
    at_head_of_letter,
    by_role_alone,
    in_cover_table,
    in_passing,
    in_signature_block,
    role_beside,
)
from reviewer.answers.parties.names import name_key, read_name, short_names
from reviewer.answers.parties.preamble import NamedParty, Preamble, find_preamble
from reviewer.answers.parties.second_sources import as_marked, introduced_signers, spelled_out
from reviewer.answers.phrases.flat_text import FlatText
from reviewer.cascade.findings import Finding
from reviewer.documents.document import Document

MOST_PARTIES = 100
_LISTED_ELSEWHERE = re.compile(
    r"(?:listed|set forth|identified|named) (?:below|(?:on|in) (?:the )?(?:sig|sched|exhib))"
)
_LIKELY = 0.5


def find_parties(document: Document, findings: Sequence[Finding] = ()) -> tuple[Party, ...]:
    """Returns each party once, in the contract's order."""
    flat = FlatText(document.text)
    return parties_in(flat, find_preamble(flat), findings)


def parties_in(flat: FlatText, preamble: Preamble | None, findings: Sequence[Finding]) -> tuple[Party, ...]:
    """Returns the preamble's parties, checked against the rest of the contract and made up from it."""
    signers = _merged([], in_signature_block(flat))
    listed = [as_marked(flat, each, findings) for each in (preamble.parties if preamble else ())]
    found = _merged([], spelled_out(listed, signers))
    if preamble and _LISTED_ELSEWHERE.search(flat.lower, preamble.start, preamble.end):
        found = _with_group_named(found, signers)
    if _named(found) < 2:
        found = _merged(found, (new for new in in_cover_table(flat) if not _overlaps(new, found)))
    elif not all(each.called for each in found):
        found = _merged(
            found, (new for new in in_cover_table(flat) if any(_is_same(old, new) for old in found))
        )
    if _named(found) > 1 and not all(each.name.is_organisation for each in found):
        found = _merged(
            found, (new for new in in_passing(flat) if any(_spells_out(old, new) for old in found))
        )
    if _named(found) < 2 or not any(each.name.is_organisation for each in found):
        defined = _merged([], in_passing(flat))
        # A company that is only mentioned is no party, unless it is one that is known already.
        found = _merged(
            found, (new for new in defined if any(_is_same(old, new) for old in (*found, *signers)))
        )
        if _named(found) < 2:
            found = _merged(found, (new for new in signers if not _overlaps(new, found)))
        for each in (*defined[:1], *at_head_of_letter(flat), *defined, *_found_by_model(flat, findings)):
            if len(found) < 2 and not _overlaps(each, found):
                found = _merged(found, [each])
    if _named(found) > 1 and not (preamble and len(preamble.parties) >= len(found)):
        found = _without_blanks(found, preamble)
    if _named(found) > 1:
        others = [
            new for new in signers if not (_overlaps(new, found) or any(_is_same(old, new) for old in found))
        ]
        found = _merged(found, introduced_signers(flat, preamble, others))
    if len(found) < 2:
        taken = {name.lower() for each in found for name in (*each.called, *each.name.text.split())}
        roles = [each for each in by_role_alone(flat) if each.called[0].lower() not in taken]
        # Of two roles that are free, either could be that of the party that is known.
        found += roles if not found or (len(roles) == 1 and found[0].called) else []
    taken = {name.title() for each in found for name in each.called}
    parties = (_party(flat, each, taken) for each in found[:MOST_PARTIES])
    return tuple({party.name: party for party in parties if party.name}.values())


def _with_group_named(parties: list[NamedParty], signing: list[NamedParty]) -> list[NamedParty]:
    """Returns the parties, with those who sign in place of "the persons listed below"."""
    group = next((each for each in parties if not each.name.text), None)
    signers = [each for each in signing if not any(_is_same(old, each) for old in parties)]
    if not (group and signers):
        return parties
    named = [each for each in parties if each is not group]
    return _merged(named, (NamedParty(each.name, group.called) for each in signers))


def _without_blanks(parties: list[NamedParty], preamble: Preamble | None) -> list[NamedParty]:
    """Returns the named parties. One that only signs takes the short name of the preamble's one blank."""
    blanks = [each for each in parties if not each.name.text]
    named = [each for each in parties if each.name.text]
    if len(blanks) == 1 and preamble and preamble.introduced and sum(not each.called for each in named) == 1:
        return [NamedParty(each.name, each.called or blanks[0].called) for each in named]
    return named


def _spells_out(old: NamedParty, new: NamedParty) -> bool:
    """Returns whether a party that was listed by a short name is defined elsewhere."""
    short = name_key(old.name.text)
    return new.name.is_organisation and not old.name.is_organisation and short in map(name_key, new.called)


def _overlaps(new: NamedParty, parties: list[NamedParty]) -> bool:
    """Returns whether a name is a known one that was cut short at its start, or has run into other words."""
    key = name_key(new.name.text)
    others = (name_key(each.name.text) for each in parties)
    return any(
        min(len(key), len(other)) > 7 and key != other and (key.endswith(other) or other.endswith(key))
        for other in others
    )


def _named(parties: list[NamedParty]) -> int:
    return sum(bool(each.name.text) for each in parties)


def _found_by_model(flat: FlatText, findings: Sequence[Finding]) -> Iterator[NamedParty]:
    likely = (each for each in findings if each.clause == "Parties" and each.score >= _LIKELY)
    for finding in sorted(likely, key=lambda each: -each.score):
        name = read_name(flat, flat.flat(finding.start))
        if name and (name.is_organisation or name.text.count(" ") == 1):
            bracket = re.match(r",? ?\([^()]{1,100}\)", flat.text[name.end : name.end + 110])
            yield NamedParty(name, short_names(bracket[0]) if bracket else ())


def _merged(parties: list[NamedParty], more: Iterable[NamedParty]) -> list[NamedParty]:
    """Returns the parties and those of `more` that are new. A party named again keeps all its short names."""
    merged = list(parties)
    for new in more:
        index = next((index for index, old in enumerate(merged) if _is_same(old, new)), None)
        if index is None:
            merged.append(new)
        else:
            old = merged[index]
            fuller = (new.name.has_form and not old.name.has_form) or _spells_out(old, new)
            name = new.name if fuller or not old.name.text else old.name
            merged[index] = NamedParty(name, tuple(dict.fromkeys((*old.called, *new.called))))
        if len(merged) >= MOST_PARTIES:
            break
    return merged


def _is_same(old: NamedParty, new: NamedParty) -> bool:
    key = name_key(new.name.text)
    if not key:
        return bool(set(old.called) & set(new.called))
    if not old.name.text and new.name.is_organisation and set(old.called) & set(new.called):
        return True
    if old.called[:1] == new.called[:1] and old.called and old.called[0].lower().startswith("party "):
        return True
    known_as = (
        {name_key(old.name.text), *map(name_key, old.called)} if not old.name.is_organisation else set()
    )
    if new.name.is_organisation and known_as & set(map(name_key, new.called)):
        return True
    if key == name_key(old.name.text):
        # "Acme Inc." and "Acme Ltd" are two companies.
        forms = {re.sub(r"\W", "", each.name.text.lower())[len(key) :][:1] for each in (old, new)}
        return len(forms - {""}) < 2 or old.name.text.lower().startswith("the ")
    return not new.name.has_form and key in map(name_key, old.called)


def _party(flat: FlatText, found: NamedParty, taken: set[str]) -> Party:
    name, called = found.name, tuple(dict.fromkeys(found.called))
    if name.text and not called:
        called = (
            *_name_in_use(flat, found),
            *(role for role in role_beside(flat, name) if role not in taken),
        )
    return Party(name.text or next(iter(called), ""), called, *flat.original(name.start, name.end))


def _name_in_use(flat: FlatText, found: NamedParty) -> tuple[str, ...]:
    """Returns the start of a name, if the contract goes on to call the party that without saying so."""
    words = found.name.text.replace(",", "").removeprefix("The ").split()
    for count in range(min(len(words) - 1, 3), 0, -1):
        short = " ".join(words[:count])
        uses = flat.lower.count(f" {short.lower()} ") - flat.lower.count(" ".join(words[: count + 1]).lower())
        if uses > 2 and len(short) > 2 and f" {short.lower()} " not in flat.text:
            return (short,)
    return ()
