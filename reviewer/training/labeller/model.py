"""A model that labels texts: the quick model, and a generative model behind it if there is one."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from reviewer.cascade.card import ModelCard, read_card, write_card
from reviewer.cascade.checksums import check_files
from reviewer.cascade.findings import BEYOND_SLIDER, HIGHEST_RECALL, LOWEST_RECALL, Finding, Scan
from reviewer.cascade.language import is_english
from reviewer.documents.document import Document
from reviewer.errors import UserError, refuse_newer_format
from reviewer.training.data.rows import LabelledText, Prediction, Task, tidy
from reviewer.training.labeller.calibration import Calibrator, Familiarity, LinearScale, decide, width_of
from reviewer.training.labeller.embeddings import (
    EmbeddingReader,
    read_embedding_reader,
    write_embedding_reader,
)
from reviewer.training.labeller.folder import FORMAT, LABELS_FILE
from reviewer.training.labeller.keywords import KeywordModel, read_keywords, write_keywords
from reviewer.training.labeller.networks import Map, Progress, on_all_cores, part_of
from reviewer.training.labeller.passages import LabelPassage, heading_matches, label_passages, place_labels

_AT_ONCE = 512  # Rows or passages, which bounds memory.
_NAMED = 2.5  # Added to a label's logit under a heading that names it, as in the section classifier.
_SURE = 0.01  # A passage is not read further when every label's score is this near to 0 or 1.
# In review the encoder, and then the language model, read at most this share of a contract's characters.
_ENCODED_SHARE, _READ_SHARE = 0.3, 0.03
_LEAST_RATION = 600  # Characters, however short the contract. About a window.

# Gives features for each row and each of its labels or choices.
Reader = Callable[[Sequence[LabelledText], Progress, Map], np.ndarray]


@dataclass(frozen=True)
class Labeller:
    card: ModelCard
    calibrator: Calibrator
    keywords: KeywordModel
    thresholds: list[list[float]]  # A row per label and a column per slider setting.
    length: int = 0  # Tokens that the generative model reads at once.
    rationed: bool = False  # In formats 1 and 2 it is not: the language model reads every likely passage.
    embedder: EmbeddingReader | None = None
    reader: Reader | None = None

    @property
    def task(self) -> Task:
        return self.calibrator.task

    @property
    def labels(self) -> list[str]:
        return self.calibrator.labels

    def predict(
        self, rows: Sequence[LabelledText], progress: Progress = lambda done: None
    ) -> list[Prediction]:
        calibrator, predictions = self.calibrator, []
        if odd := [row for row in rows if (len(row.choices) > 0) != (calibrator.task == "choice")]:
            need = (
                "picks among choices, and this has none"
                if calibrator.labels == []
                else "does not take choices"
            )
            raise UserError(f"{odd[0].place or 'The text'}: the model {need}.")
        for start in range(0, len(rows), _AT_ONCE):
            some = rows[start : start + _AT_ONCE]
            keyword, likeness = self.keywords.evidence(some, width_of(some, calibrator.labels))
            part, share = part_of(progress, start, len(some), len(rows)), 0.15 if self.reader else 1
            with on_all_cores() as each:
                texts = [row.text for row in some]
                embedded = self.embedder(texts, part_of(part, 0, share), each) if self.embedder else None
                read = self.reader(some, part_of(part, share, 1 - share), each) if self.reader else None
            chances = calibrator.chances(some, calibrator.logits(keyword, embedded, read))
            given = decide(calibrator.task, chances, likeness, calibrator.familiarity)
            for row, scores, chosen in zip(some, chances.tolist(), given, strict=True):
                options = calibrator.labels or row.choices
                totals = dict.fromkeys(options, 0.0)
                for option, score in zip(options, scores, strict=False):
                    totals[option] += score  # A choice may be offered twice.
                order = sorted(np.flatnonzero(chosen), key=lambda i: -scores[i]) if tidy(row.text) else []
                rounded = {option: round(score, 6) for option, score in totals.items()}
                predictions.append(Prediction(tuple(options[i] for i in order), rounded))
        return predictions

    def scan(self, document: Document, progress: Progress = lambda done: None, each: Map = map) -> Scan:
        """Labels sections, or sentences if it was taught on those. To cancel, raise from `progress`."""
        if self.task == "choice":
            raise UserError(f"{self.card.name} picks among choices, so it cannot label a contract.")
        passages, findings = label_passages(document, self.card.types[0].grain), []
        thresholds = np.array(self.thresholds)
        for first in range(0, len(passages), _AT_ONCE):
            some = passages[first : first + _AT_ONCE]
            part = part_of(progress, first, len(some), len(passages))
            part(0)
            for label, start, end, score in place_labels(some, self._review(some, part, each)):
                level = LOWEST_RECALL + int((thresholds[label] > score).sum())
                level = level if level <= HIGHEST_RECALL else BEYOND_SLIDER
                findings.append(Finding(self.labels[label], start, end, round(score, 5), level))
        findings.sort(key=lambda finding: (finding.start, finding.end, finding.clause))
        return Scan(tuple(findings), english=is_english(document.text))

    def _review(self, passages: Sequence[LabelPassage], progress: Progress, each: Map) -> np.ndarray:
        """Scores every part of the passages by its keywords. Each slower model reads the most doubtful."""
        calibrator, headings = self.calibrator, self.keywords.headings
        rows = [LabelledText(text, None) for passage in passages for text in passage.texts]
        wholes = np.cumsum([0, *(len(passage.texts) for passage in passages)])[:-1]
        keyword, likeness = self.keywords.evidence(rows, len(self.labels))
        named, logits = np.zeros(likeness.shape), calibrator.logits(keyword)
        named[wholes] = heading_matches(passages, self.labels, headings.model if headings else None)
        familiar = np.maximum(calibrator.familiarity.chance(likeness), named)
        sizes = np.array([len(row.text) for row in rows])
        costs = np.minimum(sizes, _LEAST_RATION) if self.task == "one" else sizes

        def scores() -> np.ndarray:
            return calibrator.chances(rows, logits + _NAMED * named) * familiar

        def doubtful(among: np.ndarray, share: float) -> np.ndarray:
            now = scores()[among]
            if not self.rationed:
                return among[now.max(axis=1) >= calibrator.gate]
            doubt = np.minimum(now, 1 - now).max(axis=1)
            order = among[np.argsort(-doubt, kind="stable")[: (doubt >= _SURE).sum()]]
            before = np.cumsum(costs[order]) - costs[order] / 2
            return order[before <= max(share * sizes[wholes].sum(), _LEAST_RATION)]

        chosen = wholes
        if self.embedder and calibrator.embeddings and len(chosen := doubtful(chosen, _ENCODED_SHARE)):
            embedded = self.embedder([rows[i].text for i in chosen], part_of(progress, 0, 0.5), each)
            logits[chosen] = calibrator.logits(keyword[chosen], embedded)
        if self.reader and calibrator.blend and len(chosen := doubtful(chosen, _READ_SHARE)):
            read = self.reader([rows[i] for i in chosen], part_of(progress, 0.5, 0.5), each)
            logits[chosen] = calibrator.blend.logits(np.dstack([logits[chosen], read]))
        return scores()


def write_labeller(model: Labeller, folder: Path) -> None:
    fields = {name: getattr(model, name) for name in ("thresholds", "length", "rationed")}
    text = json.dumps({"format": FORMAT, "judge": asdict(model.calibrator), **fields})
    (folder / LABELS_FILE).write_text(text + "\n", encoding="utf-8")
    write_keywords(model.keywords, folder)
    if model.embedder:
        write_embedding_reader(model.embedder, folder)
    write_card(model.card, folder)


def read_labeller(folder: Path) -> Labeller:
    """Loads a labeller without its generative model."""
    card = read_card(folder)
    check_files(folder)
    try:
        fields = json.loads((folder / LABELS_FILE).read_text(encoding="utf-8"))
        refuse_newer_format(fields.pop("format"), FORMAT, f"The model in {folder}")
        fields.pop("trained_on", None)  # Before format 3. The card has it now.
        calibrator = fields.pop("judge")
        for name in ("keywords", "embeddings", "blend"):
            calibrator[name] = calibrator.get(name) and LinearScale(**calibrator[name])
        if calibrator["embeddings"]:
            fields["embedder"] = read_embedding_reader(folder, calibrator["task"])
        calibrator["familiarity"] = Familiarity(**calibrator["familiarity"])
        model = Labeller(card, Calibrator(**calibrator), read_keywords(folder), **fields)
    except UserError:
        raise
    except Exception as error:  # NumPy, zipfile and zlib share no narrower class.
        raise UserError(f"The model in {folder} is damaged or incomplete: {error}") from error
    if {len(model.labels), len(model.thresholds), len(model.keywords.bias)} != {len(card.types)}:
        raise UserError(f"The model in {folder} is damaged: its files come from different models.")
    return model
