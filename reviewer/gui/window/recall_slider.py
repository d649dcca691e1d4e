"""The slider, and how many clauses its setting gives to read."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from reviewer.cascade.card import TaughtType
from reviewer.cascade.catalogue import unmeasured_kind
from reviewer.cascade.findings import HIGHEST_RECALL, LOWEST_RECALL
from reviewer.gui.common.widgets import ElidedLabel, label, row, tooltip
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter.contract_view import playbook_of
from reviewer.matter.miss_rate import miss_rate
from reviewer.matter.wording import count


class RecallSlider(QWidget):
    def __init__(self, review_state: ReviewState, commands: Commands) -> None:
        super().__init__()
        self._review_state = review_state
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(LOWEST_RECALL, HIGHEST_RECALL)
        self.slider.setPageStep(5)
        self.slider.setFixedWidth(170)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setAccessibleName("Recall, in percent")
        self.percent, self.count = label(role="strong"), ElidedLabel("muted")
        self.percent.setFixedWidth(self.fontMetrics().horizontalAdvance("000 %"))
        layout = row(label("Recall", "strong"), self.slider, self.percent, gap=8, margins=(18, 0, 6, 0))
        layout.addWidget(self.count, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

        self.slider.valueChanged.connect(review_state.set_setting)
        commands.raise_recall.triggered.connect(lambda: self.slider.setValue(self.slider.value() + 1))
        commands.lower_recall.triggered.connect(lambda: self.slider.setValue(self.slider.value() - 1))
        for signal in (
            review_state.setting_changed,
            review_state.listing_changed,
            review_state.page_changed,
            review_state.current_changed,
            review_state.matter_changed,
        ):
            signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        review_state = self._review_state
        with QSignalBlocker(self.slider):
            self.slider.setValue(review_state.setting)
        number, meaning = self._measured()
        self.percent.setText(number)
        self.count.setText(self._to_read() if review_state.page == DOCUMENT else "")
        self.slider.setAccessibleDescription(f"{self.count.text()}. {meaning}")
        self.setToolTip(
            tooltip(
                "Further right, fewer clauses are missed and there are more to read. "
                "What you have decided stays visible at any setting.",
                meaning,
            )
        )

    def _to_read(self) -> str:
        listing, file = self._review_state.listing, self._review_state.file
        if not listing or not file:
            return ""
        if file.state != "scanned":
            return "Not searched yet"
        return f"{count(sum(clause.counted for clause in listing.clauses), 'clause')} to read"

    def _measured(self) -> tuple[str, str]:
        """Returns the setting in words, unless it promises nothing here, and what tests showed of it."""
        review_state, current = self._review_state, self._review_state.highlight
        review, setting = review_state.review, review_state.setting
        number, unmeasured = f"{setting}%", "There are too few examples to measure recall."
        if not review:
            return number, ""
        taught = [kind for kind in review.card.types if isinstance(kind, TaughtType) and kind.new]
        in_view = current.clause if current and review_state.page == DOCUMENT else ""
        if kind := next((kind for kind in taught if kind.name == in_view), None):
            recall = kind.recall(setting)
            return (
                (number, f"In tests it found {recall.found:.0%} of this type.")
                if recall
                else ("", unmeasured)
            )
        file = review_state.file if review_state.page == DOCUMENT else None
        in_question = [file] if file else [each for each in review.files if each.state == "scanned"]
        if in_question and all(unmeasured_kind(tag.name for tag in each.tags) for each in in_question):
            return number, "Recall was not measured on this kind of contract."
        built_in = [kind for kind in review.card.types if kind not in taught]
        playbook = playbook_of(file, review.setup) if file else review.setup.playbook
        if not (rate := miss_rate(built_in, setting, playbook)):
            return number, unmeasured
        adapted = any(isinstance(kind, TaughtType) for kind in built_in)
        lead = "Before adapting, it" if adapted else "Of the built-in types, it" if taught else "In tests it"
        return (
            number,
            f"{lead} missed {rate}. Measured on {review.card.measured_on}. Other contracts may fare worse.",
        )
