"""Answers a free question about one contract with the contract's own words."""

from collections.abc import Iterator

from reviewer.answers.answer import Answer
from reviewer.answers.asking.embedding import DocumentEmbedding
from reviewer.answers.asking.passages import LONGEST_PASSAGE, headings_at, with_heading
from reviewer.answers.asking.ranking import (
    CLOSE,
    NEAR,
    PassageMatch,
    PassageScores,
    encode_query,
    rescore,
    score_passages,
)
from reviewer.documents.document import Document

QUOTED = 3
_READ_AGAIN = 20


def best_passages(document: Document, embedding: DocumentEmbedding, question: str) -> list[PassageMatch]:
    """Returns the passages that come near a question, best first. There are none if nothing does."""
    query = encode_query(question)
    scores = score_passages(query, embedding)
    if scores.scores.max(initial=0) < NEAR:
        return []
    spans = {number: embedding.passage_span(number) for number in sorted(scores.best(_READ_AGAIN))}
    headings = dict(zip(spans, headings_at(document, [end - 1 for _, end in spans.values()]), strict=True))

    def score(number: int) -> float:
        text = document.text[slice(*spans[number])]
        return rescore(query, scores, number, with_heading(text, headings[number]))

    return list(_quotes(scores, sorted(spans, key=score, reverse=True), headings))


def _quotes(scores: PassageScores, ranked: list[int], headings: dict[int, str]) -> Iterator[PassageMatch]:
    """Yields each passage's quote, run on into ranked ones under its heading. No sentence is quoted twice."""
    embedding, spans = scores.embedding, scores.embedding.sentences
    unquoted = {each: number for number in ranked for each in embedding.sentences_of(number)}
    for number in ranked:
        if not (own := [each for each in embedding.sentences_of(number) if each in unquoted]):
            continue
        first, last = own[0], own[-1]
        while beside := [
            each
            for each in (first - 1, last + 1)
            if each in unquoted
            and headings[unquoted[each]] == headings[number]
            and spans[max(each, last), 1] - spans[min(each, first), 0] <= LONGEST_PASSAGE
        ]:
            added = min(beside, key=lambda each: ranked.index(unquoted[each]))
            first, last = min(first, added), max(last, added)
        for each in range(first, last + 1):
            del unquoted[each]
        yield scores.match(number, range(first, last + 1))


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
