"""Answers a free question about one contract with the contract's own words."""

from reviewer.answers.answer import Answer
from reviewer.answers.asking.embedding import DocumentEmbedding
from reviewer.answers.asking.passages import headings_at, with_heading
from reviewer.answers.asking.ranking import CLOSE, NEAR, PassageMatch, encode_query, rescore, score_passages
from reviewer.documents.document import Document

QUOTED = 3
_READ_AGAIN = 12


def best_passages(document: Document, embedding: DocumentEmbedding, question: str) -> list[PassageMatch]:
    """Returns the passages that come near a question, best first. There are none if nothing does."""
    query = encode_query(question)
    scores = score_passages(query, embedding)
    matches = sorted(map(scores.match, scores.best(_READ_AGAIN)), key=lambda each: each.span)
    if not any(each.score >= NEAR for each in matches):
        return []
    headings = headings_at(document, [each.span[1] - 1 for each in matches])
    rescored = {
        each: rescore(query, each, with_heading(document.text[slice(*each.span)], heading))
        for each, heading in zip(matches, headings, strict=True)
    }
    return sorted(matches, key=lambda each: -rescored[each])


def answer_question(document: Document, embedding: DocumentEmbedding, question: str, id: str = "") -> Answer:
    """Returns an answer that has evidence but never a value, since nothing is composed."""
    matches = best_passages(document, embedding, question)[:QUOTED]
    score = min(max((each.score for each in matches), default=0), 1)
    return Answer(id or question, None, score, tuple(each.span for each in matches), describe_nearness(score))


def describe_nearness(score: float) -> str:
    if not score:
        return "Nothing in the text that was read comes near this question."
    if score < CLOSE:
        return "Nothing comes close. These passages are only loosely related."
    return "These are the closest passages. They may not settle the question."
