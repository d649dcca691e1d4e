"""A clause finder: a Document in, its findings out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from reviewer.cascade import folder as files
from reviewer.cascade.candidates import NEAREST, propose
from reviewer.cascade.card import ModelCard, read_card
from reviewer.cascade.catalogue import match_headings
from reviewer.cascade.checksums import check_files
from reviewer.cascade.chunks import Chunk, split_into_chunks
from reviewer.cascade.evidence import Evidence, chunk_means, gather
from reviewer.cascade.fast_scorer import chunk_features, fast_inputs, kept_whole
from reviewer.cascade.findings import BEYOND_SLIDER, HIGHEST_RECALL, LOWEST_RECALL, Finding, Scan
from reviewer.cascade.footers import split_at_footers
from reviewer.cascade.keywords import KeywordFilter, choose
from reviewer.cascade.language import is_english
from reviewer.cascade.ranker import Ranker, describe, slider_scores
from reviewer.cascade.scorer import FastScorer, Scorer, load_fast_scorer, load_scorer, reporting_damage
from reviewer.cascade.tokens import CLOSE, OPEN, Floats, Ints, Tokenised, pack, tokenise
from reviewer.cascade.windows import WindowFilter
from reviewer.documents.document import Document
from reviewer.errors import UserError

Each = Callable[[Callable[[Any], Floats], Iterable[Any]], Iterable[Floats]]


@dataclass(frozen=True)
class Model:
    """Safe to share between threads."""

    card: ModelCard
    settings: files.FinderSettings
    tokenizer: Tokenizer
    filter: KeywordFilter | WindowFilter
    scorer: Scorer
    encoder: Scorer
    ranker: Ranker
    thresholds: Floats  # A row per clause type and a column per slider setting.
    fast_scorer: FastScorer | None = None  # Scans use it, where there is one, in place of `scorer`.

    def scan(
        self, document: Document, progress: Callable[[float], None] = lambda done: None, each: Each = map
    ) -> Scan:
        """Returns the document's findings.

        To cancel, raise from `progress`. To use more cores, pass a thread pool's map as `each`.
        """
        text = tokenise(split_into_chunks(document, self.settings.items), self.tokenizer)
        findings = self._rank(text, self._weigh(text, progress, each)) if text.bounds[-1] else []
        if self.settings.split_at_footers and document.kind == "txt":  # Other readers drop the footers.
            whole = {kind.name for kind in self.card.types if kind.grain != "sentences"}
            findings = split_at_footers(document.text, findings, whole)
        findings.sort(key=lambda finding: (finding.start, finding.end, finding.clause))
        names = tuple(kind.name for kind in self.card.types)
        return Scan(tuple(findings), match_headings(document, names), is_english(document.text))

    def embed(
        self, document: Document, progress: Callable[[float], None] = lambda done: None, each: Each = map
    ) -> tuple[Tokenised, Floats]:
        """Returns the encoder's mean state over each chunk, with the filter off."""
        text = tokenise(split_into_chunks(document, self.settings.items), self.tokenizer)
        windows = pack(text, np.ones(len(text.chunks), bool), self.settings.window)
        return text, chunk_means(text, _read(windows, text.ids.take, self.encoder, progress, each))[0]

    def _weigh(self, text: Tokenised, progress: Callable[[float], None], each: Each) -> Evidence:
        read = partial(_read, prepare=text.ids.take, scorer=self.scorer, progress=progress, each=each)
        if isinstance(self.filter, WindowFilter):
            return self.filter.weigh(text, self.tokenizer, self.settings.window, self.settings.gate, read)
        grains = np.array([kind.grain for kind in self.card.types])
        keyword = self.filter.score(text)
        chosen = choose(text, keyword, grains == "sections", self.settings.gate)
        if self.fast_scorer:
            whole = kept_whole(text, keyword, grains == "words")
            prepare = partial(fast_inputs, text, chunk_features(text, keyword), whole)
            read = partial(read, prepare=prepare, scorer=self.fast_scorer)
        return gather(text, keyword, grains == "words", read(pack(text, chosen, self.settings.window)))

    def _rank(self, text: Tokenised, evidence: Evidence) -> list[Finding]:
        grains = {kind.name: kind.grain for kind in self.card.types}
        evidence = replace(evidence, trust=self.settings.trust)
        candidates = propose(text, evidence, list(grains.values()), self.tokenizer)
        if not candidates:
            return []
        kinds = np.array([candidate.kind for candidate in candidates])
        scores = self.ranker.score(describe(text, evidence, candidates, grains), kinds)
        lengths = np.array([candidate.end - candidate.start for candidate in candidates])
        by_sentence = np.array([grain == "sentences" for grain in grains.values()])[kinds]
        shown_at = slider_scores(scores, lengths, by_sentence, self.settings.length_penalty)
        levels = LOWEST_RECALL + (self.thresholds[kinds] > shown_at[:, None]).sum(axis=1)
        findings, kept = [], np.zeros(len(grains), int)
        for place in np.argsort(-scores, kind="stable").tolist():
            candidate, level = candidates[place], int(levels[place])
            kept[candidate.kind] += 1
            if level > HIGHEST_RECALL:
                if kept[candidate.kind] > NEAREST:
                    continue
                level = BEYOND_SLIDER
            clause, start, end = self.card.types[candidate.kind].name, candidate.start, candidate.end
            findings.append(Finding(clause, start, end, round(float(scores[place]), 5), level))
        return findings


def _read(
    windows: Iterable[Ints],
    prepare: Callable[[Ints], Any],
    scorer: Callable[[Any], Floats],
    progress: Callable[[float], None],
    each: Each,
) -> Iterator[tuple[Ints, Floats]]:
    """Yields each window with the network's rows for it. `prepare` makes the network's input."""
    windows = list(windows)
    for done, rows in enumerate(each(scorer, map(prepare, windows))):
        progress(done / len(windows))
        yield windows[done], rows


def _count_outputs(model: Model) -> int:
    """Tries the network that scans use on the vocabulary's last token, and returns its number of outputs."""
    marks, last = model.tokenizer.encode("").ids, model.tokenizer.get_vocab_size(False) - 1
    text = Tokenised([Chunk(0, 0, "")], np.array([last, marks[0], marks[-1]]), np.arange(2))
    window = np.array([OPEN, 0, CLOSE])
    if model.fast_scorer and isinstance(model.filter, KeywordFilter):
        features = chunk_features(text, model.filter.score(text))
        return model.fast_scorer(fast_inputs(text, features, np.ones(1, bool), window)).shape[1]
    return model.scorer(text.ids[window]).shape[1]


def load_model(folder: Path) -> Model:
    """Returns the clause finder in a folder. Raises UserError if it is damaged."""
    card = read_card(folder)
    check_files(folder)
    fast = folder / files.FAST_SCORER_FILE
    with reporting_damage(folder):
        model = Model(
            card,
            files.read_settings(folder),
            Tokenizer.from_file(str(folder / files.TOKENIZER_FILE)),
            files.read_filter(folder),
            *load_scorer(folder / files.SCORER_FILE),
            files.read_arrays(Ranker, folder),
            files.read_thresholds(folder),
            load_fast_scorer(fast) if fast.exists() else None,
        )
        # A trial, since an earlier model has no checksums to show that its parts belong together.
        outputs = _count_outputs(model)
    filtered = 1 if isinstance(model.filter, WindowFilter) else len(model.filter.bias) - 1
    scored = outputs - 1 - 2 * sum(kind.grain == "words" for kind in card.types)
    if {len(model.thresholds), len(model.ranker.bias), filtered, scored} != {len(card.types)}:
        raise UserError(f"The model in {folder} is damaged: its files come from different models.")
    return model
