"""The base models on offer, and their download: the only use of the network."""

import multiprocessing
import os
import re
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from reviewer.errors import UserError
from reviewer.files import remove_file
from reviewer.policy import downloads_forbidden
from reviewer.training.common.torch_install import require_torch


@dataclass(frozen=True)
class BaseModel:
    name: str  # On Hugging Face.
    kind: str  # What it can be taught to be. The first of each kind is the default.
    megabytes: int
    licence: str
    note: str
    size: tuple[int, int] = (0, 0)  # A language model's layers and width, for estimates before its download.


BASES = (
    BaseModel("HuggingFaceTB/SmolLM2-135M", "generative", 272, "Apache-2.0", "Suits a laptop.", (30, 576)),
    BaseModel(
        "distilbert/distilgpt2", "generative", 356, "Apache-2.0", "Older, and less accurate.", (6, 768)
    ),
    BaseModel(
        "openai-community/gpt2", "generative", 551, "MIT", "The published method's smallest size.", (12, 768)
    ),
    BaseModel(
        "HuggingFaceTB/SmolLM2-360M", "generative", 727, "Apache-2.0", "For a computer with a GPU.", (32, 960)
    ),
    BaseModel(
        "sentence-transformers/all-MiniLM-L6-v2", "clause-finder", 92, "Apache-2.0", "Quickest to teach."
    ),
    BaseModel(
        "sentence-transformers/all-MiniLM-L12-v2", "clause-finder", 135, "Apache-2.0", "Twice as slow."
    ),
)

FORBIDDEN = "Your administrator has switched off downloads. Choose a folder that holds a model instead."

_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
_DESCRIPTIONS = ("*.json", "*.txt", "*.model")  # Settings and vocabulary. Never code.
# In order of preference. transformers reads the second kind with `weights_only`, which runs nothing.
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
_TICK = 0.1


def default_base(kind: str) -> str:
    return next(base.name for base in BASES if base.kind == kind)


def local_base(name_or_folder: str) -> Path | None:
    """Returns the folder of a base model, or None if it would have to be downloaded."""
    if Path(name_or_folder).is_dir():
        return Path(name_or_folder)
    if not _NAME.fullmatch(name_or_folder):
        raise UserError(f"{name_or_folder} is neither a folder nor the name of a model.")
    from huggingface_hub import try_to_load_from_cache

    # The weights come last, so a download that was cut short does not count.
    for weights in ("model.safetensors", "pytorch_model.bin"):
        for file in (weights, f"{weights}.index.json"):
            found = try_to_load_from_cache(name_or_folder, file)
            if isinstance(found, str) and _complete(Path(found)):
                return Path(found).parent
    return None


def fetch_base(
    name_or_folder: str,
    report: Callable[[str], None],
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Path:
    """Returns a base model's folder, downloading it if need be. `progress` gets bytes, and may cancel."""
    require_torch()  # No base is of use without it.
    if folder := local_base(name_or_folder):
        return folder
    if downloads_forbidden():
        raise UserError(f"{name_or_folder} is not on this computer. {FORBIDDEN}")
    known = [f" ({base.megabytes} MB, {base.licence})" for base in BASES if base.name == name_or_folder]
    report(f"Downloading {name_or_folder}{''.join(known)} from Hugging Face. Only its name is sent.")
    earlier = _parts(name_or_folder)  # Another program may be downloading these.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_download, args=(name_or_folder, theirs), daemon=True)
    process.start()
    theirs.close()
    message: tuple[int, int] | Path | UserError = (0, 1)
    try:
        while isinstance(message, tuple):
            progress(*message)
            if ours.poll(_TICK):
                message = ours.recv()
    except EOFError:
        raise UserError(f"The download of {name_or_folder} stopped unexpectedly. Try again.") from None
    finally:
        process.kill()
        process.join()
        ours.close()
        _remove_parts(name_or_folder, earlier)
    if isinstance(message, UserError):
        raise message
    return message


def _cache_folder(name: str) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE, "models--" + name.replace("/", "--"))


def _parts(name: str) -> set[Path]:
    return set(_cache_folder(name).glob("blobs/*.incomplete"))


def _remove_parts(name: str, spared: set[Path]) -> None:
    """Deletes what a killed download left. The hub names each attempt afresh, and never resumes one."""
    for part in _parts(name) - spared:
        with suppress(OSError):
            remove_file(part)


def _complete(weights: Path) -> bool:
    shards = [re.search(r"-of-(\d+)\.", file.name) for file in weights.parent.iterdir()]
    counts = [int(shard[1]) for shard in shards if shard]
    whole = weights.suffix != ".json" or (bool(counts) and len(counts) >= counts[0])
    return whole and (weights.parent / "config.json").is_file()


def _download(name: str, pipe: Connection) -> None:
    """Downloads a model. It runs in a fresh process, which is told the model's name and nothing else."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(HF_HUB_OFFLINE="0", HF_HUB_DISABLE_PROGRESS_BARS="1", HF_HUB_VERBOSITY="error")
    os.environ.update(HF_HUB_DISABLE_SYMLINKS_WARNING="1")  # Windows lets few users make links.
    from huggingface_hub import constants, errors, snapshot_download

    constants.HF_HUB_OFFLINE = False  # Spawning imports the main script again, which may have loaded the hub.
    finished, earlier = threading.Event(), _parts(name)

    def watch(total: int) -> None:
        store = _cache_folder(name)
        parent = multiprocessing.parent_process()
        while not finished.wait(_TICK):
            if parent and not parent.is_alive():
                _remove_parts(name, earlier)
                os._exit(1)
            try:
                size = sum(file.stat().st_size for file in store.rglob("*") if not file.is_symlink())
            except OSError:  # A file was renamed on completion.
                continue
            pipe.send((min(size, total), total))

    def fetch(patterns: tuple[str, ...], dry_run: bool = False):  # type: ignore[no-untyped-def]
        return snapshot_download(name, allow_patterns=list(patterns), ignore_patterns="*/*", dry_run=dry_run)

    outcome: Path | UserError = UserError(f"{name} has no weights in a form that can be used.")
    try:
        for weights in _WEIGHTS:
            if files := fetch((weights,), dry_run=True):
                watcher = threading.Thread(target=watch, args=(sum(file.file_size for file in files),))
                watcher.start()
                try:
                    fetch(_DESCRIPTIONS)
                    outcome = Path(fetch((weights,)))
                finally:
                    finished.set()
                    watcher.join()
                break
    except Exception as error:  # The hub and its HTTP library share no narrower class.
        cause = error.__cause__ if isinstance(error, errors.DryRunError) else error
        if isinstance(cause, errors.HfHubHTTPError) and cause.response.status_code in (401, 403, 404):
            reason = "there is no such folder here, and no public model of that name"
        elif isinstance(error, OSError) and error.strerror:
            reason = error.strerror.lower()
        else:
            reason = "Hugging Face cannot be reached. Without a network, choose a folder that holds the model"
        outcome = UserError(f"{name} could not be downloaded: {reason}.")
    pipe.send(outcome)
