"""What a base model has already been taught, and so passes on to any model that starts from it."""

import json
from pathlib import Path

from reviewer.cascade.folder import SETTINGS_FILE
from reviewer.cascade.tagger.folder import RULES_FILE
from reviewer.errors import UserError
from reviewer.training.labeller.folder import LABELS_FILE


def inherited_examples(*bases: Path | None) -> set[str]:
    """Returns the fingerprints of the examples of those bases that Reviewer taught. Others record none."""
    records = (base / name for base in bases if base for name in (SETTINGS_FILE, LABELS_FILE, RULES_FILE))
    fingerprints: set[str] = set()
    for record in filter(Path.is_file, records):
        try:
            fields = json.loads(record.read_bytes())
            fingerprints.update(fields.get("trained_on", ()) if isinstance(fields, dict) else ())
        except (OSError, ValueError, TypeError) as error:
            raise UserError(
                f"The model in {record.parent} is damaged: {record.name} cannot be read."
            ) from error
    return fingerprints
