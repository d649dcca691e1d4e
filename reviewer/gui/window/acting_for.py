"""The top bar's "We act for" button, and its dialog: the client's names, the closing date and the deal."""

from collections import Counter
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QPushButton, QWidget

from reviewer.answers.answer import Party
from reviewer.answers.phrases.dates import format_date
from reviewer.answers.values import parse_date
from reviewer.app.review import Review
from reviewer.errors import UserError
from reviewer.gui.common.widgets import column, label, literal, tooltip
from reviewer.gui.grid.forms import Form
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter import setup
from reviewer.matter.contract_view import parties_of
from reviewer.matter.wording import DEALS, count

_MOST_SUGGESTIONS = 12
_NAME_LETTERS = 16  # The width of the name on the button, in average letters.


def recurring_parties(contracts: Iterable[Iterable[Party]]) -> list[tuple[str, int]]:
    """Returns the parties' names, each with how many contracts it is in, commonest first."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for parties in contracts:
        names = {"".join(filter(str.isalnum, party.name.casefold())): party.name for party in parties}
        counts.update(list(names))
        for key, name in names.items():
            if key not in spellings or spellings[key].isupper():
                spellings[key] = name
    return [(spellings[key], number) for key, number in counts.most_common(_MOST_SUGGESTIONS)]


class ActingForDialog(Form):
    def __init__(self, parent: QWidget, review_state: ReviewState, review: Review) -> None:
        names, as_of = review.setup.acting_for, review.setup.as_of
        files = {file.document: file for file in review.files if file.state == "scanned" and not file.earlier}
        suggestions = recurring_parties(map(parties_of, files.values()))
        self.client = QComboBox(editable=True)
        self.client.setAccessibleName("The client's name")
        self.client.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.client.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.client.addItems([name for name, _ in suggestions])
        # A name is filled in only where it stands out: in one contract, either party could be the client.
        leads = len(suggestions) > 1 and suggestions[0][1] > suggestions[1][1]
        self.client.setEditText(names[0] if names else suggestions[0][0] if leads else "")
        if field := self.client.lineEdit():
            field.setPlaceholderText("Type a name, or choose a party" if suggestions else "Type a name")
        hint = "Restrictions then read “binds us” or “binds them”, and only those against us are red flags."
        if leads:
            name, number = suggestions[0]
            hint = f"{name} is a party to {number:,} of {count(len(files), 'contract')}. {hint}"
        self.other_names = QPlainTextEdit("\n".join(names[1:]), tabChangesFocus=True)
        self.other_names.setAccessibleName("Its other names, one to a line")
        self.other_names.setPlaceholderText("Former names and group companies, one to a line")
        self.other_names.setFixedHeight(5 * parent.fontMetrics().height())
        self.as_of = QLineEdit(format_date(as_of) if as_of else "", placeholderText="Today")
        self.as_of.setAccessibleName("Work out renewals as of")
        self.deal = QComboBox()
        self.deal.setAccessibleName("The type of deal")
        for deal, words in {"": "Not known, or no deal", **DEALS}.items():
            self.deal.addItem(words, deal)
        self.deal.setCurrentIndex(self.deal.findData(review.setup.deal))
        super().__init__(
            parent,
            review_state,
            "We act for",
            column(
                label("The client or target", "strong"), self.client, label(hint, "muted", wrap=True), gap=4
            ),
            column(label("Its other names", "strong"), self.other_names, gap=4),
            column(
                label("Work out renewals as of", "strong"),
                self.as_of,
                label("Leave it empty for today, or type the date of closing.", "muted"),
                gap=4,
            ),
            column(
                label("The deal", "strong"),
                self.deal,
                label("It decides which clauses call for a consent in the exports.", "muted"),
                gap=4,
            ),
            verb="Save",
        )

    def save(self) -> None:
        try:
            as_of = parse_date(self.as_of.text()) if self.as_of.text().strip() else None
        except UserError as error:
            self.refuse(str(error))
            return
        names = [self.client.currentText(), *self.other_names.toPlainText().splitlines()]
        self.arrange(
            setup.set_acting_for_and_date,
            [name for name in names if name.strip()],
            as_of,
            self.deal.currentData(),
        )


class ActingForButton(QPushButton):
    def __init__(self, review_state: ReviewState, commands: Commands) -> None:
        super().__init__()
        self._review_state = review_state
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(commands.acting_for.trigger)
        commands.acting_for.triggered.connect(self._ask)
        review_state.files_changed.connect(self._show)
        self._show()

    def _ask(self) -> None:
        if review := self._review_state.review:
            ActingForDialog(self.window(), self._review_state, review).open()

    def _show(self) -> None:
        review, metrics = self._review_state.review, self.fontMetrics()
        names, as_of = (review.setup.acting_for, review.setup.as_of) if review else ((), None)
        room = _NAME_LETTERS * metrics.averageCharWidth()
        client = metrics.elidedText(names[0], Qt.TextElideMode.ElideRight, room) if names else ""
        self.setText(literal(f"We act for: {client}") if names else "We act for…")
        self.setToolTip(
            tooltip(
                f"We act for {'; '.join(names)}."
                if names
                else "Name the client, to see whom each clause binds.",
                f"Renewals are worked out as of {format_date(as_of) if as_of else 'today'}.",
            )
        )
