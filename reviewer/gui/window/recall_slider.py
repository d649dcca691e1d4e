"""The slider, and what its setting means."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from reviewer.cascade.card import TaughtType
from reviewer.cascade.findings import HIGHEST_RECALL, LOWEST_RECALL
from reviewer.gui.common.widgets import ElidedLabel, column, label, row, tooltip
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter.miss_rate import miss_rate
from reviewer.matter.wording import count


class RecallSlider(QWidget):
    def __init__(self, review_state: ReviewState, commands: Commands) -> None:
        super().__init__()
        self._review_state = review_state
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(LOWEST_RECALL, HIGHEST_RECALL)
        self.slider.setPageStep(5)
        self.slider.setFixedWidth(210)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setAccessibleName("Recall, in percent")
        self.percent, self.meaning, self.count = label(role="strong"), ElidedLabel(), ElidedLabel("muted")
        self.percent.setFixedWidth(self.fontMetrics().horizontalAdvance("000 %"))
        layout = row(label("Recall", "strong"), self.slider, self.percent, gap=8, margins=(18, 0, 6, 0))
        layout.addLayout(column(self.meaning, self.count, gap=0), 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

        self.slider.valueChanged.connect(review_state.set_setting)
        commands.raise_recall.triggered.connect(lambda: self.slider.setValue(self.slider.value() + 1))
        commands.lower_recall.triggered.connect(lambda: self.slider.setValue(self.slider.value() - 1))
        review_state.setting_changed.connect(self._show)
        review_state.listing_changed.connect(self._show)
        review_state.page_changed.connect(self._show)
        review_state.matter_changed.connect(self._explain)
        for signal in (
            review_state.current_changed,
            review_state.filter_changed,
            review_state.matter_changed,
            review_state.files_changed,
        ):
            signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        review_state = self._review_state
        with QSignalBlocker(self.slider):
            self.slider.setValue(review_state.setting)
        self._show_meaning()
        if not review_state.listing or not review_state.file:
            self.count.setText("")
        elif review_state.file.state != "scanned":
            self.count.setText("Not searched for clauses yet")
        else:
            within = (
                "on the checklist"
                if review_state.contract and review_state.contract.checklist
                else "in this contract"
            )
            self.count.setText(f"{count(review_state.listing.total, 'highlight')} {within}")
        self.count.setVisible(review_state.page == DOCUMENT)
        self.slider.setAccessibleDescription(f"{self.meaning.text()}. {self.count.text()}")

    def _show_meaning(self) -> None:
        """Shows the measured recall: the built-in types', or that of the taught type in view."""
        review_state, current = self._review_state, self._review_state.highlight
        types = review_state.review.card.types if review_state.review else ()
        taught = [kind for kind in types if isinstance(kind, TaughtType) and kind.new]
        in_view = (
            (current.clause if current else review_state.filter.clause)
            if review_state.page == DOCUMENT
            else ""
        )
        built_in = [kind for kind in types if kind not in taught]
        rate = miss_rate(
            built_in,
            review_state.setting,
            review_state.review.setup.checklist if review_state.review else None,
        )
        number, meaning = f"{review_state.setting}%", ""
        if kind := next((kind for kind in taught if kind.name == in_view), None):
            if recall := kind.recall(review_state.setting):
                meaning = f"In tests it found {recall.found:.0%} of this type"
            else:
                number, meaning = "", "Too few examples to measure recall"
        elif not rate:
            meaning = "Too few examples to measure recall" * bool(types)
        elif any(isinstance(kind, TaughtType) for kind in built_in):
            meaning = f"Before adapting: missed {rate}"
        else:
            meaning = f"{'Built-in types:' if taught else 'In tests it'} missed {rate}"
        self.percent.setText(number)
        self.meaning.setText(meaning)

    def _explain(self) -> None:
        if review := self._review_state.review:
            self.setToolTip(
                tooltip(
                    "Further right, fewer clauses are missed and there are more highlights to read. "
                    "What you have decided stays visible at any setting.",
                    f"Measured on {review.card.measured_on}. Other contracts may fare worse.",
                )
            )
