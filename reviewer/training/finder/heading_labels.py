"""Takes the drafters' own section headings as labels, for types that nobody has marked."""

from bisect import bisect_right
from dataclasses import replace
from itertools import groupby, takewhile

from reviewer.cascade.catalogue import catalogue, named_by, pattern, topics
from reviewer.cascade.chunks import split_into_chunks
from reviewer.training.data.marked_contracts import MarkedContract, MarkedSpan

_SHORTEST = 80  # Characters. Less is a fragment of an address or a list.
_FIRST_NARROW_TYPE = "Amendments"  # The catalogue lists the clause finder's own types before it.
_VAGUE = pattern(
    (
        *("misc*", "general*", "other*", "agreement*", "definition*", "defined terms", "interpretation*"),
        *("recitals", "witnesseth", "additional*", "contents", "=terms", "conditions", "covenants"),
        *("obligations", "responsibilities", "confidential treatment*", "execution*"),
    )
)


def label_by_heading(example: MarkedContract, names: tuple[str, ...]) -> MarkedContract:
    """Marks each passage whose heading names a type. One whose heading leaves it open is unsure."""
    marks, unsure = [], []
    sections = example.document.sections
    body = (chunk for chunk in split_into_chunks(example.document) if not chunk.is_heading)
    for _, group in groupby(body, key=lambda chunk: chunk.passage):
        chunks = list(group)
        start, end = chunks[0].start, chunks[-1].end
        before = sections[: bisect_right(sections, start, key=lambda section: section.start)]
        around = [section for section in reversed(before) if section.end > start]
        headings = [example.heading] if example.heading else [s.heading for s in around if s.heading]
        own = not around or bool(around[0].heading)
        for name in names:
            verdict = _verdict(name, headings, own) if end - start >= _SHORTEST else None
            if verdict is None:
                unsure.append(MarkedSpan(name, start, end))
            elif verdict:
                marks.append(MarkedSpan(name, start, end))
    return replace(
        example,
        marks=(*example.marks, *marks),
        judged=example.judged | set(names),
        unsure=(*example.unsure, *unsure),
    )


def _verdict(name: str, headings: list[str], own: bool) -> bool | None:
    """Decides whether headings, innermost first, name a type. With `own`, the first is the passage's."""
    # The narrower types are left out: "Late Payment" is no reason to doubt that a section is about Payment.
    everything = tuple(takewhile(lambda each: each != _FIRST_NARROW_TYPE, catalogue()))
    naming, near = pattern(catalogue()[name].headings), pattern(catalogue()[name].near)
    for depth, heading in enumerate(headings):
        named = named_by(heading, everything if name in everything else (*everything, name))
        if name in named:
            solely = len(named) == 1 and all(naming.search(t) or near.search(t) for t in topics(heading))
            overruled = any(named_by(inner, everything) for inner in headings[:depth])
            return True if (own and depth == 0) or (solely and not overruled) else None
    if not headings or all(any(map(_VAGUE.search, topics(heading))) for heading in headings):
        return None
    # "Insurance" under "Payment and Insurance" is settled by its own heading.
    telling = headings[:1] if named_by(headings[0], everything) else headings
    return None if any(near.search(topic) for heading in telling for topic in topics(heading)) else False
