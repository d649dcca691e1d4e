"""The parts of a contract that a labelling model is asked about, and where each label then goes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reviewer.cascade.card import Grain
from reviewer.cascade.catalogue import topics
from reviewer.cascade.sections.passages import Located, SectionPassage, locate_types, split_passages
from reviewer.documents.document import Document
from reviewer.training.labeller.headings import HeadingModel, heading_terms

_ALIKE = (0.5, 0.9)  # A heading's likeness to a label's name starts to count at the first, and is the name.
_OF_A_SENTENCE = 0.4  # What a heading counts for when sentences are labelled, as many are under it.


@dataclass(frozen=True)
class LabelPassage:
    section: SectionPassage
    texts: list[str]  # Of its parts. The first is all of it.
    heading: str  # Empty if it has none that names a subject.
    weight: float  # Of the heading.


def label_passages(document: Document, grain: Grain) -> list[LabelPassage]:
    """Returns the sentences, or else the sections. Outside any one subject, each paragraph stands alone."""
    passages = []
    for section in split_passages(document):
        parts, heading = section.parts, section.headings[0] if section.heading_kind == "specific" else ""
        if grain != "sections":
            pieces = [replace(section, parts=[part]) for part in parts if not part.children]
        elif heading or all(parts[child].is_sentence for child in parts[0].children):
            pieces = [section]
        else:
            pieces = [_paragraph(section, child) for child in parts[0].children]
        for piece in pieces:
            texts = [document.text[part.start : part.end] for part in piece.parts]
            if heading and grain == "sections":
                texts[0] = f"{heading}. {texts[0]}"
            passages.append(LabelPassage(piece, texts, heading, 1 if grain == "sections" else _OF_A_SENTENCE))
    return passages


def _paragraph(section: SectionPassage, place: int) -> SectionPassage:
    sentences = [section.parts[child] for child in section.parts[place].children]
    whole = replace(section.parts[place], children=list(range(1, len(sentences) + 1)))
    return replace(section, parts=[whole, *sentences])


def heading_matches(
    passages: Sequence[LabelPassage], labels: Sequence[str], model: HeadingModel | None
) -> np.ndarray:
    """Returns how far each passage's heading, or a topic of it, names each label: from 0 to 1."""
    subjects = {x.heading: [x.heading, *topics(x.heading)] for x in passages}
    names = np.array([heading_terms(label)[:1] or ["?"] for label in labels])[:, 0]
    vectors = model.embed_headings(labels) if model else np.empty(0)
    matches = {}
    for heading, each in subjects.items():
        matches[heading] = np.isin(names, [term for x in each for term in heading_terms(x)[:1]]).astype(float)
        if model and heading:
            alike = np.interp((vectors @ model.embed_headings(each).T).max(axis=1), _ALIKE, (0, 1))
            matches[heading] = np.maximum(matches[heading], alike)
    return np.stack([passage.weight * matches[passage.heading] for passage in passages])


def place_labels(passages: Sequence[LabelPassage], scores: np.ndarray) -> Iterator[Located]:
    """Yields where each label is. `scores` has a row for each part of each passage."""
    ends = np.cumsum([len(passage.texts) for passage in passages])
    for passage, rows in zip(passages, np.split(scores, ends[:-1]), strict=True):
        yield from locate_types(passage.section, rows)
