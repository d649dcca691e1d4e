"""What a matter that began as a colleague's share remembers of where it came from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from reviewer.matter.records import from_json

SHARE, MATTER_ID = "share", "id"  # Their names among the settings. A matter gets an id when it first shares.


@dataclass(frozen=True)
class ShareInfo:
    matter_id: str
    matter_name: str
    sender: str
    recipient: str
    documents: tuple[str, ...] = ()  # Those that were received, and so need not be sent back whole.
    scans: tuple[tuple[str, str], ...] = ()  # The ids of the models and taggers that made their findings.

    def keeps_scan(self, scanned_by: tuple[str | None, str], models_here: tuple[str, str]) -> bool:
        """Returns whether a scan came with the share, and was made by every model here, and perhaps more."""
        return scanned_by in self.scans and all(
            _members(here) <= _members(there or "")
            for here, there in zip(models_here, scanned_by, strict=True)
        )


def share_in(settings: Mapping[str, Any]) -> ShareInfo | None:
    return from_json(ShareInfo, settings[SHARE]) if SHARE in settings else None


def _members(joint_id: str) -> set[str]:
    return set(joint_id.replace("&", "+").split("+"))
