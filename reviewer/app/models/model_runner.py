"""Keeps the active models loaded, and runs each in the way that its kind needs."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reviewer import shipped
from reviewer.app.background.child_process import TICK, TORCH, ChildProcess
from reviewer.app.background.serial_executor import SerialExecutor
from reviewer.app.models.active_models import ActiveModels, ModelInfo, read_model_info
from reviewer.app.models.kinds.table import CLAUSE_FINDER
from reviewer.cascade.findings import Scan, Tag
from reviewer.cascade.language import is_english
from reviewer.documents.document import Document
from reviewer.errors import Cancelled
from reviewer.matter.decisions import fingerprint
from reviewer.training.data.rows import LabelledText, tidy

if TYPE_CHECKING:
    from reviewer.cascade.model import Each, Model
    from reviewer.cascade.quick import EncodedDocument

ReportShare = Callable[[float], None]

_CACHED_SENTENCES = 150_000  # Sentences whose reading is kept, at about 1.5 kB each. None is written to disk.


class ModelRunner:
    """Loads and runs models. Its calls block, and any number of threads may make them."""

    def __init__(
        self, active_models: ActiveModels, load: Callable[[Path], "Model"], each: "Each" = map
    ) -> None:
        self.active_models = active_models
        self.load_finder, self._each = load, each
        self._loaded: dict[str, Any] = {}
        self._loading, self._cache_lock = threading.Lock(), threading.Lock()
        self._encoded: OrderedDict[str, EncodedDocument] = OrderedDict()
        self._child = ChildProcess(TORCH)
        self._caller = SerialExecutor("labeller")

    def change(self, active_models: ActiveModels) -> None:
        self.active_models = active_models
        wanted = {member.card.id for member in (*active_models.members, *active_models.taggers)}
        self._loaded = {name: model for name, model in self._loaded.copy().items() if name in wanted}

    def stop_torch_process(self) -> None:
        """Ends the torch process, freeing its models' memory and files until one is next needed."""
        self._child.rest()

    def close(self) -> None:
        self._child.close()
        self._caller.close()

    def loaded(self, member: ModelInfo) -> Any:
        with self._loading:
            if not (model := self._loaded.get(member.card.id)):
                model = self._loaded[member.card.id] = member.kind.module.load(member.folder, self)
            return model

    @property
    def encoder(self) -> ModelInfo:
        """The model that quick ones are built on."""
        first = self.active_models.members[0]
        return first if first.kind == CLAUSE_FINDER else read_model_info(shipped.CLAUSE_MODEL)

    @cached_property
    def encoder_id(self) -> str:
        from reviewer.cascade.quick import encoder_id

        return encoder_id(self.encoder.folder)

    def check(self, member: ModelInfo) -> None:
        """Raises UserError if the model cannot be used."""
        if not member.needs_torch:
            self.loaded(member)
        else:
            self._child.call(_check, member, progress=lambda _: None)

    def try_text(self, member: ModelInfo, text: str, setting: int) -> list[tuple[str, float, bool]]:
        """Returns each type, its probability for `text`, and whether it is given, likeliest first."""
        if member.kind.labels_rows and not member.tags:
            found = self._child.call(_predict, member, text, progress=lambda _: None)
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
        if member.needs_torch:
            text = Document(document.kind, document.text, document.sections)
            return self._call(_label, member, text, progress)
        model = self.loaded(member)
        if not member.kind.on_encoder:
            return model.scan(document, progress, each)
        reading = self.reading(document, progress, each)
        if not member.kind.adapts:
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

        if member.needs_torch:
            return self._call(_tag, member, tidy(text), progress)
        return tags_of(self.loaded(member), tidy(text))

    def reading(
        self, document: Document, progress: ReportShare, each: "Each | None" = None
    ) -> "EncodedDocument":
        """Returns the document encoded, from a cache: this is slow, and all quick models share it."""
        from reviewer.cascade.quick import read_with

        name, each = fingerprint(document.text), each or self._each
        reading = self._encoded.get(name) or read_with(self.loaded(self.encoder), document, progress, each)
        with self._cache_lock:
            self._encoded[name] = reading
            self._encoded.move_to_end(name)
            while sum(map(len, self._encoded.values())) > max(_CACHED_SENTENCES, len(reading)):
                self._encoded.popitem(last=False)
        return reading

    def _call(
        self, function: Callable[..., Any], member: ModelInfo, text: object, progress: ReportShare
    ) -> Any:
        """Calls the torch process from another thread: `progress` may wait for a file that needs it."""
        share, wanted = 0.0, True

        def hear(news: float | None = None) -> None:
            nonlocal share
            if not wanted:
                raise Cancelled
            share = news or share

        call = self._caller.ask(self._child.call, function, member, text, progress=hear, check=hear)
        try:
            while not wait([call], TICK).done:
                progress(share)
            return call.result()
        finally:
            wanted = False
            call.cancel()


def _label(member: ModelInfo, document: Document, progress: ReportShare) -> Scan:
    return _loaded_in_child(member.folder, member.card.id).scan(document, progress)


def _tag(member: ModelInfo, text: str, _progress: ReportShare) -> tuple[tuple[str, ...], dict[str, float]]:
    from reviewer.cascade.tagger.model import tags_of

    return tags_of(_loaded_in_child(member.folder, member.card.id), text)


def _check(member: ModelInfo, _progress: ReportShare) -> None:
    _loaded_in_child(member.folder, member.card.id)


def _predict(member: ModelInfo, text: str, _progress: ReportShare) -> list[tuple[str, float, bool]]:
    """Labels one text. For a multiple-choice model, each line after the first is a choice."""
    first, *rest = filter(str.strip, text.splitlines())
    row = LabelledText(text, None) if member.clauses else LabelledText(first, None, choices=tuple(rest))
    [answer] = _loaded_in_child(member.folder, member.card.id).predict([row])
    return [(label, score, label in answer.labels) for label, score in answer.scores.items()]


@lru_cache(maxsize=4)
def _loaded_in_child(folder: Path, _model_id: str) -> Any:
    return read_model_info(folder).kind.module.load(folder, None)
