"""Opens the matter that a window is to work in, and gathers what the lawyer should know of that."""

from collections.abc import Sequence
from pathlib import Path

from reviewer.app.events import Notice
from reviewer.app.matters import recent
from reviewer.errors import UserError
from reviewer.matter.matter import Matter
from reviewer.matter.storage.database import MatterTrouble


def open_matter(
    path: Path | None, create: bool, name: str | None, paths: Sequence[Path]
) -> tuple[Matter, list[Notice]]:
    news: list[Notice] = []
    matter = Matter(recent.absolute(path), create) if path else _default_matter(paths, news)
    try:
        if "name" not in (settings := matter.settings()):
            matter.remember({"name": name or recent.untitled_name(), "untitled": not name})
        else:
            try:  # If nothing can be saved, that is better known now than at the first decision.
                matter.remember({"name": settings["name"]}, {})
            except MatterTrouble as trouble:
                news.append(Notice(str(trouble), trouble))
    except BaseException:
        matter.close()
        raise
    return matter, news


def _default_matter(paths: Sequence[Path], news: list[Notice]) -> Matter:
    if not paths and (gone := recent.missing_last()):
        advice = "If its drive is disconnected, connect it, and choose the matter under Recent Matters."
        news.append(Notice(f"Your last matter, “{gone.name}”, is not at {gone.path}. {advice}"))
    if last := recent.matter_for(paths):
        try:
            return Matter(last)
        except UserError as error:
            news.append(Notice(f"{error} A new matter has been started in this window.", error))
    return Matter(recent.new_matter_path(), create=True)
