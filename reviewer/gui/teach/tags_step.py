"""The examples for a model that tags whole documents."""

from collections.abc import Callable
from pathlib import Path

from reviewer.app.models.kinds import document_tagger
from reviewer.app.models.kinds.table import DOCUMENT_TAGGER
from reviewer.gui.teach.labels_step import LabelsStep
from reviewer.matter.wording import count, excerpt, spelled
from reviewer.training.data.rows import LabelledText
from reviewer.training.data.survey import Survey
from reviewer.training.data.tags_from_marks import is_marked


class TagsStep(LabelsStep):
    kind = DOCUMENT_TAGGER
    goal = (
        "Tag whole documents",
        "From a folder of documents for each tag, a table, or the tags that you have confirmed in this "
        "matter. It reads all of each contract, however long, and may give it several tags.",
    )
    title = "Where are the tagged documents?"
    noun, unit, from_matter = "tag", "document", "This matter's tags"
    help = (
        "A folder needs a folder inside it for each tag, which holds PDF, Word or text files. Put a document "
        "in several folders to give it several tags. Put documents of other kinds in a folder called “none”, "
        "so that it learns when to give no tag.\n\n"
        "A table needs a column for the whole text of each document and a column for its tags."
    )

    def _reader(self, path: Path) -> Callable[[], list[LabelledText]] | None:
        return (lambda: document_tagger.read_examples([path])) if path.is_dir() or is_marked(path) else None

    def _use_matter(self) -> None:
        self._clear("This matter")
        self._name = "Our tags"
        self._look(self.review.example_source.tagged, document_tagger.FROM_A_MATTER)

    def _surveyed(self, rows: list[LabelledText]) -> Survey:
        return document_tagger.survey_documents(rows)

    def _previewed(self, example: LabelledText) -> str:
        tags = excerpt(spelled(", ".join(example.labels or ())), 120) or "no tag"
        length = count(example.text.count(" ") + 1, "word")
        return f"{excerpt(example.place, 80)} ({length})\nTags: {tags}\n{excerpt(example.text, 160)}"
