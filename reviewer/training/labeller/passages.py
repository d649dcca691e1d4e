"""The parts of a contract that a labelling model is asked about."""

from itertools import groupby

from reviewer.cascade.card import Grain
from reviewer.cascade.chunks import split_into_chunks
from reviewer.documents.document import Document


def passages(document: Document, grain: Grain) -> list[tuple[int, int, str]]:
    """Returns each passage's start, end and words. A heading is read with its section, never alone."""
    chunks = split_into_chunks(document)
    if grain != "sections":
        return [(chunk.start, chunk.end, chunk.words) for chunk in chunks if not chunk.is_heading]
    # Outside any section, paragraphs are all that marks where one subject ends.
    keys, paragraph = [], 0
    for before, chunk in zip([None, *chunks], chunks, strict=False):
        if (
            before
            and "\n" in document.text[before.end : chunk.start]
            and not document.section_at(chunk.start)
        ):
            paragraph += before.words[-1] in '.!?”"' or "\n\n" in document.text[before.end : chunk.start]
        keys.append((chunk.passage, paragraph))
    groups = (
        [chunk for _, chunk in run] for _, run in groupby(zip(keys, chunks, strict=True), lambda x: x[0])
    )
    return [
        (group[0].start, group[-1].end, " ".join(chunk.words for chunk in group))
        for group in groups
        if not all(chunk.is_heading for chunk in group)
    ]
