"""Shows up a model's file that is missing, cut short or from another model, though it may still load."""

import hashlib
import json
from pathlib import Path

from reviewer.errors import UserError

CHECKSUMS_FILE = "checksums.json"
_DATA = (".json", ".npz", ".onnx", ".safetensors")
_ABOUT = (CHECKSUMS_FILE, "origin.json", "recipe.json", "report.json")  # No answer depends on these.


def write_checksums(folder: Path) -> None:
    files = (each for each in sorted(folder.iterdir()) if each.suffix in _DATA and each.name not in _ABOUT)
    sums = {each.name: checksum(each) for each in files}
    (folder / CHECKSUMS_FILE).write_text(json.dumps(sums, indent=0) + "\n", encoding="utf-8")


def check_files(folder: Path) -> None:
    """Checks a model's files against their checksums.

    A model that has no checksums, as the first release's have not, is judged only by whether it loads.
    """
    if not (folder / CHECKSUMS_FILE).exists():
        return
    name = CHECKSUMS_FILE
    try:
        sums = json.loads((folder / name).read_bytes())
        if not sums or any(Path(each).name != each for each in sums.keys()):  # noqa: SIM118
            raise ValueError
        for name, wanted in sums.items():
            if checksum(folder / name) != wanted:
                raise UserError(
                    f"The model in {folder} is damaged: {name} is cut short, changed or from another model."
                )
    except FileNotFoundError:
        raise UserError(f"The model in {folder} is incomplete: {name} is missing.") from None
    except (OSError, ValueError, AttributeError, RecursionError) as error:
        raise UserError(f"The model in {folder} is damaged: {name} cannot be read.") from error


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
