"""Keeps the models of a lineup loaded, and runs each in the way that its kind needs."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reviewer import shipped
from reviewer.app.background.child_process import TICK
from reviewer.app.background.torch_process import TorchProcess
from reviewer.app.models.active_models import ActiveModels, ModelInfo, read_model_info
from reviewer.cascade.findings import Scan, Tag
from reviewer.cascade.language import is_english
from reviewer.cascade.tagger.folder import is_tagger
from reviewer.documents.document import Document
from reviewer.errors import Cancelled
from reviewer.matter.decisions import fingerprint
from reviewer.training.data.rows import LabelledText, tidy

if TYPE_CHECKING:
    from reviewer.cascade.model import Each, Model
    from reviewer.cascade.quick import EncodedDocument

ReportShare = Callable[[float], None]

_REMEMBERED = 150_000  # Sentences whose reading is kept, at about 1.5 kB each. None is written to disk.


class ModelRunner:
    """Its calls block, and any number of threads may make them."""

    def __init__(
        self, active_models: ActiveModels, load: Callable[[Path], "Model"], each: "Each" = map
    ) -> None:
        self.active_models = active_models
        self._load, self._each = load, each
        self._loaded: dict[str, Any] = {}
        self._loading, self._remembering = threading.Lock(), threading.Lock()
        self._readings: OrderedDict[str, EncodedDocument] = OrderedDict()
        self._apart = TorchProcess()
        self._caller = ThreadPoolExecutor(1, "labeller")

    def change(self, active_models: ActiveModels) -> None:
        self.active_models = active_models
        wanted = {member.card.id for member in (*active_models.members, *active_models.taggers)}
        self._loaded = {name: model for name, model in self._loaded.copy().items() if name in wanted}

    def let_go(self) -> None:
        """Gives back the memory of the labellers, and their files, until one is next needed."""
        self._apart.rest()

    def close(self) -> None:
        self._apart.close()
        self._caller.shutdown(wait=False)

    def loaded(self, member: ModelInfo) -> Any:
        with self._loading:
            if not (model := self._loaded.get(member.card.id)):
                if member.kind == "finder":
                    model = self._load(member.folder)
                elif member.kind == "tagger":
                    from reviewer.cascade.tagger.model import load_tagger

                    model = load_tagger(member.folder)
                else:
                    from reviewer.cascade.quick import load_quick

                    model = load_quick(member.folder, self.encoder_id)
                self._loaded[member.card.id] = model
            return model

    @property
    def encoder(self) -> ModelInfo:
        """The model that quick ones are built on."""
        first = self.active_models.members[0]
        return first if first.kind == "finder" else read_model_info(shipped.CLAUSE_MODEL)

    @cached_property
    def encoder_id(self) -> str:
        from reviewer.cascade.quick import encoder_id

        return encoder_id(self.encoder.folder)

    def check(self, member: ModelInfo) -> None:
        """Raises UserError if the model cannot be used."""
        if not member.apart:
            self.loaded(member)
        else:
            self._apart.call(_check, member, progress=lambda _: None)

    def attempt(self, member: ModelInfo, text: str, setting: int) -> list[tuple[str, float, bool]]:
        """Likeliest first."""
        if member.kind == "labeller":
            found = self._apart.call(_predict, member, text, progress=lambda _: None)
        elif member.tags:
            given, scores = self._tags(member, text, lambda _: None)
            found = [(name, score, name in given) for name, score in scores.items()]
        else:
            scan = self.run(member, Document("txt", text), None, lambda _: None, map)
            findings = sorted(scan.findings, key=lambda each: (-each.level, each.score))
            found = list({x.clause: (x.clause, x.score, x.level <= setting) for x in findings}.values())
        return sorted(found, key=lambda each: (not each[2], -each[1]))

    def run(
        self, member: ModelInfo, document: Document, so_far: Scan | None, progress: ReportShare, each: "Each"
    ) -> Scan:
        if member.kind == "labeller":
            text = Document(document.kind, document.text, document.sections)
            return self._call(_label, member, text, progress)
        model = self.loaded(member)
        if member.kind == "finder":
            return model.scan(document, progress, each)
        reading = self.reading(document, progress, each)
        if member.kind == "quick":
            return model.scan(document, reading)
        return model.adapt(so_far or self.run(self.encoder, document, None, progress, each), reading)

    def tag(self, taggers: Sequence[ModelInfo], document: Document, progress: ReportShare) -> tuple[Tag, ...]:
        tags = []
        for member in taggers:
            if member.folder != shipped.TYPE_TAGGER or is_english(document.text):
                given, scores = self._tags(member, document.text, progress)
                tags += [Tag(name, round(scores[name], 5), member.card.id) for name in given]
        return tuple(tags)

    def _tags(
        self, member: ModelInfo, text: str, progress: ReportShare
    ) -> tuple[tuple[str, ...], dict[str, float]]:
        from reviewer.cascade.tagger.model import tags_of

        if member.apart:
            return self._call(_tag, member, tidy(text), progress)
        return tags_of(self.loaded(member), tidy(text))

    def reading(
        self, document: Document, progress: ReportShare, each: "Each | None" = None
    ) -> "EncodedDocument":
        """It is the slow part of a quick model, and the same for all of them."""
        from reviewer.cascade.quick import read_with

        name, each = fingerprint(document.text), each or self._each
        reading = self._readings.get(name) or read_with(self.loaded(self.encoder), document, progress, each)
        with self._remembering:
            self._readings[name] = reading
            self._readings.move_to_end(name)
            while sum(map(len, self._readings.values())) > max(_REMEMBERED, len(reading)):
                self._readings.popitem(last=False)
        return reading

    def _call(
        self, function: Callable[..., Any], member: ModelInfo, text: object, progress: ReportShare
    ) -> Any:
        """Another thread makes the call, since `progress` may wait for a file that needs the same child."""
        share, wanted = 0.0, True

        def hear(news: float | None) -> None:
            nonlocal share
            if not wanted:
                raise Cancelled
            share = news or share

        try:
            call = self._caller.submit(self._apart.call, function, member, text, progress=hear)
        except RuntimeError:  # It has been closed.
            raise Cancelled from None
        try:
            while not wait([call], TICK).done:
                progress(share)
            return call.result()
        finally:
            wanted = False
            call.cancel()


def _label(member: ModelInfo, document: Document, progress: ReportShare) -> Scan:
    return _labeller(member.folder, member.card.id).scan(document, progress)


def _tag(member: ModelInfo, text: str, _progress: ReportShare) -> tuple[tuple[str, ...], dict[str, float]]:
    from reviewer.cascade.tagger.model import tags_of

    return tags_of(_labeller(member.folder, member.card.id), text)


def _check(member: ModelInfo, _progress: ReportShare) -> None:
    _labeller(member.folder, member.card.id)


def _predict(member: ModelInfo, text: str, _progress: ReportShare) -> list[tuple[str, float, bool]]:
    """A model that picks among choices takes each line after the first for one."""
    first, *rest = filter(str.strip, text.splitlines())
    row = LabelledText(text, None) if member.clauses else LabelledText(first, None, choices=tuple(rest))
    [answer] = _labeller(member.folder, member.card.id).predict([row])
    return [(label, score, label in answer.labels) for label, score in answer.scores.items()]


@lru_cache(maxsize=4)
def _labeller(folder: Path, _version: str) -> Any:
    from reviewer.app.models.labeller_loading import load_labeller
    from reviewer.app.teach.train_tagger import open_tagger

    return open_tagger(folder) if is_tagger(folder) else load_labeller(folder)
