"""The slider, and what its setting means."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from reviewer.cascade.findings import HIGHEST_RECALL, LOWEST_RECALL
from reviewer.gui import wording
from reviewer.gui.commands import Commands
from reviewer.gui.desk import DOCUMENT, Desk
from reviewer.gui.parts import Line, column, label, row, tooltip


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
        self._show()

    def _show(self) -> None:
        desk = self._desk
        with QSignalBlocker(self.slider):
            self.slider.setValue(desk.setting)
        self.percent.setText(f"{desk.setting}%")
        self.meaning.setText(wording.misses(desk.setting))
        if not desk.listing or not desk.file:
            self.count.setText("")
        elif desk.file.state != "scanned":
            self.count.setText("Not searched for clauses yet")
        else:
            within = "on the checklist" if desk.contract and desk.contract.checklist else "in this contract"
            self.count.setText(f"{wording.count(desk.listing.total, 'highlight')} {within}")
        self.count.setVisible(desk.page == DOCUMENT)
        self.slider.setAccessibleDescription(f"{self.meaning.text()}. {self.count.text()}")

    def _explain(self) -> None:
        if review := self._desk.review:
            self.setToolTip(
                tooltip(
                    "Further right, fewer clauses are missed and there are more highlights to read. "
                    "What you have decided stays visible at any setting.",
                    f"Measured on {review.card.measured_on}. Other contracts may fare worse.",
                )
            )
