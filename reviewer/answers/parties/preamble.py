"""Reads the parties from the sentence or list that says whom a contract is between."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from reviewer.answers.parties.names import ROLES, Name, name_key, names_in, read_name, role_in, short_names
from reviewer.answers.phrases.flat_text import FlatText
from reviewer.answers.phrases.places import place_named

OPENING = 30_000  # Characters. A table of contents may come before the preamble.
_LONGEST_LIST = 3_500
_MOST_TRIED = 12
_FIRST_PAGE = 2_500

_LEAD = re.compile(
    r"(?:between|b ?e t w e e n|among(?:st)?|parties(?: are| hereto| below)? ?(?=:|\(?1[.)])|parties "
    r"(?:to this \w{1,20}"
    r"|hereto) are|gentlemen(?=:)"
    r"|(?:made|into|executed|\d{4},?|\),?) by(?! and))(?: and (?:between|among))?"
    r"(?: the (?:following |undersigned )?(?:two )?parties[^:.]{0,120}:| the following:| the undersigned[:,]"
    r"|,? on (?:the )?one hand)?[ :,;-]{0,4}"
)
_LIST_ENDS = re.compile(
    r"\b(?:(?i:whereas|w ?i ?t ?n ?e ?s ?s ?e ?t ?h|now,? therefore|table of contents?|in consideration of"
    r"|agree as follows|it is (?:hereby )?agreed)|R ?E ?C ?I ?T ?A ?L|Recital|BACKGROUND|Background|PREAMBLE"
    r"|Preamble|INTRODUCTION|Preliminary|Capitalized|ARTICLE|(?i:by and (?:between|among))|(?<=<)PAGE"
    r"(?=>[\s\d]{0,6}[A-Z ]{12})|(?:This|THIS) [^.()]{0,80}?(?i:agreement|contract \(|lease \())"
    # The end of a sentence, unless the next one gives a party its short name.
    r"|(?:(?<=\))|(?<=[a-z]{4})|(?<=\d{4})|(?<=\"))\.\"?\s(?!(?i:and)\b|\(|\d{1,5} |Party [A-D] ?:)"
    r"(?=[A-Z\d])"
    r"(?![^.\n]{0,90}\((?:[hH]ere|the )?[^()\"]{0,30}\"(?!Part|Agree|Effect))"
)
_MARKER = r"(?:\((?:\d\d?|[a-hA-H]|[ivx]{1,4})\)|\d(?:\.\d)?[.)](?=[ A-Z])|[A-D][.)](?= ))"
_LABEL = re.compile(
    rf"(?:{_MARKER} ?)?(?:(?i:name of |the )?\(?(?P<role>(?:Party|PARTY) [A-D1-4]|[A-Z][a-zA-Z]{{2,15}}"
    r"(?: [A-Z][a-zA-Z]{2,15})?)(?: \([^()]{1,30}\))? ?(?::|(?<=[a-z])\)) ?)?"
    r"(?:\(Name[^()]{0,50}\) )?"
    r"(?:\"(?=[A-Z][^\"]{1,60}(?i:ltd|inc|llc|s\.a)\.?\")|with the joinder of "
    r"|(?:solely |only )?(?:for (?:the )?(?:limited )?purposes? of|with respect to) [^;()]{1,90}?, "
    r"(?=[A-Z](?!ection))|the company (?=[A-Z])|its (?:wholly[- ]owned )?subsidiary,? |(?:Mr|Ms|Mrs|Prof)\.? "
    r"|[a-z]{4,20} [a-z]{4,20}, (?=[A-Z]))?"
)
_NOT_A_ROLE = re.compile(
    r"source|address|date|tel|phone|fax|mail|attention|attn|title|represent|contact|code|number|office|and"
    r"|between|by|^(?:from|to|re|subject)$",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(
    r"(?P<joined>(?:(?<!\w)(?<!England )(?<!Securities )(?:and|AND|And|in favou?r of|their agreement with"
    r"|together with"
    r"(?= [A-Z]))\b"
    r"|(?<=\n)&)[\s,:;-]{0,4}(?:on the other hand, )?)"
    rf"|(?P<listed>[;\n\r]\s?|\s(?={_MARKER} |Party [A-D]\b))|,\s|(?<=\))\s|(?P<bracket>[()])"
)
_DESCRIBED = re.compile(
    r",? ?(?:\(|an? |having\b|with (?:its|an?|offices|principal)\b|located\b|whose\b|here(?:in)?after"
    r"|of \d|residing|in (?:his|her) "
    r"|incorporated\b|d/?b/?a\b|as [A-Z])",
    re.IGNORECASE,
)
_COMPANY_DESCRIBED = re.compile(
    r",? an? [^,()]{0,50}(?:corporation|company|partnership|individual|trust|association)", re.IGNORECASE
)
_UNNAMED = re.compile(
    r"(?:[Tt]he|each of the|those|each(?! party)) (?:several )?(?:party|persons?|individual|entity"
    r"|undersigned|company"
    rf"|(?:{ROLES})s? (?:signator(?:y|ies)|listed|named|identified|set forth|as defined))\b|you\b"
)
_INTRODUCED = re.compile(
    r',? (?:\((?:the |hereinafter )?"|an? \w{1,20} (?i:corp|limited|company)'
    r"|a corp|hereinafter|with offices|and )"
)
_AGREE = re.compile(
    r"\b(?:agree (?:as|that|to)|hereby|enter(?:ed)? into this|(?:concluded|made) this|confirm)"
)
_SHARED = re.compile(r"\([^()]{0,30}(?:collectively|together|jointly)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class NamedParty:
    name: Name
    called: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Preamble:
    start: int  # Of the word that leads into the parties, in the flat text.
    end: int
    parties: tuple[NamedParty, ...]
    is_cover: bool = False  # The names stand on lines of their own, and no short name is quoted.

    @property
    def defined(self) -> int:
        return sum(bool(party.called) for party in self.parties)

    @property
    def introduced(self) -> int:
        """How many of the parties have both a name and a short name."""
        return sum(bool(party.called and party.name.text) for party in self.parties)


def find_preamble(flat: FlatText) -> Preamble | None:
    """Returns the first full list of parties. A cover page gives only names, so it is second best."""
    first: Preamble | None = None
    for found in _preambles(flat):
        if not first or _is_full_form_of(first, found):
            first = found
        elif _names(first) & _names(found):
            if (found.defined, len(found.parties)) > (first.defined, len(first.parties)) and (
                len(found.parties) >= min(len(first.parties), 2)
            ):
                first = found
        elif found.defined > 1 and (not first.defined or found.start < first.end + 1_500):
            first = found
        if first.defined > 1 and not first.is_cover:
            break
    if first and first.introduced > 1:
        return first
    organisations = sum(party.name.is_organisation for party in first.parties) if first else 0
    if first and first.start < _FIRST_PAGE and not first.is_cover and max(first.defined, organisations) > 1:
        return first
    return _without_lead(flat) or first


def _is_full_form_of(cover: Preamble, found: Preamble) -> bool:
    """Returns whether a later list is the one that a cover page stands for, and not another contract's."""
    if not cover.is_cover or found.is_cover or found.defined < 2:
        return False
    on_cover = _names(cover)
    return not on_cover or 2 * len(on_cover & _names(found)) > len(on_cover)


def _names(preamble: Preamble) -> set[str]:
    return {name_key(party.name.text)[:12] for party in preamble.parties if party.name.text}


def _without_lead(flat: FlatText) -> Preamble | None:
    """Returns a list that no word leads into, as in 'Acme ("A") and Borealis ("B") agree'."""
    described = (
        name
        for name in names_in(flat, 0, _FIRST_PAGE)
        if _INTRODUCED.match(flat.text, name.end)
        and (
            name.is_organisation
            or _COMPANY_DESCRIBED.match(flat.text, name.end)
            or flat.lower.startswith(", hereinafter", name.end)
        )
    )
    for name in islice(described, _MOST_TRIED):
        if not _read_entry(flat, name.start) or place_named(name.text):
            continue
        found = _read_list(flat, name.start, name.start)
        last = found.parties[-1].name.end
        if found.introduced > 1 and _AGREE.search(flat.lower, last, last + 700):
            return found
    return None


def _preambles(flat: FlatText) -> Iterator[Preamble]:
    tried = 0
    for lead in _LEAD.finditer(flat.lower, 0, OPENING):
        before = flat.lower[max(lead.start() - 500, 0) : lead.start()]
        about_a_contract = re.search("agreement|contract|made|dated|parties|amendment|lease|deed", before)
        if lead.start() > 1_500 and not about_a_contract:
            continue
        if not _read_entry(flat, lead.end()):
            continue
        found = _read_list(flat, lead.start(), lead.end())
        organisations = sum(party.name.is_organisation for party in found.parties)
        early = lead.start() < 1_500 and len(found.parties) > 1
        early = early and bool(about_a_contract) and any(party.name.text for party in found.parties)
        if not early and all(role_in(flat, party.name) for party in found.parties):
            continue
        if lead[0].startswith("gentlemen") and found.defined < 2:
            continue
        if found.defined + organisations > 1 or early:
            yield found
        if (tried := tried + 1) == _MOST_TRIED:
            return


def _read_entry(flat: FlatText, at: int) -> NamedParty | None:
    """Returns the name at an offset, after any number and any label such as "Party A:"."""
    label = _LABEL.match(flat.text, at)
    assert label  # Every part of it is optional.
    role = label["role"]
    if role and _NOT_A_ROLE.search(role):
        return None
    name = read_name(flat, label.end())
    if not name and (unnamed := _UNNAMED.match(flat.text, at)):
        return NamedParty(Name(at, unnamed.end(), ""))
    if not name and flat.text.startswith((",", "("), label.end()) and not role:
        name = (
            Name(label.end(), label.end(), "") if _COMPANY_DESCRIBED.match(flat.text, label.end()) else None
        )
    if not name:
        return None
    return NamedParty(name, (role,) if role and "name" not in role.lower() else role_in(flat, name))


def _read_list(flat: FlatText, lead: int, start: int) -> Preamble:
    first = _read_entry(flat, start)
    assert first
    limit = min(start + _LONGEST_LIST, len(flat.text))
    stop = _LIST_ENDS.search(flat.lines, first.name.end, limit)
    end = stop.start() + 1 if stop else limit
    entries, starts, depth, joined = [first], [], 0, False
    for separator in _SEPARATOR.finditer(flat.lines, first.name.end, end):
        last = entries[-1]
        if separator.start() < last.name.end:
            continue
        if separator["bracket"]:
            depth = 1 if separator[0] == "(" else 0
            continue
        if (
            depth
            and '"' not in flat.text[separator.start() - 3 : separator.start()]
            and "\n" not in separator[0]
        ):
            continue
        between = flat.text[last.name.end : separator.start()]
        if len(between) > 900:
            end = separator.start()
            break
        entry = _read_entry(flat, separator.end())
        if entry and entry.name.end <= end and _is_next_party(flat, entries, entry, separator, joined):
            entries.append(entry)
            starts.append(separator.start())
            joined = bool(separator["joined"])
    tails = [
        re.sub(r"[\r\t]|(?<=[a-z(:,])\n(?=[a-z\"]|as )|\n(?=[aA]s\s)", " ", flat.lines[entry.name.end : stop])
        for entry, stop in zip(entries, [*starts, end], strict=True)
    ]
    listed = flat.lines[lead : entries[-1].name.end]
    is_cover = '"' not in listed and "\n" in listed and ":" not in listed[12:]
    return Preamble(lead, end, _with_short_names(entries, tails), is_cover)


def _is_next_party(
    flat: FlatText, entries: list[NamedParty], entry: NamedParty, separator: re.Match[str], after_and: bool
) -> bool:
    name, last = entry.name, entries[-1]
    between = flat.text[last.name.end : separator.start()]
    ahead = flat.text[name.end : name.end + 400]
    last_called = short_names(between)
    closed = bool(last_called)
    earlier = flat.text[entries[0].name.start : separator.start()]
    if between.endswith((" a", " an")):
        return False
    # The end of a line, within the words that describe a party, parts nothing.
    wrapped = separator[0] == "\r" and not closed and len(between) > 40 and between[-1].isalpha()
    if (wrapped and "\n" not in flat.lines[last.name.end : separator.start()]) or between.endswith(" to"):
        return False
    in_address = not (closed or separator["joined"]) and re.search(r"\d", between)
    if in_address and name.text.endswith((" NV", " AB", " SE")):
        return False
    if name.text and (place_named(name.text) or f'"{name.text}"' in earlier) and not name.has_form:
        return False
    if not name.text:
        if len(entries) > 1 and flat.text[name.start].isalpha():
            return False
        marked = (
            separator["joined"]
            or separator[0].startswith(";")
            or re.match(_MARKER, flat.text[separator.end() : separator.end() + 6])
        )
        return bool(marked and (closed or len(entries) == 1))
    if entry.called:
        return name.is_organisation or entry.called[0].lower().startswith("party")
    if separator["joined"]:
        within_description = len(between) > 60 and not re.search(r"[,;)\d] ?\Z", between[-3:])
        if within_description and flat.text.startswith("the ", separator.end()):
            return bool(_COMPANY_DESCRIBED.match(ahead) or (closed and short_names(ahead.partition(";")[0])))
        if len(between) < 3 and ahead.startswith(" (") and short_names(ahead[:80]):
            return True
        if name.has_form or _COMPANY_DESCRIBED.match(ahead):
            return True
        if name.text[0].isdigit():
            return False
        if closed:
            return not after_and or bool(_DESCRIBED.match(ahead) and short_names(ahead))
        if len(between) < 3 and last.name.has_form and re.match(r" \((?:collectively|together)", ahead):
            return True
        return not after_and and (
            len(between) < 3
            or between.endswith((",", ", ", ";", "; "))
            or flat.lines[separator.start() - 1] != " "
            or bool(_DESCRIBED.match(ahead))
        )
    if name.text[0].isdigit() and not name.has_form:
        return False
    if re.match(_MARKER, flat.text[separator.end() : separator.end() + 6]):
        return name.is_organisation or bool(_DESCRIBED.match(ahead))
    if _COMPANY_DESCRIBED.match(ahead):
        person = ahead.startswith(", an individual") and " " in name.text
        return name.is_organisation or person or (closed and between.rstrip(",; ").endswith(")"))
    if closed and name.is_organisation and between.endswith("hereto") and ahead.startswith(" ("):
        return True
    if closed and name.has_form and ahead.startswith((", a ", ", an ")) and separator[0].startswith(","):
        return True
    if after_and:
        return name.has_form and closed and bool(_DESCRIBED.match(ahead))
    if closed and between.rstrip(",; ").endswith((")", *last_called)):
        in_list = " " in name.text and re.match(r",? and [A-Z]", ahead) and separator[0].startswith(",")
        return name.is_organisation or bool(in_list) or ahead.startswith((' ("', ' (the "'))
    if len(between) < 3 and name.is_organisation and last.name.is_organisation and ahead.startswith(","):
        return separator[0].startswith(",") or name.has_form
    return name.has_form and (len(between) < 3 or not separator[0].startswith(","))


def _with_short_names(entries: list[NamedParty], tails: list[str]) -> tuple[NamedParty, ...]:
    """Returns the parties with their short names. One given "collectively" goes to the whole group."""
    parties: list[NamedParty] = []
    for entry, tail in zip(entries, tails, strict=True):
        called = short_names(tail)
        if called and _SHARED.search(tail):
            for index in range(len(parties) - 1, -1, -1):
                if parties[index].called or len(entries) == 2:
                    break
                parties[index] = replace(parties[index], called=called[-1:])
        parties.append(replace(entry, called=(*entry.called, *called)))
    # Beside two sure parties, a bare phrase is more likely part of a description than a third.
    sure = [party for party in parties if party.called or party.name.is_organisation]
    return tuple(sure if sum(bool(party.called) for party in sure) > 1 else parties)
