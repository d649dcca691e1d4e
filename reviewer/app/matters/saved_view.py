"""What the window gets back when a matter is opened again: the slider, the layout and reading places."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from reviewer.app.background.db_thread import DbThread
from reviewer.cascade.findings import DEFAULT_RECALL
from reviewer.errors import UserError
from reviewer.matter.matter import Matter


class SavedView:
    def __init__(
        self, db_thread: DbThread, settings: dict[str, Any], watch: Callable[["Future[Any]"], None]
    ) -> None:
        self._db_thread, self._watch = db_thread, watch
        self.setting: int = settings.get("setting", DEFAULT_RECALL)
        self.values: dict[str, Any] = settings.get("view", {})  # Whatever else the window wants back.
        self._unsaved: tuple[dict[str, Any], dict[int, Any]] = {}, {}
        self._unsaved_lock = threading.Lock()

    def remember_current(self, file_id: int) -> None:
        self._save({"current": file_id})

    def set_setting(self, setting: int) -> None:
        self.setting = setting
        self._save({"setting": setting})

    def remember(self, **values: Any) -> None:
        """Saves window state as `values`, unencrypted. What is about one contract is for `remember_place`."""
        self.values = self.values | values
        self._save({"view": self.values})

    def remember_place(self, file_id: int, place: Any) -> None:
        self._save({}, {file_id: place})

    def _save(self, settings: dict[str, Any], places: dict[int, Any] | None = None) -> None:
        """Saves settings in batches, so that a drag of the slider makes few writes."""

        def save(matter: Matter) -> None:
            with self._unsaved_lock:
                unsaved, self._unsaved = self._unsaved, ({}, {})
            # Failing here loses no work, and the next decision says what is wrong.
            with suppress(UserError):
                if any(unsaved):
                    matter.remember(*unsaved)

        with self._unsaved_lock:
            self._unsaved[0].update(settings)
            self._unsaved[1].update(places or {})
        self._watch(self._db_thread.ask(save))
