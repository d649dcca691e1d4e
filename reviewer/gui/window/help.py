"""The Help menu's sheets."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialogButtonBox, QGridLayout, QLabel, QLayout, QWidget

from reviewer.cascade.card import ModelCard, SectionType, TaughtType
from reviewer.faults import release
from reviewer.gui.common.desktop import open_in_desktop
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.icons import application_icon
from reviewer.gui.common.row_list import ListRow, RowList
from reviewer.gui.common.widgets import STRETCH, column, keys_of, label, row
from reviewer.gui.window.commands import Commands
from reviewer.matter.wording import spelled
from reviewer.shipped import RESOURCES

_SHEET = (("&Clause", "&Help"), ("&Go", "&View"), ("&File", "&Edit", "&Matter"))


def show_shortcuts(parent: QWidget, commands: Commands) -> None:
    """Opens the list of shortcuts, which is read from the menus so that it cannot disagree with them."""

    def listed(titles: tuple[str, ...]) -> QLayout:
        grid = QGridLayout()
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(3)
        for title in titles:
            heading = label(title.replace("&", ""), "strong")
            heading.setContentsMargins(0, 8, 0, 2)
            grid.addWidget(heading, grid.rowCount(), 0, 1, 2)
            for action in (each for group in commands.menus[title] for each in group if keys_of(each)):
                line = grid.rowCount()
                grid.addWidget(label(keys_of(action), "key"), line, 0)
                grid.addWidget(label(_name(action, commands)), line, 1)
        return column(grid, STRETCH)

    hint = label(
        "1 to 9 tick or untick a clause’s types. Right and Left choose the type that a note or risk is for.",
        "muted",
    )
    Dialog(parent, "Keyboard shortcuts", row(*map(listed, _SHEET), gap=34), hint).open()


def _name(action: QAction, commands: Commands) -> str:
    name = action.text().replace("&", "").rstrip("…")
    return name.split()[0] if action in (commands.undo, commands.redo) else name


def show_accuracy(parent: QWidget, card: ModelCard, setting: int) -> None:
    types = sorted(card.types, key=lambda kind: kind.name)

    def describe(number: int) -> ListRow:
        kind, figures = types[number], "not measured"
        if r := kind.recall(setting):
            figures = f"{r.found:.0%} of {r.examples:,} ({r.low:.0%} to {r.high:.0%})"
        return ListRow(
            spelled(kind.name),
            figures,
            kind.description,
            strong=True,
            trailing_tone="text",
            more=(kind.description,),
        )

    table = RowList("Share of each type found in tests", describe)
    table.setFrameShape(RowList.Shape.StyledPanel)
    table.show_rows(len(types), 0)
    words = (
        f"The share of marked clauses that were found in tests, with recall set to {setting}%. "
        "In brackets is the range in which the true rate probably lies (95% confidence): it is wide where "
        f"there were few to test on. Measured on {card.measured_on}. Other contracts may fare worse: "
        "those figures do not hold for NDAs, leases, loans and the like."
    )
    for source in {kind.measured_on for kind in types if isinstance(kind, SectionType)}:
        words += f" The types for leases, loans, employment and other paper were measured on {source}."
    for model, source in {
        k.model: k.measured_on for k in types if isinstance(k, TaughtType) and k.examples
    }.items():
        words += f" The types of “{model}” were measured on {source}."
    dialog = Dialog(parent, "How often each type is found", label(words, wrap=True), table)
    dialog.resize(720, 580)
    dialog.open()


def show_about(parent: QWidget) -> None:
    picture = QLabel(alignment=Qt.AlignmentFlag.AlignTop)
    picture.setPixmap(application_icon().pixmap(64))
    picture.setFixedWidth(64)
    paragraphs = (
        "It suggests clauses for a lawyer to review, and it misses some. It does not give legal advice. "
        "Nothing that you open leaves this computer.",
        "Reviewer is free software under the GNU Affero General Public License, version 3 (AGPL-3.0). "
        "You may use, share and change it under that licence, which is in the LICENSE file that comes with "
        "its source. It comes with no warranty.",
        "It uses Qt for Python (LGPL-3.0), PyMuPDF (AGPL-3.0), Tesseract (Apache-2.0) and ONNX Runtime "
        "(MIT). Its clause finder learned from The Atticus Project’s CUAD and from LEDGAR (both CC BY 4.0). "
        "Its other models also learned from MAUD and ContractNLI (CC BY 4.0), LexPredict’s ContraxSuite "
        "samples (CC BY-SA 4.0), and forms by Bonterms, Common Paper and OpenAgreements.",
    )
    words = column(label(release(), "title"), *(label(p, wrap=True) for p in paragraphs), gap=10)
    dialog = Dialog(parent, "About Reviewer", row(picture, words, gap=18))
    if (licences := RESOURCES / "Licences.txt").is_file():  # Building the application gathers them.
        show = dialog.buttons.addButton("Licences", QDialogButtonBox.ButtonRole.ActionRole)
        show.clicked.connect(lambda: open_in_desktop(licences))
    dialog.setFixedWidth(580)
    dialog.open()
