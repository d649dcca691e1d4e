"""Free questions on the command line. The networks are loaded only when one is asked."""

from collections.abc import Iterator, Sequence
from textwrap import wrap

from reviewer.answers.answer import Answer
from reviewer.answers.asking.free_questions import is_free_question
from reviewer.answers.playbook import Playbook
from reviewer.app.background.process_pool import cores
from reviewer.documents.document import Document
from reviewer.documents.structure.citations import place_of


def ask_questions(document: Document, playbook: Playbook, asked: Sequence[str]) -> dict[str, Answer]:
    """Returns the answers to the playbook's free questions and to these, by the words asked."""
    ids = {each.label: each.id for each in playbook.questions if is_free_question(each)}
    if not (ids := ids | {words: words for words in asked}):
        return {}
    from reviewer.answers.asking.ask import answer_question
    from reviewer.answers.asking.embedding import embed_document

    embedding = embed_document(document, threads=cores())
    return {words: answer_question(document, embedding, words, id) for words, id in ids.items()}


def quoted_lines(document: Document, answers: dict[str, Answer]) -> Iterator[str]:
    """Yields each question and its passages, for the table."""
    for words, answer in answers.items():
        yield from ("", words, f"  {answer.working}")
        for number, (start, end) in enumerate(answer.evidence, 1):
            quote = f"{number}. {place_of(document, start)}: “{' '.join(document.text[start:end].split())}”"
            yield from wrap(quote, 106, initial_indent="  ", subsequent_indent="     ")
