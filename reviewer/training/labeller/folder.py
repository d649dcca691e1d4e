"""What can be told about a labelling model's folder without loading anything."""

from pathlib import Path

FORMAT = 2
LABELS_FILE = "labels.json"
KEYWORD_MODEL = "keywords"  # A folder inside a generative model's, which is a whole model itself.


def is_labeller(folder: Path) -> bool:
    return (folder / LABELS_FILE).is_file()
