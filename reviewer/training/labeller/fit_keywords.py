"""Fits keyword models. The examples are read once, however many folds are fitted."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from reviewer.shipped import RESOURCES
from reviewer.training.data.rows import LabelledText, Task
from reviewer.training.labeller.calibration import answers_of, fit_scale
from reviewer.training.labeller.heading_evidence import heading_evidence
from reviewer.training.labeller.headings import HeadingModel
from reviewer.training.labeller.keywords import NEAR, KeywordModel, fit_vocabulary
from reviewer.training.labeller.logistic import fit_coefficients

# The prior variance of the weights of terms, of the heading model's vector, and of a label's bias.
_VARIANCES = (8, 10, 1)
_NAME_PRIOR = [10.0, 2.0]  # Logits for a text that fits a label's name: by the heading model, and by terms.
_NAME_TRUST = 0.8  # The examples take over some of what the names alone would be given.
_DENSE = 40  # Dense arithmetic is about this many times as quick as sparse.
_AT_ONCE = 500
_CLAIMED = 0.3


def fit_choice_keywords(rows: Sequence[LabelledText]) -> KeywordModel:
    """Returns the model for multiple choice, which only knows how rare each term is."""
    vocabulary = fit_vocabulary([text for row in rows for text in (row.text, *row.choices)], [], 1)
    nothing = np.zeros((len(vocabulary.columns), 0), np.float32)
    return KeywordModel(vocabulary, nothing, np.zeros(0, np.float32), nothing[:0], nothing[:0], nothing[:0])


class KeywordTrainer:
    def __init__(
        self, task: Task, rows: Sequence[LabelledText], labels: Sequence[str], headings: HeadingModel | None
    ) -> None:
        texts = [row.text for row in rows]
        others = (RESOURCES / "not-clauses.txt").read_text(encoding="utf-8").splitlines()
        self.task, self.headings, self.answers = task, headings, answers_of(rows, labels)
        self.vocabulary = fit_vocabulary([*texts, *labels], others, len(labels))
        self.terms, self.name_terms, self.other_terms = map(self.vocabulary.weigh, (texts, labels, others))
        self.vectors = headings.embed_texts(texts) if headings else np.zeros((len(texts), 0), np.float32)
        self.name_vectors = headings.embed_headings(labels) if headings else np.zeros((len(labels), 0), "f")
        self._named = np.dstack([self.vectors @ self.name_vectors.T, _products(self.terms, self.name_terms)])
        self._gram = _products(self.terms, self.terms) if len(rows) ** 2 < _DENSE * self.terms.nnz else None

    def fit(self, used: np.ndarray) -> KeywordModel:
        """Returns the model of the examples that `used` marks."""
        answers, (of_terms, of_vectors, of_bias) = self.answers[used], _VARIANCES
        counts = answers.sum(axis=0) + 1
        bias = np.log(counts / (len(answers) + 2 - counts * (self.task == "several")))
        # Names that say nothing of their examples, such as codes or another language's, get no weight here.
        offsets = np.broadcast_to(bias, answers.shape)
        trust = fit_scale(self.task, self._named[used], answers, offsets, _NAME_PRIOR, own=False)
        by_vector, by_terms = (_NAME_TRUST * weight for weight in trust.weights)
        bias = (bias + _NAME_TRUST * trust.bias[0]).astype(np.float32)
        prior = self._named @ np.array([by_vector, by_terms], np.float32) + bias
        found = fit_coefficients(self.task, self._kernel, prior, self.answers, used)
        weights = of_vectors * (self.vectors.T @ found) + by_vector * self.name_vectors.T
        return KeywordModel(
            self.vocabulary,
            of_terms * (self.terms.T @ found) + by_terms * self.name_terms.T.toarray(),
            bias + of_bias * found.sum(axis=0),
            *self._typical_wording(used),
            heading_evidence(self.headings, weights, self.name_vectors, self.vectors[used], answers)
            if self.headings
            else None,
        )

    def _kernel(self, columns: np.ndarray) -> np.ndarray:
        of_terms, of_vectors, of_bias = _VARIANCES
        shared = self.terms @ (self.terms.T @ columns) if self._gram is None else self._gram @ columns
        alike = self.vectors @ (self.vectors.T @ columns)
        return of_terms * shared + of_vectors * alike + of_bias * columns.sum(axis=0)

    def _typical_wording(self, used: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Returns the stems of each label's examples, of its name, and of what is no clause."""
        count, labels = self.vocabulary.stems, self.answers.shape[1]
        stems = sparse.vstack([self.terms[used][:, :count], self.name_terms[:, :count]], "csr")
        answers = np.vstack([self.answers[used], np.eye(labels)]).astype(np.float32)
        sums, names = stems.T @ answers, self.name_terms[:, :count].sign().T.toarray()
        centres = sums / np.linalg.norm(sums, axis=0).clip(1e-9)
        strays = self.other_terms[:, :count].T.toarray()
        # One that stands for a good share of a label's examples is a thing that the lawyer wants labelled.
        claims = (stems @ strays > (stems @ centres).max(axis=1, keepdims=True) * NEAR).T @ answers
        strays = strays[:, (claims < _CLAIMED * answers.sum(axis=0)).all(axis=1)]
        return centres, names / names.sum(axis=0).clip(1), strays


def _products(first: sparse.csr_matrix, second: sparse.csr_matrix) -> np.ndarray:
    columns, starts = second.T.tocsr(), range(0, first.shape[0], _AT_ONCE)
    return np.vstack([(first[start : start + _AT_ONCE] @ columns).toarray() for start in starts])
