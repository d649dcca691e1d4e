"""The model library, as one matter sees it. Every change is a Future, and none touches a decision."""

import shutil
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from reviewer.app.background.db_thread import DbThread
from reviewer.app.background.serial_executor import SerialExecutor
from reviewer.app.events import Event, ModelsChanged, Notice
from reviewer.app.models import model_archive, model_store
from reviewer.app.models.active_models import ActiveModels, ModelInfo, read_model_info
from reviewer.app.models.model_store import IN_USE, StoredModel
from reviewer.app.scanning.file_processor import FileProcessor
from reviewer.cascade.card import ClauseType
from reviewer.cascade.checksums import check_files
from reviewer.errors import UserError
from reviewer.matter.matter import Matter
from reviewer.matter.wording import spelled
from reviewer.training.common.torch_install import require_torch

T = TypeVar("T")

LONGEST_NAME = 80
OWN_TYPES = "own types"


@dataclass(frozen=True)
class LibraryModel(StoredModel):
    on: bool = False


def tidy_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or not any(map(str.isalnum, name)):
        raise UserError(f"Give it a name of up to {LONGEST_NAME} characters, with a letter or a digit in it.")
    return name


class ModelLibrary:
    def __init__(
        self,
        db_thread: DbThread,
        file_processor: FileProcessor,
        tell: Callable[[Event], None],
        rescan: Callable[[], None],
    ) -> None:
        """Must be called on the database thread."""
        self._db_thread, self._tell, self._rescan = db_thread, tell, rescan
        self._path, self._model_runner = db_thread.matter.path, file_processor.pipeline.model_runner
        settings = db_thread.matter.settings()
        self._in_use: dict[str, str] = settings.get(IN_USE, {})
        self._own_types: list[str] = settings.get(OWN_TYPES, [])
        self._executor = SerialExecutor("library")
        self._unusable: dict[str, str] = {}  # Why, by slot.
        self.listed: tuple[LibraryModel, ...] = ()
        model_store.remove_drafts(self._path)
        self._model_runner.change(self._list())

    def start(self) -> "Future[None]":
        """Checks the models in use, and sets aside with a notice any that cannot be used."""

        def check() -> None:
            for each in self.listed:
                if each.on and each.member:
                    try:
                        if each.member.needs_torch:  # It is slow to load, so that is left until it is needed.
                            require_torch()
                            check_files(each.member.folder)
                        else:
                            self._model_runner.check(each.member)
                    except UserError as error:
                        self._unusable[each.slot] = str(error)
            if self._unusable:
                self._apply_changes()
            missing = (
                f"If the matter was moved, move the folder {model_store.folder_of(self._path).name} with it."
            )
            for slot, name in self._in_use.items():
                if not (found := self.find(slot)) or not found.on:
                    cause = found.problem if found else f"It is missing. {missing}"
                    self._tell(Notice(f"The model “{name}” is not being used. {cause}"))

        return self._executor.ask(check)

    def close(self) -> None:
        self._executor.close(wait=True)

    @property
    def types(self) -> tuple[ClauseType, ...]:
        """What a clause can be marked as: the models' types, and those that no model finds yet."""
        known = self._model_runner.active_models.card.types
        names = {kind.name for kind in known}
        own = (name for name in self._own_types if name not in names)
        return (*known, *(ClauseType(name, "Your own type.", "sentences", 0, {}) for name in own))

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(name for member in self._model_runner.active_models.taggers for name in member.clauses)

    def type_called(self, name: str) -> str:
        """Returns the name tidied, or the existing type's spelling of it."""
        name = tidy_name(name)
        return next(
            (kind.name for kind in self.types if spelled(kind.name).casefold() == name.casefold()), name
        )

    def add_type(self, name: str) -> "Future[None]":
        def add(matter: Matter) -> None:
            if all(kind.name != name for kind in self.types):
                matter.remember({OWN_TYPES: [*self._own_types, name]})
                self._own_types = [*self._own_types, name]

        return self._db_thread.ask(add)

    def find(self, slot: str) -> LibraryModel | None:
        return next((each for each in self.listed if each.slot == slot), None)

    def refresh(self) -> "Future[None]":
        """Lists the models again, since another window may have changed the shared ones."""
        return self._ask(lambda: None)

    def switch(self, slot: str, on: bool, instead_of: str = "") -> "Future[None]":
        """Switches a model on or off. Of a quick and a thorough model, one goes off as the other goes on."""

        def switch() -> None:
            off = {slot, instead_of}
            if on:
                off |= {each.slot for each in self.listed if each.pair_id == self._get(slot).pair_id}
                if not self._member(slot).clauses:
                    raise UserError(
                        "This model picks among choices, so it has nothing to find in a contract."
                    )
                self._model_runner.check(self._member(slot))
            others = {key: name for key, name in self._in_use.items() if key not in off}
            self._use(others | ({slot: self._get(slot).origin.name} if on else {}))
            if not on:
                self._apply_changes()
                self._model_runner.stop_torch_process()

        return self._ask(switch)

    def rename(self, slot: str, name: str) -> "Future[None]":
        def rename() -> None:
            origin = replace(self._get(slot).origin, name=tidy_name(name))
            model_store.write_origin(origin, self._member(slot).folder)

        return self._ask(rename)

    def delete(self, slot: str) -> "Future[None]":
        def delete() -> None:
            folder = model_store.models_folder(self._path, self._get(slot).shared) / slot
            self._use({key: name for key, name in self._in_use.items() if key != slot})
            self._apply_changes()
            self._model_runner.stop_torch_process()
            model_store.discard(folder)

        return self._ask(delete)

    def share(self, slot: str) -> "Future[None]":
        """Moves a model to the shared folder, where other matters find it switched off."""

        def share() -> None:
            member = self._member(slot)
            model_store.store_model(
                self._path, lambda draft: shutil.copytree(member.folder, draft), True, slot
            )
            self._apply_changes()
            self._model_runner.stop_torch_process()
            model_store.discard(member.folder)

        return self._ask(share)

    def export(self, slot: str, target: Path) -> "Future[None]":
        if not target.name.lower().endswith(model_archive.SUFFIX):  # So it can never take a contract's place.
            target = target.with_name(target.name + model_archive.SUFFIX)
        return self._ask(lambda: model_archive.pack(self._member(slot).folder, target))

    def import_model(self, source: Path) -> "Future[str]":
        """Imports a model into this matter, switched off. Returns its slot."""

        def make(draft: Path) -> None:
            model_archive.unpack(source, draft)
            member = read_model_info(draft)
            if twins := [
                each for each in self.listed if each.member and each.member.card.id == member.card.id
            ]:
                raise UserError(f"That model is here already, as “{twins[0].origin.name}”.")
            origin = model_store.read_origin(draft) or model_store.origin_of(member)
            model_store.write_origin(replace(origin, decisions=0), draft)
            try:
                self._model_runner.check(member)
            except UserError as error:
                raise UserError(
                    f"{source.name}: {error}".replace(f" in {draft}", "").replace(str(draft), "")
                ) from error

        return self.add(make)

    def add(self, make: Callable[[Path], object]) -> "Future[str]":
        """Has `make` create a model's folder in this matter. Returns its slot."""
        return self._ask(lambda: model_store.store_model(self._path, make).slot)

    def renew(self, old: LibraryModel, make: Callable[[Path], object]) -> "Future[None]":
        """Puts a new version in a model's place, unless the lawyer has done something to it meanwhile."""

        def renew() -> None:
            if self.find(old.slot) == old and old.member:
                new = model_store.store_model(self._path, make).slot
                self._use({new if key == old.slot else key: name for key, name in self._in_use.items()})
                self._apply_changes()
                model_store.discard(old.member.folder)

        return self._ask(renew)

    def try_text(self, slot: str, text: str, setting: int) -> "Future[list[tuple[str, float, bool]]]":
        """Runs a model on any text. Returns each type, its probability, and whether it would be given."""
        return self._executor.ask(lambda: self._model_runner.try_text(self._member(slot), text, setting))

    def _ask(self, action: Callable[[], T]) -> "Future[T]":
        def run() -> T:
            result = action()
            self._apply_changes()
            return result

        return self._executor.ask(run)

    def _get(self, slot: str) -> LibraryModel:
        if not (found := self.find(slot)):
            raise UserError("That model is no longer in the library.")
        return found

    def _member(self, slot: str) -> ModelInfo:
        if not (found := self._get(slot)).member:
            raise UserError(found.problem)
        return found.member

    def _use(self, in_use: dict[str, str]) -> None:
        self._db_thread.do(lambda matter: matter.remember({IN_USE: in_use}))
        self._in_use = in_use

    def _list(self) -> ActiveModels:
        found = {each.slot: each for each in model_store.stored_models(self._path)}
        for slot in found.keys() & self._unusable.keys():
            found[slot] = replace(found[slot], member=None, problem=self._unusable[slot])
        self.listed = tuple(
            LibraryModel(**vars(each), on=slot in self._in_use and each.member is not None)
            for slot, each in found.items()
        )
        return model_store.combine_in_use(
            self._model_runner.active_models.members[0], list(found.values()), self._in_use
        )

    def _apply_changes(self) -> None:
        active_models = self._list()
        changed = active_models != self._model_runner.active_models
        if changed:
            self._model_runner.change(active_models)
            self._rescan()
        self._tell(ModelsChanged(changed))
