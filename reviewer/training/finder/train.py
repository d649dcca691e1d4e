"""Trains the whole cascade. Each finished stage is kept in a work folder, so a second run carries on."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from reviewer.cascade import folder as files
from reviewer.cascade.card import ModelCard, write_card
from reviewer.cascade.evidence import UNLIKELY, Evidence, gather
from reviewer.cascade.keywords import KeywordFilter, choose, promise
from reviewer.cascade.tokens import Floats, Mask
from reviewer.errors import UserError
from reviewer.files import remove_folder
from reviewer.training.common.checkpoints import Checkpoint
from reviewer.training.common.inherited import inherited_examples
from reviewer.training.common.loop import device
from reviewer.training.common.stages import stage
from reviewer.training.data.marked_contracts import MarkedContract
from reviewer.training.finder.batches import WindowDataset, filtered_chances, focused_chances, focused_tokens
from reviewer.training.finder.calibration import calibrate, fit_trust, score_candidates
from reviewer.training.finder.filter_fit import fit_filter
from reviewer.training.finder.fine_tuning import FinderTeacher, score_windows, train_encoder
from reviewer.training.finder.heading_labels import label_by_heading
from reviewer.training.finder.network import ClauseEncoder, load_tokenizer, translation
from reviewer.training.finder.recipe import USUAL_FOLDS, EncoderRecipe, FinderRecipe
from reviewer.training.finder.saving import export_scorer, load_network, save_network
from reviewer.training.finder.targets import find_grains, marks_items, prepare

StageProgress = Callable[[str, float], None]  # What is being done, and the share of it that is.
_NO_FOLD = -1


class FinderTraining:
    def __init__(
        self,
        examples: list[MarkedContract],
        recipe: FinderRecipe,
        base: Path,
        teacher: Path | None,
        work: Path,
        report: StageProgress,
    ) -> None:
        self.recipe, self.base, self.teacher, self.work, self.report = recipe, base, teacher, work, report
        self.watch: Callable[[float, float], None] | None = None  # Given the share done, and the loss.
        if recipe.by_heading:
            examples = [label_by_heading(example, recipe.by_heading) for example in examples]
        self.grains = find_grains(examples, recipe.by_heading)
        self.by_word, self.by_section = (
            np.array(list(self.grains.values())) == g for g in ("words", "sections")
        )
        self.tokenizer, self.mask = load_tokenizer(base)
        self.items = marks_items(examples)
        encoded = (prepare(x, self.grains, self.tokenizer, self.items) for x in examples if x.judged)
        self.encoded = [contract for contract in encoded if contract.text.bounds[-1]]
        tokens = sum(int(contract.text.bounds[-1]) for contract in self.encoded)
        self.recipe = recipe.sized_for(tokens, focused_tokens(self.encoded))
        self.folds = _deal_folds([contract.example for contract in self.encoded], self.recipe.folds)
        fewest = recipe.folds or USUAL_FOLDS
        if not self.grains or len(self._contracts(0)) < 2 or len(self.encoded) <= fewest:
            raise UserError(
                f"Teaching needs at least {2 * fewest} different contracts with marked clauses, "
                "so that some can be kept back to test it."
            )

    def run(self, output: Path) -> ModelCard:
        tested = range(self.recipe.folds if self.recipe.cross_fit else 1)
        tests = [(self.encoded[i], found) for fold in tested for i, found in self.evidence(fold).items()]
        trust = fit_trust(tests, ~self.by_word & ~self.by_section)
        candidate_sets = [
            score_candidates(x, replace(found, trust=trust), self.grains, self.tokenizer)
            for x, found in tests
        ]
        remove_folder(output)
        shutil.copytree(self.network(_NO_FOLD if self.recipe.cross_fit else 0), output)
        self.report("Setting the slider", 0)
        ranker, thresholds, types = calibrate(candidate_sets, self.grains, self.recipe)
        export_scorer(output)
        files.write_arrays(self._filter(_NO_FOLD), output)
        files.write_arrays(ranker, output)
        files.write_thresholds(thresholds, output)
        own = {x.example.fingerprint for x in self.encoded if x.example.heading is None}
        seen = sorted(own | inherited_examples(self.base, self.teacher))
        settings = files.FinderSettings(
            self.recipe.window,
            self.gate,
            self.items,
            trust,
            self.recipe.length_penalty,
            self.recipe.split_at_footers,
        )
        files.write_settings(settings, output)
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(output.iterdir())))
        card = ModelCard(
            digest.hexdigest()[:16],
            self.recipe.name,
            self.recipe.measured_on,
            types,
            "clause-finder",
            tuple(seen),
        )
        write_card(card, output)
        return card

    def _contracts(self, fold: int) -> list[int]:
        dealt = ((i, self.encoded[i].example) for i, f in enumerate(self.folds) if f == fold)
        return [i for i, example in dealt if example.heading is None and example.finished]

    def _filter(self, without: int) -> KeywordFilter:
        def make(folder: Path) -> None:
            self.report("Learning keywords", max(without, 0) / self.recipe.folds)
            encoded = [x for x, fold in zip(self.encoded, self.folds, strict=True) if fold != without]
            files.write_arrays(fit_filter(encoded, self.by_section, bool(self.recipe.focused)), folder)

        return files.read_arrays(KeywordFilter, stage(self.work / f"filter{without}", make))

    @cached_property
    def keyword(self) -> list[Floats]:
        """Returns each contract's scores from a filter that did not see it."""
        filters = [self._filter(fold) for fold in range(self.recipe.folds)]
        return [filters[fold].score(x.text) for x, fold in zip(self.encoded, self.folds, strict=True)]

    @cached_property
    def gate(self) -> float:
        marked = [
            promise(x.text, scores, self.by_section)[(x.chunks[:, :-1] == 1)[:, ~self.by_section].any(axis=1)]
            for x, scores in zip(self.encoded, self.keyword, strict=True)
        ]
        promises = np.concatenate(marked)
        return float(np.quantile(promises, 1 - self.recipe.kept)) if len(promises) else 0.0

    @cached_property
    def chosen(self) -> list[Mask]:
        return [
            choose(x.text, k, self.by_section, self.gate)
            for x, k in zip(self.encoded, self.keyword, strict=True)
        ]

    @cached_property
    def chances(self) -> list[Floats]:
        """Returns the chance that an epoch reads each unmarked chunk of each contract."""
        if self.recipe.focused:
            return focused_chances(self.encoded, self.keyword)
        return [filtered_chances(passed) for passed in self.chosen]

    @cached_property
    def dataset(self) -> WindowDataset:
        return WindowDataset(self.encoded, self.recipe.window)

    def _tune(
        self,
        name: str,
        base: Path,
        settings: EncoderRecipe,
        without: int,
        teachers: list[FinderTeacher],
        folder: Path,
    ) -> None:
        doing = "Learning clauses" if base == self.base else "Training a teacher"
        if self.recipe.cross_fit and without != _NO_FOLD:
            doing += f" (test {without + 1} of {self.recipe.folds})"
        torch.manual_seed(0)
        network = ClauseEncoder(base, len(self.grains) + 1 + 2 * int(self.by_word.sum())).to(device())
        longest = getattr(network.encoder.config, "max_position_embeddings", self.recipe.window)
        if self.recipe.window > longest:
            raise UserError(f"“window” must be at most {longest}, which is all that this encoder can read.")
        if self.recipe.focused:
            network.freeze_lowest_third()
            if name == f"network{_NO_FOLD}":
                network.become_mean_of([load_network(self.network(n)) for n in range(self.recipe.folds)])
        # The work folder is named after the examples and settings, so the stage's name is key enough.
        checkpoint = Checkpoint(self.work / f"{name}.safetensors", name)
        train_encoder(
            network,
            self.dataset,
            {i: self.chances[i] for i, fold in enumerate(self.folds) if fold != without},
            list(self.grains.values()),
            settings,
            self.mask,
            translation(self.base, base).to(device()),
            teachers,
            lambda done: self.report(doing, done),
            checkpoint,
            self.watch,
        )
        save_network(network, base, folder)
        checkpoint.path.unlink(missing_ok=True)

    def _teacher(self, base: Path, without: int) -> FinderTeacher:
        make = partial(self._tune, f"teacher{without}", base, self.recipe.teacher_course, without, [])
        network = load_network(stage(self.work / f"teacher{without}", make)).to(device())
        if device().type == "cuda":
            network.half()
        return FinderTeacher(network, translation(self.base, base).to(device()))

    def network(self, without: int) -> Path:
        """Trains a network on all but one fold, and returns its folder. With no fold, every teacher helps."""

        def make(folder: Path) -> None:
            folds = range(_NO_FOLD, self.recipe.folds) if without == _NO_FOLD else [without]
            teachers = [self._teacher(self.teacher, fold) for fold in folds] if self.teacher else []
            settings = self.recipe.course
            if without == _NO_FOLD:
                settings = replace(settings, epochs=self.recipe.final_epochs or settings.epochs)
            self._tune(f"network{without}", self.base, settings, without, teachers, folder)

        return stage(self.work / f"network{without}", make)

    def evidence(self, fold: int) -> dict[int, Evidence]:
        """Returns the scores of a fold's contracts, from the models that never saw them."""

        def make(folder: Path) -> None:
            network = load_network(self.network(fold)).to(device())
            ids = translation(self.base, self.base).to(device())
            arrays: dict[str, Any] = {}
            for index in self._contracts(fold):
                scored = score_windows(network, self.dataset, index, self.chosen[index], ids)
                found = gather(self.encoded[index].text, self.keyword[index], self.by_word, scored)
                arrays[f"read{index}"] = found.read
                arrays[f"deep{index}"] = found.deep.astype(np.float16)
                arrays[f"words{index}"] = found.words.clip(UNLIKELY).astype(np.float16)
            np.savez_compressed(folder / "scores.npz", **arrays)

        with np.load(stage(self.work / f"evidence{fold}", make) / "scores.npz") as file:
            return {
                i: Evidence(
                    self.keyword[i],
                    file[f"read{i}"],
                    *(file[f"{n}{i}"].astype(np.float32) for n in ("deep", "words")),
                )
                for i in self._contracts(fold)
            }


def _deal_folds(examples: list[MarkedContract], folds: int) -> list[int]:
    """Returns each contract's fold. Names that start alike stay together, as they share wording."""

    def family(example: MarkedContract) -> str:
        return example.name if example.heading else example.name.split("_")[0].lower()

    keys = [family(example) for example in examples]
    if len(set(keys)) < len(keys) / 3:
        keys = [example.fingerprint for example in examples]
    order = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    return [order[key] % folds for key in keys]
