"""Teaches a model. The wizard calls this in a child process, and `reviewer train` in its own."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reviewer.app.downloads import default_base, fetch_base
from reviewer.app.labelling import load_labeller, read_examples
from reviewer.cascade.card import CARD_FILE
from reviewer.errors import UserError
from reviewer.training.labels.folder import KEYWORD_MODEL, is_labeller
from reviewer.training.labels.report import Report
from reviewer.training.labels.rows import Row
from reviewer.training.labels.settings import Settings, read_settings
from reviewer.training.labels.survey import Survey, survey
from reviewer.training.progress import Progress

# What an earlier model may have, and would confuse the loading of a new one.
_MODEL_FILES = (
    "*.npz",
    "*.safetensors*",
    "*.onnx",
    "*.jinja",
    "*token*.json",
    "*config.json",
    "cascade.json",
)
_TOLD_EVERY = 0.05  # Of the job.


@dataclass(frozen=True)
class Forecast:
    seconds: float  # 0 when there is an obstacle.
    memory: int  # Bytes.
    disk: int
    obstacle: str | None


def train(
    data: list[Path],
    output: Path,
    kind: str,
    base: str | None,
    recipe: Path | None,
    report: Callable[[str], None],
) -> None:
    if kind == "clause-finder":
        from reviewer.app import clause_teaching

        clause_teaching.train(data, output, base, recipe, report)
        return
    settings = read_settings(recipe) if recipe else Settings()
    rows = read_examples(data)
    found = survey(rows)
    labels = f" of {len(found.counts):,} labels" if found.counts else ""
    for line in (f"Read {len(found.rows):,} examples{labels}.", *found.notes):
        report(line)
    _ready(rows, output)
    folder = fetch_base(base or default_base(kind), report)
    if unfinished(output):
        report("Earlier teaching was cut short. It is resumed if its examples and settings were the same.")
    replaces = output if is_labeller(output) else None
    result = teach_labels(rows, folder, output, settings, _in_words(report), replaces)
    for line in result.summary:
        report(line)
    report(f"Saved in {output}. The keyword model alone is in {output / KEYWORD_MODEL}.")


def forecast(rows: Sequence[Row], base: Path, output: Path, settings: Settings) -> Forecast:
    """Takes some seconds, since it measures this machine."""
    found = _ready(rows, output)
    from reviewer.training.generative.needs import check_room, measure_seconds

    room = check_room(found, base, settings, _work(output))
    seconds = 0 if room.obstacle else measure_seconds(found, base, settings)
    return Forecast(seconds, room.memory, room.disk, room.obstacle)


def teach_labels(
    rows: Sequence[Row],
    base: Path,
    output: Path,
    settings: Settings,
    progress: Callable[[Progress], None],
    replaces: Path | None = None,
) -> Report:
    """To cancel, raise from `progress`. After that or a crash, the same call resumes.

    A model already in `output` stays whole until the new one is finished.
    """
    found, work = _ready(rows, output), _work(output)
    from reviewer.training.generative.needs import check_room
    from reviewer.training.generative.teaching import teach

    if obstacle := check_room(found, base, settings, work).obstacle:
        raise UserError(obstacle)
    try:
        earlier = load_labeller(replaces) if replaces else None
    except UserError:  # A damaged model is the best reason to teach another.
        earlier = None
    settings, draft = replace(settings, name=settings.name or output.resolve().name), work / "model"
    try:
        work.mkdir(0o700, parents=True, exist_ok=True)
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(0o700)
        result = teach(found, base, settings, earlier, work, draft, progress)
        del earlier  # Windows cannot move files that are mapped.
        _put_in_place(draft, output.resolve(), work / "earlier")
    except OSError as error:
        raise UserError(f"The model could not be saved in {output}: {error.strerror or error}.") from error
    finally:
        if not any(work.glob("*.safetensors")) and not (work / "earlier").exists():
            discard(output)
    discard(output)
    return result


def unfinished(output: Path) -> bool:
    return any(_work(output).glob("*.safetensors"))


def discard(output: Path) -> None:
    """Throws away unfinished teaching. A finished model stays."""
    shutil.rmtree(_work(output), ignore_errors=True)


def _work(output: Path) -> Path:
    return Path(f"{output.resolve()}.unfinished")


def _ready(rows: Sequence[Row], output: Path) -> Survey:
    found = survey(rows)
    if found.obstacle:
        raise UserError(found.obstacle)
    if output.exists() and not (output / CARD_FILE).is_file() and (output.is_file() or any(output.iterdir())):
        raise UserError(f"{output} is there already and is not a model. Name a new folder.")
    return found


def _put_in_place(draft: Path, output: Path, aside: Path) -> None:
    """Whatever else the user kept beside the earlier model stays where it was."""
    if output.exists():
        shutil.rmtree(aside, ignore_errors=True)
        output.rename(aside)
    draft.rename(output)
    for path in aside.glob("*"):
        if not any(map(path.match, _MODEL_FILES)) and not (output / path.name).exists():
            path.rename(output / path.name)


def _in_words(report: Callable[[str], None]) -> Callable[[Progress], None]:
    last = Progress("", 0)

    def tell(now: Progress) -> None:
        nonlocal last
        newly_timed = last.seconds_left is None and now.seconds_left is not None
        if now.stage != last.stage or now.done - last.done >= _TOLD_EVERY or newly_timed:
            last = now
            loss = "" if now.loss is None else f", loss {now.loss:.3f}"
            left = "" if now.seconds_left is None else f", about {max(now.seconds_left / 60, 1):.0f} min left"
            report(f"{now.stage}: {now.done:.0%}{loss}{left}")

    return tell
