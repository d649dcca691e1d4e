"""What goes into the built application.

PyInstaller analyses the libraries alone. Reviewer itself is copied in whole, so no module of it can be missed
however it is imported, its source goes wherever it goes, and changing it needs no new analysis.
"""

import ast
import compileall
import shutil
import sys
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from pkgutil import iter_modules
from py_compile import PycInvalidationMode

Entry = tuple[str, str, str]  # PyInstaller's: the name in the build, where it comes from, and its kind.

ROOT = Path(__file__).resolve().parent.parent
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]

# These are analysed and compiled. The other architectures, several hundred, go in as source and load from it.
ARCHITECTURES = ("gpt2", "gptj", "llama", "bert", "roberta", "mpnet", "modernbert", "longformer")

# Libraries import these only for features that Reviewer does not use, or for their own tests.
_UNUSED = (
    *("PIL", "matplotlib", "pylab", "fontTools", "tkinter", "readline", "pip", "pydantic.mypy", "mypy"),
    *("pytest", "_pytest", "py", "hypothesis", "PyInstaller", "PySide6.QtNetwork"),
    *("pymupdf.layout", "pymupdf4llm"),  # PyMuPDF installs them, and they state no licence.
)
_UNWANTED_FILES = (
    *("torch/test/*", "torch/include/*", "torch/bin/test_*", "torch/bin/*Test", "torch/bin/protoc*"),
    *("pymupdf/layout/*", "pymupdf/mupdf-devel/*", "onnxruntime/capi/libonnxruntime.*"),
    # The first names the builder's folders. The second nests too deep for Windows, and is in Licences.txt.
    *("*.dist-info/direct_url.json", "*.dist-info/licenses/*"),
    *("PySide6/*/libqgtk3.so", "PySide6/*/libqvnc.so", "PySide6/*tuiotouch*", "PySide6/*qpdf.*"),
    *("PySide6/*virtualkeyboard*", "libcuda*"),
)
# What these read or import by file name, where the analysis cannot follow.
_READ = {"transformers.models": "*.py", "onnxruntime": "*.py", "kernels": "*.json", "huggingface_hub": "*.md"}
_READ["docx"] = "*.py"  # Its templates are reached through folders that must exist: parts/../templates.
_READ["docx.templates"] = "*"
# Linux desktops have the rest, graphics drivers work only with the system's own, and CUDA's is not free.
_SYSTEM_LIBRARIES = (
    *("libpython*", "libsqlite3*", "libssl*", "libcrypto*", "libffi*", "liblzma*", "libbz2*", "libexpat*"),
    *(f"libxcb-{name}.*" for name in ("cursor", "icccm", "image", "keysyms", "render-util", "util", "xkb")),
    "libxkbcommon*",
)


def libraries() -> list[str]:
    """Every module that Reviewer imports, and those that its libraries then load by name."""
    imported = {name for file in (ROOT / "reviewer").rglob("*.py") for name in _imports(file)}
    named = {name for name in imported if name.partition(".")[0] != "reviewer"}
    named.update(name for name in _modules("transformers") if not name.startswith("transformers.models."))
    # icalendar and dateutil read tzdata by name. PyInstaller's hook adds its files, once it is named here.
    for package in ("ijson.backends", "huggingface_hub", "transformers.models.auto", "tzdata"):
        named.update(_modules(package))
    for architecture in ARCHITECTURES:
        named.update(_modules(f"transformers.models.{architecture}"))
    return sorted(name for name in named if not any(word in name for word in (".cli", "testing_utils")))


def left_out() -> list[str]:
    others = _names_in("transformers.models") - {"auto", *ARCHITECTURES}
    # PyInstaller would add the first itself, and then take the list for changed at every build.
    return ["__main__", "reviewer", *_UNUSED, *(f"transformers.models.{name}" for name in sorted(others))]


def kept(files: list[Entry]) -> list[Entry]:
    def matches(name: str, patterns: tuple[str, ...]) -> bool:
        return any(fnmatchcase(Path(name).as_posix(), pattern) for pattern in patterns)

    def is_wanted(name: str, source: str, kind: str) -> bool:
        if sys.platform == "linux" and kind == "BINARY" and "-packages" not in source:
            return matches(name, _SYSTEM_LIBRARIES)
        return not matches(source if kind == "SYMLINK" else name, _UNWANTED_FILES)

    return [each for each in files if is_wanted(*each)]


def application(work: Path) -> list[Entry]:
    """Reviewer, laid out as in its wheel, and the files that its libraries read."""
    package, about = work / "source" / "reviewer", work / "METADATA"
    about.write_text(f"Metadata-Version: 2.1\nName: reviewer\nVersion: {VERSION}\n", encoding="utf-8")
    shutil.rmtree(package, ignore_errors=True)
    shutil.copytree(ROOT / "reviewer", package, ignore=shutil.ignore_patterns("__pycache__"))
    # Installers change files' dates, and an installed program cannot write to its own folder.
    if not compileall.compile_dir(
        package, quiet=1, stripdir=str(package.parent), invalidation_mode=PycInvalidationMode.UNCHECKED_HASH
    ):
        sys.exit("Reviewer's source does not compile.")
    trees = (
        ("reviewer", package, "*"),
        ("reviewer/resources", ROOT / "resources", "*"),
        ("reviewer/models", ROOT / "models", "*"),
        *((name.replace(".", "/"), Path(_folders(name)[0]), pattern) for name, pattern in _READ.items()),
    )
    return [(f"reviewer-{VERSION}.dist-info/METADATA", str(about), "DATA")] + [
        (str(place / file.relative_to(folder)), str(file), "DATA")
        for place, folder, pattern in trees
        for file in sorted(folder.rglob(pattern))
        if file.is_file()
        and ".unfinished" not in str(file.relative_to(folder))  # Training keeps examples there.
    ]


def draw_icon(file: Path) -> Path:
    """PyInstaller makes the Windows and macOS icons from this picture."""
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(1024, 1024, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icons" / "reviewer.svg")).render(painter)
    image.save(str(file))
    return file


def _imports(file: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module
            inside = _names_in(node.module)
            yield from (f"{node.module}.{alias.name}" for alias in node.names if alias.name in inside)


@cache  # Listing a large package again for each import of it takes minutes where files are slow to open.
def _names_in(package: str) -> set[str]:
    return {each.name for each in iter_modules(_folders(package))}


def _folders(package: str) -> list[str]:
    """Where a package's modules are, found without importing it."""
    folders = sys.path
    for part in package.split("."):
        spec = PathFinder.find_spec(part, folders)
        folders = list(spec.submodule_search_locations or []) if spec else []
    return folders


def _modules(package: str) -> Iterator[str]:
    yield package
    for each in iter_modules(_folders(package), f"{package}."):
        yield from _modules(each.name) if each.ispkg else [each.name]
