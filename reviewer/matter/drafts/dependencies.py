"""What a clause depends on besides its own words, and which of those things a new draft has changed.

It depends on the definitions that it uses, on those that they use, and on the sections that any of them cite.
"""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass

from reviewer.documents.document import Document
from reviewer.documents.structure.crossrefs import find_mentions
from reviewer.documents.structure.defined_terms import (
    Definition,
    find_definitions,
    find_labelled_values,
    find_terms,
)
from reviewer.matter.drafts.text_diff import wording_of

Span = tuple[int, int]

_PREAMBLE = 3_000  # Characters.
_PARTIES_START = re.compile(r"(?:\bby and|\bis|\bmade|\binto|[,)]|\d{4})\s{1,3}(?:between|among)\b")
# Every clause uses the contract's name for itself, whose definition takes in its date and all its schedules.
_OWN_NAMES = {"agreement", "contract", "amendment"}


@dataclass(frozen=True)
class ChangedDependency:
    """A definition or a cited section that differs. A span is empty in a draft that lacks it."""

    name: str  # Such as "the meaning of “Cap”".
    old: Span
    new: Span


class Dependencies:
    """One draft's definitions and cross-references. `unnumbered` is its text without section numbers."""

    def __init__(self, document: Document, unnumbered: str) -> None:
        self._mentions = sorted((a, b, (to.start, to.end), to.number) for a, b, to in find_mentions(document))
        pieces, at = [], 0
        for start, end, *_ in self._mentions:
            if start >= at:  # A cited number changes with the numbering. What it points to is compared.
                pieces += [unnumbered[at:start], "§".ljust(end - start)]
                at = end
        self._text = "".join(pieces) + unnumbered[at:]
        self._wordings: dict[Span, str] = {}
        definitions = _definitions(document)
        self.names = {_key(each.term): each.term for each in definitions}
        self.definitions: dict[str, list[Span]] = defaultdict(list)
        for each in definitions:
            self.definitions[_key(each.term)].append(_meaning(document.text, each))
        self._uses = [(start, _key(used.term)) for start, _, used in find_terms(document, definitions)]

    def wording(self, span: Span) -> str:
        """Returns a key that two spans share if they differ only in spacing, typography and numbering."""
        if span not in self._wordings:
            self._wordings[span] = wording_of(self._text[slice(*span)])
        return self._wordings[span]

    def terms_in(self, span: Span) -> Iterator[str]:
        first, end = (bisect_left(self._uses, (at,)) for at in span)
        return (term for _, term in self._uses[first:end])

    def cited_in(self, span: Span) -> list[tuple[Span, str]]:
        """Returns the span and number of each section that is cited."""
        first, end = (bisect_left(self._mentions, (at,)) for at in span)
        return [(target, number) for _, _, target, number in self._mentions[first:end]]


class ChangedDependencies:
    """The terms whose meaning differs between two drafts, directly or through other terms."""

    def __init__(self, old: Dependencies, new: Dependencies) -> None:
        self._old, self._new = old, new
        self._causes = {term: cause for term in old.names | new.names if (cause := self._redefined(term))}
        used_by = defaultdict(list)
        for draft in (old, new):
            for term, spans in draft.definitions.items():
                for used in (used for span in spans for used in draft.terms_in(span)):
                    used_by[used].append(term)
        waiting = deque(self._causes)
        while waiting:
            changed = waiting.popleft()
            for term in used_by[changed]:
                if term not in self._causes:
                    self._causes[term] = self._causes[changed]
                    waiting.append(term)
        self._known: dict[tuple[Span, Span], ChangedDependency | None] = {}

    def behind(self, old: Span, new: Span) -> ChangedDependency | None:
        """Returns what has changed the meaning of words that are the same in both drafts, if anything."""
        if (old, new) not in self._known:
            terms = (*self._old.terms_in(old), *self._new.terms_in(new))
            redefined = next((self._causes[term] for term in terms if term in self._causes), None)
            self._known[old, new] = redefined or self._changed_citation(old, new)
        return self._known[old, new]

    def _redefined(self, term: str) -> ChangedDependency | None:
        before, after = self._old.definitions.get(term, []), self._new.definitions.get(term, [])
        old = {self._old.wording(span): span for span in before}
        new = {self._new.wording(span): span for span in after}
        if old.keys() == new.keys():
            return next(filter(None, (self._changed_citation(old[each], new[each]) for each in old)), None)
        return ChangedDependency(
            f"the meaning of “{self._new.names.get(term) or self._old.names[term]}”",
            next((span for wording, span in old.items() if wording not in new), (0, 0)),
            next((span for wording, span in new.items() if wording not in old), (0, 0)),
        )

    def _changed_citation(self, old: Span, new: Span) -> ChangedDependency | None:
        cited = zip(self._old.cited_in(old), self._new.cited_in(new), strict=False)
        for (before, _), (after, number) in cited:
            if self._old.wording(before) != self._new.wording(after):
                return ChangedDependency(
                    f"{'§' * number[:1].isdigit()}{number}, which it cites", before, after
                )
        return None


def _key(term: str) -> str:
    return term.casefold().removesuffix("(s)").removesuffix("s")


def _definitions(document: Document) -> list[Definition]:
    """Returns all that gives a term its meaning: a cover page often holds the value of a defined term."""
    found = list(find_definitions(document))
    # A label that is a party's short name heads its signature block or its address.
    short_names = {_key(each.term) for each in found if each.in_passing and each.start < _PREAMBLE}
    found += [each for each in find_labelled_values(document.text) if _key(each.term) not in short_names]
    defined = {_key(each.term) for each in found if not each.is_pointer}
    return [
        each
        for each in found
        if _key(each.term) not in _OWN_NAMES and not (each.is_pointer and _key(each.term) in defined)
    ]


def _meaning(text: str, definition: Definition) -> Span:
    """Returns a definition's span. A party's leaves out the date ahead of it, which most drafts change."""
    start, end = definition.start, definition.end
    if definition.in_passing and start < _PREAMBLE and (parties := _PARTIES_START.search(text, start, end)):
        start = parties.end()
    return start, end
