"""Whether PyTorch is installed, and what to say where it is not. Nothing here imports it."""

import sys
from importlib.util import find_spec

from reviewer.errors import UserError

# Installed together or not at all: see the dependencies in pyproject.toml.
_LIBRARIES = ("torch", "transformers", "accelerate", "peft", "safetensors", "onnx")


def missing_torch_message() -> str:
    """Returns what cannot be done without PyTorch and how to get it, or "" if it is installed."""
    return "" if all(map(find_spec, _LIBRARIES)) else _message()


def require_torch() -> None:
    """Raises UserError if PyTorch is not installed."""
    if message := missing_torch_message():
        raise UserError(message)


def explain_import_error(error: BaseException) -> UserError | None:
    """Returns the error to show if `error` came of importing PyTorch or a library installed with it."""
    missing = isinstance(error, ModuleNotFoundError) and error.name in _LIBRARIES
    return UserError(_message()) if missing else None


def _message() -> str:
    import platform
    import sysconfig

    if sys.platform == "darwin" and platform.machine() == "x86_64":
        remedy = "It is not made for Intel Macs."
    elif sysconfig.get_platform() == "win-arm64":
        remedy = "It is not made for Python on Arm: set Reviewer up again with the x64 Python."
    elif sys.version_info >= (3, 15):
        remedy = "It is not made for this Python: set Reviewer up again with Python 3.14."
    else:
        remedy = f"To add it, run: {'py' if sys.platform == 'win32' else 'python3'} start.py --torch cpu"
    return (
        "Thorough teaching, and some of the models that it makes, need PyTorch, which is not installed. "
        f"Reviewing and quick teaching work without it. {remedy}"
    )
