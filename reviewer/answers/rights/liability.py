"""Whose liability is capped, and at what."""

import re
from dataclasses import dataclass, replace

from reviewer.answers.answer import Answer
from reviewer.answers.rights.actors import ACTOR, NOBODY, Cast, Who, subject_before
from reviewer.answers.rights.caps import read_cap
from reviewer.answers.rights.carve_outs import answer_carve_outs
from reviewer.answers.rights.cover import defined_value
from reviewer.answers.rights.passages import (
    ContractReader,
    RightsPassage,
    cannot_tell,
    explain_unread_value,
    settled,
)

_LEAST = 0.25
_MOST_CEILINGS = 4  # In one sentence.
_CEILING = re.compile(
    r"\b(?:exceeds?|in excess(?: in the aggregate)? of|(?:more|greater|higher) than|capped at|up to a maximum"
    r"|(?<!but not )(?<!not be )(?<!not )limited(?:,? [a-z, ]{1,60}?)?? to|maximum (?:aggregate "
    r"|total )?liability"
    r"[^.;]{0,200}? (?:is|be)(?! limited| no| the greater| the lesser)"
    r"|the most (?:that )?[^.;]{0,80}? (?:recover|liable|pay)[^.;]{0,120}? (?:is|be))\b:?",
    re.IGNORECASE,
)
_A_SUM = re.compile(
    r"[$£€*%]|\d,\d{3}|\b(?:amounts?|sums?|maximum liability|fees?|price|paid|payable|payments?|charges"
    r"|dollars|euros?|costs?"
    r"|value|cap"
    r"|royalties|revenues?|compensation|commissions?|refund\w{0,3}|usd|total|redacted|limits?|coverage)\b",
    re.IGNORECASE,
)
_LIABILITY = re.compile(r"liab|damages|recover|responsib|\bobligations?\b|indemni|\bremed")
_WHOSE = re.compile(
    rf"({ACTOR})(?:'s)?,? (?:(?:and|or) [a-z' ]{{1,30}}'s? |(?:and|or) (?:its|their) [a-z' ]{{1,30}} )?"
    r"(?:(?:total|aggregate|cumulative|maximum|entire|sole|collective|combined|overall|respective|and"
    r"|exclusive|own"
    r"|monetary|financial|annual|indemnification|indemnity),? ){0,5}(?:liabilit|obligation|responsibilit)"
    r"|\b(?:liabilit(?:y|ies)|obligations?)(?:, if any,)?(?: hereunder| under this agreement"
    rf"| per [a-z]{{4,8}})? (?:of|incurred by) ({ACTOR})"
    rf"|\b(?:recover\w{{0,4}}|damages) (?:from|against) ({ACTOR})"
)
_LIABLE = re.compile(
    r"\b(?:be|is|are) (?:held |only )?(?:liable|responsible|obligated|required)|\bhave (?:any|no) liab"
)
_INVERTED = re.compile(rf"\b(?:shall|will) ({ACTOR})(?!'s)")
_EXCLUSION = re.compile(
    r"consequential|indirect|(?:sole|exclusive) remedy|error (?:of|in) judgment|punitive|exemplary"
    r"|incidental|los[st] (?:of )?profit|\b(?:action"
    r"|claim)s?\b[^;]{0,200}(?:year|month)"
)
_TOTAL = re.compile(r"(?:total|aggregate|maximum|cumulative) liability")
_TERM = re.compile(
    r" ?(?:the )?((?:[A-Z][a-z]{1,20} ){0,3}(?:Cap|Limit|(?<=Maximum )Liability)(?: Amount)?)\b"
)
_END_OF_FORMULA = re.compile(
    r"[;,]? \(?(?:provided(?=,| that| however| further)|except|save|unless|however|regardless|even if"
    r"|whether)\b"
    r"|[;,]? (?:and|or|but) (?=[^;,]{0,60}\bliability\b)|; (?=[^;,]{0,60}\bliability\b)",
    re.IGNORECASE,
)
_TIME_BAR = re.compile(
    r" ?[^$£€]{0,25}?(?:\b(?:years?|months?|days?)|[*\]]) (?:after|from the date|following)", re.IGNORECASE
)
_GENERAL = re.compile(r"general (?:liability )?cap|all other (?:claims|liabilit|loss)")


@dataclass(frozen=True, slots=True)
class _Ceiling:
    passage: RightsPassage
    who: Who
    formula: str  # The words after "shall not exceed" or the like.


def answer_liability(reader: ContractReader) -> tuple[Answer, Answer, Answer]:
    """Returns the answers to `liability_capped_for`, `liability_cap` and `liability_carve_outs`."""
    passages = reader.passages("Cap On Liability")
    believed = reader.with_following([p for p in passages if p.score >= _LEAST], 2)
    plain = [p for p in passages if p not in believed and "liability" in p.words]
    plain += [
        p
        for p in reader.sentences_with("the most", "recover")
        if all(p.start != x.start for x in believed + plain)
    ]
    ceilings = [ceiling for p in believed + plain for ceiling in _ceilings(p, reader.cast)]
    if not ceilings:
        capped = _without_ceiling(reader, passages)
        return (
            capped,
            replace(capped, question="liability_cap", value=None, score=0.0),
            replace(capped, question="liability_carve_outs", value=None, score=0.0),
        )
    caps = list(dict.fromkeys(ceiling.passage for ceiling in ceilings))
    read = [(ceiling.who, ceiling.passage) for ceiling in ceilings]
    found = [(who, passage) for who, passage in read if who]
    if found and not reader.may_name_more(read):
        capped = reader.naming("liability_capped_for", found, "has its liability capped")
    else:
        capped = cannot_tell("liability_capped_for", caps, "There is a cap, but the words do not say whose.")
    return capped, _amount(reader, ceilings), answer_carve_outs(reader, caps)


def _without_ceiling(reader: ContractReader, passages: list[RightsPassage]) -> Answer:
    """Nobody is capped only if a limitation was found, and no sentence anywhere reads like a cap."""
    question = "liability_capped_for"
    exclusions = [p for p in passages if p.score >= _LEAST and _EXCLUSION.search(p.words)]
    if not exclusions:
        return cannot_tell(question, passages, "The words found do not clearly set a cap.")
    elsewhere = [p for cue in ("exceed", "limited to") for p in reader.sentences_with("liability", cue)]
    if unclear := [p for p in elsewhere if any(found.who for found in _ceilings(p, reader.cast))]:
        return cannot_tell(question, unclear, "These words may set a cap.")
    if unclear := [p for p in passages if p.score >= _LEAST and _TOTAL.search(p.words)]:
        return cannot_tell(question, unclear, "These words may set a cap.")
    return settled(
        question, (), exclusions, "Some claims are excluded, but no sum or formula caps liability."
    )


def _ceilings(passage: RightsPassage, cast: Cast) -> list[_Ceiling]:
    """Returns each cap in a sentence. "Limited to, and will not exceed," is one."""
    found: list[_Ceiling] = []
    text, done = passage.text, 0 if _LIABILITY.search(passage.words) else len(passage.text)
    while len(found) < _MOST_CEILINGS and (match := _CEILING.search(text, done)):
        formula = _END_OF_FORMULA.split(text[match.end() : match.end() + 700])[0]
        done = match.end()
        if _A_SUM.search(formula[:130]) and not _TIME_BAR.match(formula):
            found.append(_Ceiling(passage, _whose(passage, match.start(), cast), formula))
            done += len(formula)
    return found


def _whose(passage: RightsPassage, ceiling: int, cast: Cast) -> Who:
    """Returns whose liability the words before the ceiling speak of, or else the words after it."""
    before = cast.rewrite(passage.text[:ceiling])
    for words in (re.split(r";|\btherefore\b|\band in no event\b", before)[-1], before, passage.words):
        owners = list(_WHOSE.finditer(words))
        liabilities = [m for m in owners if "liab" in m[0]]
        tokens: list[str | None] = [m[m.lastindex or 0] for m in liabilities]
        if not tokens:
            for verb in list(_LIABLE.finditer(words))[-1:]:
                inverted = list(_INVERTED.finditer(words, 0, verb.start()))
                tokens = [inverted[-1][1] if inverted else subject_before(words, verb.start())]
        tokens = tokens or [m[m.lastindex or 0] for m in owners]
        if who := NOBODY.union(*filter(None, map(cast.who, tokens))):
            return who
    return NOBODY


def _amount(reader: ContractReader, ceilings: list[_Ceiling]) -> Answer:
    question = "liability_cap"
    general = [ceiling for ceiling in ceilings if _GENERAL.search(ceiling.passage.words)]
    passages: list[RightsPassage] = []
    caps: list[str] = []
    for ceiling in general or ceilings:
        source = replace(ceiling.passage, text=ceiling.formula)
        if term := _TERM.match(ceiling.formula):
            if not (entry := defined_value(reader.document, term[1])):
                return cannot_tell(question, [source], f"The cap is the {term[1]}, which was not found here.")
            source = replace(source, start=entry.start, end=entry.end, text=entry.text)
            if entry.ticked not in (None, 1):
                reason = f"{'More than one' if entry.ticked else 'No'} option for the {term[1]} is ticked."
                return cannot_tell(question, [source, ceiling.passage], reason)
        passages += [source, ceiling.passage]
        if not (cap := read_cap(source.text)):
            return cannot_tell(question, passages[-2:], explain_unread_value("The cap", [source]))
        caps.append(str(cap))
    if len(set(caps)) > 1:
        return cannot_tell(question, passages, f"There are different caps: {'; '.join(dict.fromkeys(caps))}.")
    others = " Other caps apply to particular claims." if 0 < len(general) < len(ceilings) else ""
    return settled(question, caps[0], passages, f"Liability is capped at {caps[0]}.{others}")
