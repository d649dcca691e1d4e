"""The lawyer's real name and the firm's Word template, which hold for every matter on this computer."""

import getpass
import json
from dataclasses import asdict, dataclass

from reviewer.errors import UserError
from reviewer.files import atomic_text_file
from reviewer.matter.storage.data_folder import data_folder

_FILE = "profile.json"


@dataclass(frozen=True)
class Profile:
    name: str = ""  # Empty until the lawyer has been asked.
    template: str = ""  # A path.


def read_profile() -> Profile:
    """Returns what was saved. A missing or damaged file is an empty profile, and so is asked for again."""
    try:
        fields = json.loads((data_folder() / _FILE).read_bytes())
        return Profile(" ".join(fields["name"].split()), str(fields["template"]))
    except (OSError, UserError, ValueError, KeyError, TypeError, AttributeError):
        return Profile()


def save_profile(profile: Profile) -> None:
    with atomic_text_file(data_folder() / _FILE) as file:
        json.dump(asdict(profile), file)


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # An account with no name, as in some containers.
        return "unknown"


def lawyer_name() -> str:
    """Returns the name that signs decisions: the real one, or the login name until that is given."""
    return read_profile().name or login_name()
