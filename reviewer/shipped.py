"""Where the files that ship with the application are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# They sit inside the package in a wheel, and beside it in a checkout.
_ROOT = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent

RESOURCES = _ROOT / "resources"
CLAUSE_MODEL = _ROOT / "models" / "contract-clauses"
SECTION_MODEL = _ROOT / "models" / "section-types"
HEADING_MODEL = _ROOT / "models" / "headings"
SEARCH_MODEL = _ROOT / "models" / "passage-search"
NDA_MODEL = _ROOT / "models" / "nda-answers"
TYPE_TAGGER = _ROOT / "models" / "contract-types"
