"""Where a model is built, how it takes an earlier one's place, and how its progress is told."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from reviewer.cascade.card import CARD_FILE
from reviewer.cascade.checksums import CHECKSUMS_FILE
from reviewer.errors import UserError
from reviewer.files import OutputKind, check_output, rename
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
    """Throws away unfinished teaching. A finished model stays."""
    shutil.rmtree(work_folder(output), ignore_errors=True)


def work_folder(output: Path) -> Path:
    return Path(f"{output.resolve()}.unfinished")


def check_model_output(output: Path, kind: str, inputs: Iterable[Path], replace: bool = False) -> None:
    """Raises UserError unless `reviewer train` may put a model of this kind in `output`."""
    inputs = list(inputs)
    for each in inputs:  # Other files in the folder are kept, but those named like a model's would go.
        if each.resolve().parent.is_relative_to(output.resolve()):
            name = each.resolve().relative_to(output.resolve()).parts[0]
            if any(map(Path(name).match, _MODEL_FILES)):
                raise UserError(
                    f"That would overwrite {each}, which is one of the inputs. Name a new folder."
                )
    if kind == "language-model":
        earlier = OutputKind("a language model made here", lambda x: (x / RESULT_FILE).is_file(), True)
    else:
        earlier = OutputKind("a model", _is_model, True)
    check_output(output, earlier, inputs, replace)


def _is_model(folder: Path) -> bool:
    """Returns whether the folder has Reviewer's card, even a damaged one. Other programs use its name too."""
    if (folder / CARD_FILE).is_file() and (folder / CHECKSUMS_FILE).is_file():
        return True
    card = json.loads((folder / CARD_FILE).read_bytes())
    return isinstance(card, dict) and {"format", "id", "types"} <= card.keys()


@contextmanager
def building(output: Path) -> Iterator[Path]:
    """An empty folder, which takes the output's place once it is filled. Checkpoints outlive a failure."""
    work = work_folder(output)
    draft = work / "model"
    try:
        work.mkdir(0o700, parents=True, exist_ok=True)
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(0o700)
        yield draft
        put_in_place(draft, output)
    except OSError as error:
        raise UserError(f"The model could not be saved in {output}: {error.strerror or error}.") from error
    finally:
        if not unfinished(output) and not (work / "earlier").exists():
            discard(output)
    discard(output)


def put_in_place(draft: Path, output: Path) -> None:
    """Moves a finished model to `output`. Whatever else the user kept there stays where it was."""
    output, aside = output.resolve(), work_folder(output) / "earlier"
    if output.exists():
        _return_users_files(aside, output)  # A run that was cut short may have left some there.
        shutil.rmtree(aside, ignore_errors=True)
        rename(output, aside)
    rename(draft, output)
    _return_users_files(aside, output)


def _return_users_files(aside: Path, output: Path) -> None:
    for path in aside.glob("*"):
        if not any(map(path.match, _MODEL_FILES)) and not (output / path.name).exists():
            rename(path, output / path.name)


def in_words(report: Callable[[str], None]) -> Callable[[TrainingProgress], None]:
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
