"""The pictures of verdicts and of a position, for screenshots.py. Its contract is fictional."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication

from reviewer.matter import setup

DRAFT = """SOFTWARE AS A SERVICE AGREEMENT

This Agreement is made on 1 March 2027 between Tern Systems, Inc. ("Vendor") and Osprey Foods LLC \
("Customer").

1. Services and Fees

1.1 Vendor shall make its hosted inventory platform (the "Services") available to Customer during the term.

1.2 Customer shall pay the fees in the order (the "Fees") within thirty (30) days of each invoice.

2. Term and Termination

2.1 The initial term is 12 months from the date of this Agreement. This Agreement will then renew \
automatically for successive 36-month terms unless either party gives 60 days' notice.

2.2 Either party may terminate this Agreement if the other commits a material breach and fails to cure it \
within 30 days after written notice.

3. Confidentiality

3.1 Each party shall hold the other's Confidential Information in confidence, and shall not disclose it to \
any third party.

3.2 Vendor shall process Customer's personal data only on its instructions, and in accordance with data \
protection law.

4. Indemnity

4.1 Customer shall indemnify and hold harmless Vendor from any claim arising from Customer's data.

5. Limitation of Liability

5.1 Each party's total liability under this Agreement shall not exceed the Fees paid in the three (3) months \
before the claim.

6. Governing Law

6.1 This Agreement is governed by the laws of the State of Texas.
"""


def take_pictures(window: Any, wait: Callable[..., None], take: Callable[[str], None], scratch: Path) -> None:
    review_state, panel, path = window.review_state, window.clauses.verdicts, scratch / "Tern draft 1.txt"
    path.write_text(DRAFT, encoding="utf-8")
    window.opening.start_afresh(lambda: review_state.add([path]))
    wait(lambda: [(file.name, file.state) for file in review_state.files] == [(path.name, "scanned")])
    review_state.review.arrange(setup.choose_playbook, "SaaS agreement").result()
    wait(lambda: sum(each.outcome == "fail" for each in panel.verdicts) == 4)
    panel.take_focus()
    window.status.clearMessage()
    take("verdicts")

    panel.edit.click()
    wait(QApplication.activeModalWidget)
    editor = QApplication.activeModalWidget()
    editor.positions_tab.change()
    wait(lambda: QApplication.activeModalWidget() is not editor)
    form = QApplication.activeModalWidget()
    form.grab().save(str(Path(__file__).parents[1] / "images" / "position.png"), quality=0)
    form.close()
    editor.close()
