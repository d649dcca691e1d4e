"""Finds parties where there is no preamble: in a cover table, a letter's opening or the signature block."""

import re
from collections import Counter
from collections.abc import Iterator

from reviewer.answers.parties.names import ROLES, Name, names_in, read_name, short_names
from reviewer.answers.parties.preamble import NamedParty
from reviewer.answers.phrases.flat_text import FlatText

_COVER = 6_000  # Characters.
_LABELLED = re.compile(
    rf"(?<![^\n\r\t. ])(?:name of (?:the )?)?({ROLES}|\w{{4,12}}(?= ?\(party [a-d]))"
    r"(?:'s|\s?\((?:party [a-d] ?|full name|\"\w{3,20}\")\))?"
    r"(?:(?: (?:full )?(?:legal )?name)?(?: ?:\s?|[\t\n])| (?:full )?legal name )",
    re.IGNORECASE,
)
_DEFINITION = re.compile(r"""\((?:[^()"]{0,60}"[^()]{1,100}|[A-Z]{2,8})\)""")
_DESCRIPTION = re.compile(
    r",? ?(?:,? ?(?:an? |having|with|located|whose|of |and (?:its|all|any)|together|on behalf"
    r"|\d)[^()]{0,260})?"
)
_SIGNS = re.compile(r"\b(?:By|BY|Per|Signature|Signed)\s?:|\b(?:By|BY) ?(?=/s/|_)|(?<!: )(?<!:)(?<!By )/s/")
_ON_BEHALF = re.compile(
    r"(?:For and|FOR AND|(?:Signed|SIGNED|Executed|EXECUTED)[^.]{0,60}?) (?i:on behalf of):? "
)
_ROLE_THAT_ACTS = re.compile(rf"\b(?=[A-Z])((?i:{ROLES}))(?<!You) (?:shall|will|must|may|agrees)\b")
_ROLE_LABEL = re.compile(
    rf"(?<!: )\b(?=[A-Z])((?i:{ROLES}))\"?(?::|, (?:to|at):?| (?:at|to):|(?<=[A-Z]{{4}})| means) \Z"
)
_FEWEST_DUTIES = 3
_MOST_SIGNATURES = 300
GREETING = re.compile(r"\b(?:Dear|Ladies and Gentlemen|Gentlemen|Attention|Attn)\b")
_DEAR = re.compile(r"Dear (?:(?:Mr|Ms|Mrs|Dr)\.? )?([A-Z]\w{1,20})")
_PERSON_ON_A_LINE = re.compile(
    r"(?<![^\n\r])(?:(?:Mr|Ms|Mrs|Dr)\.? )?([A-Z][a-z]{1,20}(?: [A-Z][\w.'-]{1,20}){1,3})(?=[\n\r])"
)
# Where lines have been run together, the last signer's title comes straight before the next name.
_BEFORE_A_SIGNER = re.compile(
    r"\b(?:officer|president|director|member|counsel|c[efo]o|secretary|manager|signatory|chairman|treasurer"
    r"|agent|partner|developer|reseller|licensee|licensor|distributor|customer|signatures?"
    r"|(?:approved|accepted|agreed"
    r"|signed) "
    r"(?:for|by))\b,? ",
    re.IGNORECASE,
)


def in_cover_table(flat: FlatText) -> Iterator[NamedParty]:
    """Yields the names that stand beside a role, as in "Customer: Acme Ltd"."""
    for label in _LABELLED.finditer(flat.lines, 0, 2 * _COVER):
        name = read_name(flat, label.end())
        opens = flat.lines[max(label.start() - 1, 0)] in "\n\r\t" or not label.start()
        if name and not name.text and opens and label[0][0].isupper() and ":" in label[0]:
            yield NamedParty(name, (label[1].title(),))
        elif name and name.text and label[0][0].isupper() and (opens or ":" in label[0]):
            alone = flat.lines[name.end : name.end + 1] in "\n\r\t,(" and label[0][-1] != "\n"
            alone = alone and (" " in name.text or "legal name" in label[0].lower())
            if name.has_form or (opens and (name.is_organisation or alone)):
                after = re.match(r" \([^()]{1,40}\)", flat.text[name.end : name.end + 45])
                also = short_names(label[0] + (after[0] if after and '"' in after[0] else ""))
                yield NamedParty(name, tuple(dict.fromkeys((label[1].title(), *also))))


def in_passing(flat: FlatText) -> Iterator[NamedParty]:
    """Yields the organisations to which the opening gives a short name, as a letter does."""
    done = 0
    for definition in _DEFINITION.finditer(flat.text, 0, _COVER):
        at, called = definition.start(), short_names(definition[0])
        names = list(names_in(flat, max(done, at - 300), at)) if called else []
        role = called and re.fullmatch(ROLES, called[0], re.IGNORECASE)
        for name in sorted(names, key=lambda name: (not name.has_form, -name.start)):
            between = flat.text[name.end : at]
            company = name.is_organisation or re.match(r", an? \w{1,20} corporation", between)
            if flat.lower.endswith(("laws of ", "laws of the "), 0, name.start):
                continue
            person = name.text.count(" ") in (1, 2) and name.text.endswith(f" {called[0]}")
            if (company and _DESCRIPTION.fullmatch(between)) or ((role or person) and len(between) < 2):
                yield NamedParty(name, called)
                break
        done = definition.end()


def role_beside(flat: FlatText, name: Name) -> tuple[str, ...]:
    """Returns the role that labels a name in the notices or the signature block, if just one does."""
    start = " ".join(name.text.lower().split()[:2]).rstrip(",.")
    labels = (_ROLE_LABEL.search(flat.text, max(at - 45, 0), at) for at in flat.occurrences(start)[-50:])
    roles = {label[1].title() for label in labels if label}
    return tuple(roles) if len(roles) == 1 else ()


def by_role_alone(flat: FlatText) -> Iterator[NamedParty]:
    """Yields the two roles that most often must do something, as in standard terms that name nobody."""
    uses = Counter(found[1] for found in _ROLE_THAT_ACTS.finditer(flat.text))
    for role, count in uses.most_common(2):
        if count >= _FEWEST_DUTIES:
            at = flat.text.find(role)
            yield NamedParty(Name(at, at + len(role), ""), (role,))


def at_head_of_letter(flat: FlatText) -> Iterator[NamedParty]:
    """Yields the companies in the letterhead and the address, the one addressed first. Then the person."""
    if not (greeting := GREETING.search(flat.text, 0, _COVER // 4)):
        return
    names = list(names_in(flat, 0, greeting.start()))
    yield from (NamedParty(name) for name in reversed(names) if name.has_form)
    yield from (NamedParty(name) for name in reversed(names) if name.is_organisation and _is_line(flat, name))
    if dear := _DEAR.match(flat.text, greeting.start()):
        for line in re.finditer(_PERSON_ON_A_LINE, flat.lines[: greeting.start()]):
            words = line[1].split()
            if dear[1] in (words[0], words[-1]):
                yield NamedParty(Name(*line.span(1), line[1]), ("you",))


def _is_line(flat: FlatText, name: Name) -> bool:
    return flat.lines[name.start - 1 : name.start] in "\n\r" and flat.lines[name.end] in "\n\r"


def in_signature_block(flat: FlatText) -> Iterator[NamedParty]:
    """Yields the organisations that sign."""
    done = 0
    marks = flat.occurrences("by:", "by :", "by /s/", "by_", "by _", "signature:", "per:", "/s/")
    for at in marks[:_MOST_SIGNATURES]:
        if at < done or not _SIGNS.match(flat.text, at):
            continue
        start = max(done, at - 130)
        start = max((title.end() for title in _BEFORE_A_SIGNER.finditer(flat.text, start, at)), default=start)
        for name in names_in(flat, start, at):
            if flat.text.endswith(" By ", 0, name.start):  # It signs as an agent.
                continue
            if at - name.end < (70 if name.has_form else 25) and name.is_organisation:
                yield NamedParty(_in_capitals(flat, name))
            elif at - name.end < 3 and _signs_in_person(flat, name, at):
                yield NamedParty(name)
        # "By: Acme GP LLC, its general partner" signs for a party, and is not one.
        signer = read_name(flat, at + 4)
        done = signer.end if signer and signer.is_organisation else at + 3
    for at in flat.occurrences("on behalf of")[-_MOST_SIGNATURES:]:
        lead = _ON_BEHALF.search(flat.text, max(at - 80, 0), at + 15)
        principal = read_name(flat, lead.end()) if lead else None
        if principal and (principal.is_organisation or " " in principal.text):
            yield NamedParty(principal)


def _signs_in_person(flat: FlatText, name: Name, at: int) -> bool:
    """Returns whether the name above a signature is the signer's own."""
    return " " in name.text and f"/s/ {name.text.lower()}" in flat.lower[at : at + len(name.text) + 12]


def _in_capitals(flat: FlatText, name: Name) -> Name:
    """Returns only the part in capitals of a name that runs on from other words."""
    run_on = re.fullmatch(r".{0,200}[a-z]\.? ((?:[^a-z ]{1,30} ){2,9}[^a-z ]{1,30})", name.text)
    return (run_on and read_name(flat, name.start + run_on.start(1))) or name
