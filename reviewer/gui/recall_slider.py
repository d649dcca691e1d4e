"""The slider, and what its setting means."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from reviewer.cascade.card import TaughtType
from reviewer.cascade.findings import HIGHEST_RECALL, LOWEST_RECALL
from reviewer.gui import wording
from reviewer.gui.commands import Commands
from reviewer.gui.desk import DOCUMENT, Desk
from reviewer.gui.parts import Line, column, label, row, tooltip
from reviewer.matter.miss_rate import miss_rate


class RecallSlider(QWidget):
    def __init__(self, desk: Desk, commands: Commands) -> None:
        super().__init__()
        self._desk = desk
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(LOWEST_RECALL, HIGHEST_RECALL)
        self.slider.setPageStep(5)
        self.slider.setFixedWidth(210)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setAccessibleName("Recall, in percent")
        self.percent, self.meaning, self.count = label(role="strong"), Line(), Line("muted")
        self.percent.setFixedWidth(self.fontMetrics().horizontalAdvance("000 %"))
        layout = row(label("Recall", "strong"), self.slider, self.percent, gap=8, margins=(18, 0, 6, 0))
        layout.addLayout(column(self.meaning, self.count, gap=0), 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

        self.slider.valueChanged.connect(desk.set_setting)
        commands.raise_recall.triggered.connect(lambda: self.slider.setValue(self.slider.value() + 1))
        commands.lower_recall.triggered.connect(lambda: self.slider.setValue(self.slider.value() - 1))
        desk.setting_changed.connect(self._show)
        desk.listing_changed.connect(self._show)
        desk.page_changed.connect(self._show)
        desk.matter_changed.connect(self._explain)
        for signal in (desk.current_changed, desk.filter_changed, desk.matter_changed, desk.files_changed):
            signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        desk = self._desk
        with QSignalBlocker(self.slider):
            self.slider.setValue(desk.setting)
        self._show_meaning()
        if not desk.listing or not desk.file:
            self.count.setText("")
        elif desk.file.state != "scanned":
            self.count.setText("Not searched for clauses yet")
        else:
            within = "on the checklist" if desk.contract and desk.contract.checklist else "in this contract"
            self.count.setText(f"{wording.count(desk.listing.total, 'highlight')} {within}")
        self.count.setVisible(desk.page == DOCUMENT)
        self.slider.setAccessibleDescription(f"{self.meaning.text()}. {self.count.text()}")

    def _show_meaning(self) -> None:
        """The figure is the built-in types'. A taught type in view has its own, or none."""
        desk, current = self._desk, self._desk.highlight
        types = desk.review.card.types if desk.review else ()
        taught = [kind for kind in types if isinstance(kind, TaughtType) and kind.new]
        in_view = (current.clause if current else desk.filter.clause) if desk.page == DOCUMENT else ""
        built_in = [kind for kind in types if kind not in taught]
        rate = miss_rate(built_in, desk.setting, desk.review.setup.checklist if desk.review else None)
        number, meaning = f"{desk.setting}%", ""
        if kind := next((kind for kind in taught if kind.name == in_view), None):
            if recall := kind.recall(desk.setting):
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
        if review := self._desk.review:
            self.setToolTip(
                tooltip(
                    "Further right, fewer clauses are missed and there are more highlights to read. "
                    "What you have decided stays visible at any setting.",
                    f"Measured on {review.card.measured_on}. Other contracts may fare worse.",
                )
            )
