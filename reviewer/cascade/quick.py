"""Quick models: a linear score for each sentence, from what the shipped encoder makes of it and its words.

They hold weights and no examples. Words are known only by 16-bit hashes, so no text can be read from one.
"""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from reviewer.cascade.candidates import NEAREST, probability
from reviewer.cascade.card import ModelCard, read_card, write_card
from reviewer.cascade.catalogue import match_headings
from reviewer.cascade.checksums import check_files, checksum
from reviewer.cascade.findings import BEYOND_SLIDER, HIGHEST_RECALL, LOWEST_RECALL, SETTINGS, Finding, Scan
from reviewer.cascade.folder import SCORER_FILE
from reviewer.cascade.keywords import HEADING, array_name, count_features, named_arrays
from reviewer.cascade.language import is_english
from reviewer.cascade.sections.features import split_words
from reviewer.cascade.tokens import Floats, Ints, Mask
from reviewer.documents.document import Document
from reviewer.errors import UserError
from reviewer.files import PRIVATE_FOLDER_MODE

if TYPE_CHECKING:
    from reviewer.cascade.model import Each, Model

FIRST_STEM = 1 << 16  # The buckets below this are for tokens and pairs of tokens.
BUCKETS = 2 * FIRST_STEM
_STEM = 5  # Letters.
DISCOUNT = 0.25  # A sentence loses this share of its contract's best score.
QUICK_FILE, ADAPTER_FILE = "quick.npz", "adapter.npz"
# An adapter acts only on scores beyond these. A copy of an example scores 0.9, or -0.9 if it was rejected.
# Hiding a clause costs far more than showing one, so that takes all but the same words.
ALIKE, AS_REJECTED = 0.6, -0.8
_SCATTER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class EncodedDocument:
    """A document as every quick model sees it: a row for each sentence."""

    spans: Ints
    is_heading: Mask
    passages: Ints  # Sentences under one section number share this.
    states: NDArray[np.float16]
    rows: NDArray[np.int32]  # With `buckets`, each token, pair of tokens and stem of a sentence. Ascending.
    buckets: NDArray[np.uint32]

    def __len__(self) -> int:
        return len(self.spans)

    def under(self, start: int, end: int) -> Ints:
        return sentences_under(self.spans, start, end)


def sentences_under(spans: Ints, start: int, end: int) -> Ints:
    """Returns the sentences that are mostly inside a span, or that hold most of it."""
    shared = spans[:, 1].clip(max=end) - spans[:, 0].clip(min=start)
    return np.flatnonzero((shared > 0) & (2 * shared >= np.diff(spans)[:, 0].clip(max=end - start)))


def encoder_id(folder: Path) -> str:
    """Returns the checksum that identifies a finder's encoder.

    Unlike the card's, it outlasts a change to the later stages, which a quick model does not use.
    """
    return checksum(folder / SCORER_FILE)[:16]


def read_with(
    encoder: "Model", document: Document, progress: Callable[[float], None], each: "Each"
) -> EncodedDocument:
    text, states = encoder.embed(document, progress, each)
    rows, features, _ = count_features(text)
    rows, features = rows[features < HEADING], features[features < HEADING]
    tokens = np.c_[rows, (features.astype(np.uint64) * _SCATTER >> np.uint64(48)).astype(np.int64)]
    stems = [(row, bucket) for row, chunk in enumerate(text.chunks) for bucket in _stem_buckets(chunk.words)]
    both = np.r_[tokens, np.array(stems, np.int64).reshape(-1, 2)]
    rows, buckets = both[np.argsort(both[:, 0], kind="stable")].T
    spans = np.array([(chunk.start, chunk.end) for chunk in text.chunks], np.int64).reshape(-1, 2)
    return EncodedDocument(
        spans,
        text.is_heading,
        text.passages,
        states.astype(np.float16),
        rows.astype(np.int32),
        buckets.astype(np.uint32),
    )


def _stem_buckets(sentence: str) -> set[int]:
    stems = {word[:_STEM] for word in split_words(sentence) if word.isalpha()}
    return {FIRST_STEM + zlib.crc32(stem.encode()) % FIRST_STEM for stem in stems}


def discounted(scores: Floats, reading: EncodedDocument, most: float) -> Floats:
    """Returns a contract's scores, less a share of its best one, up to `most`.

    A type is seldom in more than a clause or two, so a good match makes the weaker ones less likely.
    """
    return scores - min(DISCOUNT * float(scores[~reading.is_heading].max(initial=0)), most)


@dataclass(frozen=True)
class Placed:
    """Sentences as unit vectors: one of meaning, and a sparse one of words."""

    reading: EncodedDocument
    meaning: Floats
    amounts: Floats  # One for each of the reading's buckets.

    def scores(self, by_meaning: Floats, by_word: Floats) -> Floats:
        words = np.bincount(
            self.reading.rows, self.amounts * by_word[self.reading.buckets], len(self.reading)
        )
        return (self.meaning @ by_meaning + words).astype(np.float32)


@dataclass(frozen=True)
class Space:
    """What is usual in contract text, so that only what sets a sentence apart counts."""

    centre: Floats
    whitening: Floats
    idf: Floats

    def place(self, reading: EncodedDocument) -> Placed:
        meaning = (reading.states.astype(np.float32) - self.centre) @ self.whitening
        meaning /= np.linalg.norm(meaning, axis=1, keepdims=True).clip(1e-6)
        amounts = self.idf[reading.buckets]
        sizes = np.sqrt(np.bincount(reading.rows, amounts**2, len(reading))).clip(1e-6)
        return Placed(reading, meaning, (amounts / sizes[reading.rows]).astype(np.float32))


@dataclass(frozen=True)
class Weights:
    """A row for each clause type."""

    by_meaning: Floats
    by_word: Floats
    slope: Floats  # With `bias`, turns a score into a logit.
    bias: Floats
    thresholds: Floats  # A column for each slider setting.
    most_discount: Floats  # See `discounted`.


@dataclass(frozen=True)
class Quick:
    card: ModelCard
    encoder: str  # The `encoder_id` of the model whose readings it takes.
    space: Space
    weights: Weights
    # Pairs of a type and a contract's hash, where the lawyer said that they had marked every instance.
    declared_complete: tuple[tuple[str, str], ...] = ()

    def scan(self, document: Document, reading: EncodedDocument) -> Scan:
        findings = []
        for kind, (clause, plain) in enumerate(self._scores(reading)):
            scores = discounted(plain, reading, float(self.weights.most_discount[kind]))
            levels = LOWEST_RECALL + (self.weights.thresholds[kind] > scores[:, None]).sum(axis=1)
            chances = probability(self.weights.slope[kind] * scores + self.weights.bias[kind])
            body = np.flatnonzero(~reading.is_heading)
            for rank, row in enumerate(body[np.argsort(-scores[body], kind="stable")].tolist()):
                if levels[row] > HIGHEST_RECALL and rank >= NEAREST:
                    break
                level = int(levels[row]) if levels[row] <= HIGHEST_RECALL else BEYOND_SLIDER
                start, end = reading.spans[row].tolist()
                findings.append(Finding(clause, start, end, round(float(chances[row]), 5), level))
        names = tuple(kind.name for kind in self.card.types)
        return Scan(_in_order(findings), match_headings(document, names), is_english(document.text))

    def adapt(self, scan: Scan, reading: EncodedDocument) -> Scan:
        """Returns the scan corrected by the lawyer's decisions.

        Wording like what was accepted always shows. A near copy of what was rejected shows only at
        the top of the slider. All other findings stay exactly as they were."""
        alike = dict(self._scores(reading))
        findings, taken = [], {clause: reading.is_heading.copy() for clause in alike}
        for finding in scan.findings:
            if finding.clause in alike:
                taken[finding.clause] |= (reading.spans[:, 0] < finding.end) & (
                    reading.spans[:, 1] > finding.start
                )
                if len(rows := reading.under(finding.start, finding.end)):
                    finding = _corrected(finding, float(alike[finding.clause][rows].max()))
            findings.append(finding)
        for clause, scores in alike.items():
            for row in np.flatnonzero((scores > ALIKE) & ~taken[clause]).tolist():
                start, end = reading.spans[row].tolist()
                findings.append(_corrected(Finding(clause, start, end, 0, BEYOND_SLIDER), float(scores[row])))
        return replace(scan, findings=_in_order(findings))

    def _scores(self, reading: EncodedDocument) -> Iterator[tuple[str, Floats]]:
        placed, weights = self.space.place(reading), self.weights
        for kind, by_meaning, by_word in zip(
            self.card.types, weights.by_meaning, weights.by_word, strict=True
        ):
            yield kind.name, placed.scores(by_meaning, by_word)


def _corrected(finding: Finding, likeness: float) -> Finding:
    if likeness > ALIKE:
        return replace(finding, score=max(finding.score, round(min(likeness, 0.99), 5)), level=LOWEST_RECALL)
    if likeness < AS_REJECTED:
        score = round(finding.score * max(1 + likeness, 0.01), 5)
        return replace(finding, score=score, level=max(finding.level, HIGHEST_RECALL))
    return finding


def _in_order(findings: list[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda each: (each.start, each.end, each.clause)))


def write_quick(model: Quick, folder: Path, adapts: bool) -> None:
    folder.mkdir(PRIVATE_FOLDER_MODE, exist_ok=True)
    arrays = named_arrays(model.space) | named_arrays(model.weights)
    arrays["declared_complete"] = np.array(model.declared_complete, str)
    np.savez_compressed(folder / (ADAPTER_FILE if adapts else QUICK_FILE), encoder=model.encoder, **arrays)
    write_card(replace(model.card, kind="adapter" if adapts else "quick-finder"), folder)


def _with_stems(saved: dict[str, Floats]) -> dict[str, Floats]:
    """Returns a model's arrays. One from before format 3 gives no weight to stems, and discounts nothing."""
    if "most_discount" in saved:
        return saved
    idf = array_name("idf")
    return saved | {
        idf: np.pad(saved[idf], (0, FIRST_STEM)),
        "by_word": np.pad(saved["by_word"], ((0, 0), (0, FIRST_STEM))),
        "most_discount": np.zeros_like(saved["bias"]),
    }


def load_quick(folder: Path, encoder: str) -> Quick:
    card = read_card(folder)
    check_files(folder)
    try:
        path = folder / (ADAPTER_FILE if card.kind == "adapter" else QUICK_FILE)
        with path.open("rb") as stream, np.load(stream) as file:
            saved = _with_stems(dict(file))
            space = Space(*(saved[array_name(field.name)].astype(np.float32) for field in fields(Space)))
            weights = Weights(*(saved[field.name].astype(np.float32) for field in fields(Weights)))
            declared = tuple(
                (str(clause), str(digest)) for clause, digest in file.get("declared_complete", ())
            )
            model = Quick(card, str(file["encoder"]), space, weights, declared)
        types, size = len(card.types), len(space.centre)
        shapes = [(size,), (size, size), (BUCKETS,), (types, size), (types, BUCKETS)]
        shapes += [(types,), (types,), (types, len(SETTINGS)), (types,)]
        arrays = (*vars(space).values(), *vars(weights).values())
        if [array.shape for array in arrays] != shapes or not all(np.isfinite(a).all() for a in arrays):
            raise ValueError("its parts do not fit together")
    except Exception as error:  # NumPy and the ZIP reader beneath it raise nothing narrower.
        raise UserError(f"The model in {folder} is damaged or incomplete: {error}") from error
    if model.encoder != encoder:
        raise UserError(
            f"“{card.name}” is built on another version of Reviewer's clause finder. Teach it again from the "
            "matter that holds its examples."
        )
    return model
