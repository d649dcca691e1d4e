"""Where a model is built, how it takes an earlier one's place, and how its progress is told."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from reviewer.app.models.kinds.table import KINDS
from reviewer.cascade.card import CARD_FILE, has_card
from reviewer.cascade.checksums import CHECKSUMS_FILE
from reviewer.errors import UserError
from reviewer.files import PRIVATE_FOLDER_MODE, OutputKind, check_output, replace_folder
from reviewer.training.common.progress import TrainingProgress
from reviewer.training.papers.lexgpt.result import RESULT_FILE

# What an earlier model may have, and would confuse the loading of a new one.
_MODEL_FILES = (
    CARD_FILE,
    CHECKSUMS_FILE,
    RESULT_FILE,
    "*.npz",
    "*.safetensors*",
    "*.onnx",
    "*.jinja",
    "*token*.json",
    "*config.json",
    "cascade.json",
    "labels.json",
    "tags.json",
    "report.json",
    "keywords",
)
_TOLD_EVERY = 0.05  # Of the job.


def unfinished(output: Path) -> bool:
    return any(work_folder(output).glob("*.safetensors"))


def discard(output: Path) -> None:
    """Deletes the checkpoints of unfinished training. A finished model stays."""
    shutil.rmtree(work_folder(output), ignore_errors=True)


def work_folder(output: Path) -> Path:
    return Path(f"{output.resolve()}.unfinished")


def check_model_output(output: Path, kind: str, inputs: Iterable[Path], replace: bool = False) -> None:
    """Raises UserError unless `reviewer train` may put a model of this kind in `output`."""
    inputs = list(inputs)
    for each in inputs:  # Other files in the folder are kept, but those named like a model's would go.
        if each.resolve().parent.is_relative_to(output.resolve()):
            name = each.resolve().relative_to(output.resolve()).parts[0]
            if _is_model_file(Path(name)):
                raise UserError(
                    f"That would overwrite {each}, which is one of the inputs. Name a new folder."
                )
    if KINDS[kind].is_base:
        earlier = OutputKind("a language model made here", lambda x: (x / RESULT_FILE).is_file(), True)
    else:
        earlier = OutputKind("a model", has_card, True)
    check_output(output, earlier, inputs, replace)


@contextmanager
def saving_errors(output: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"The model could not be saved in {output}: {error.strerror or error}.") from error


@contextmanager
def building(output: Path) -> Iterator[Path]:
    """Yields an empty folder, which replaces `output` once it is filled. Checkpoints outlive a failure."""
    work = work_folder(output)
    draft = work / "model"
    try:
        with saving_errors(output):
            work.mkdir(PRIVATE_FOLDER_MODE, parents=True, exist_ok=True)
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(PRIVATE_FOLDER_MODE)
            yield draft
            install_model(draft, output)
    finally:
        if not unfinished(output) and not (work / "earlier").exists():
            discard(output)
    discard(output)


def install_model(draft: Path, output: Path) -> None:
    """Moves a finished model to `output`. Whatever else the user kept there stays where it was."""
    replace_folder(draft, output.resolve(), work_folder(output) / "earlier", _is_model_file)


def _is_model_file(path: Path) -> bool:
    return any(map(path.match, _MODEL_FILES))


def progress_printer(report: Callable[[str], None]) -> Callable[[TrainingProgress], None]:
    last = TrainingProgress("", 0)

    def tell(now: TrainingProgress) -> None:
        nonlocal last
        newly_timed = last.seconds_left is None and now.seconds_left is not None
        if now.stage != last.stage or now.done - last.done >= _TOLD_EVERY or newly_timed:
            last = now
            loss = "" if now.loss is None else f", loss {now.loss:.3f}"
            left = "" if now.seconds_left is None else f", about {max(now.seconds_left / 60, 1):.0f} min left"
            report(f"{now.stage}: {now.done:.0%}{loss}{left}")

    return tell
