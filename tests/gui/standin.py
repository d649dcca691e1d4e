"""A clause finder that looks for set phrases, so that tests of the window know what it will list."""

import re
import threading

from reviewer.cascade.card import ClauseType, ModelCard
from reviewer.cascade.findings import Finding, HeadingMatch, Scan

# Type, pattern, score, level and value, all about the sample contract.
FINDINGS = (
    ("Parties", r"Larkfield Instruments, Inc\.(?=, a)", 0.97, 50, "Larkfield Instruments, Inc."),
    ("Parties", r"Orrin Valley Medical Ltd\.(?=, a)", 0.96, 50, "Orrin Valley Medical Ltd."),
    ("Governing Law", r"This Agreement is governed[^.]*\.", 0.98, 50, "Delaware"),
    ("Cap On Liability", r"Subject to Section 8\.4, in no event[^.]*\.", 0.95, 50, None),
    ("Cap On Liability", r"Subject to Section 8\.4, neither[^.]*\.", 0.6, 75, None),
    ("Cap On Liability", r"Supplier shall repair[^.]*\.", 0.05, 96, None),
    ("Uncapped Liability", r"Subject to Section 8\.4, in no event[^.]*\.", 0.3, 85, None),
    ("Revenue/Profit Sharing", r"Distributor shall pay Supplier a royalty[^.]*\.", 0.8, 60, None),
    ("Non-Disparagement", r"Distributor shall not at any time contest[^.]*\.", 0.01, 100, None),
)
TYPES = (*dict.fromkeys(row[0] for row in FINDINGS), "Change Of Control", "Insurance")
CARD = ModelCard(
    "stand-in",
    "Stand-in",
    "invented contracts",
    tuple(
        ClauseType(name, f"What {name} means.", "sentences", 50, {str(n): n // 2 for n in range(50, 99)})
        for name in TYPES
    ),
    kind="clause-finder",
)


class StandIn:
    def __init__(self):
        self.go = threading.Event()  # Clear it to hold every scan up.
        self.go.set()

    def scan(self, document, progress, each=map):
        while not self.go.wait(0.01):
            progress(0.5)
        text = document.text
        findings = [
            Finding(clause, *match.span(), score, level, value)
            for clause, pattern, score, level, value in FINDINGS
            for match in re.finditer(pattern, text)
        ]
        headings = [
            HeadingMatch("Change Of Control", *m.span()) for m in re.finditer("Change of Control", text)
        ]
        return Scan(tuple(sorted(findings, key=lambda f: f.start)), tuple(headings), "Vertrag" not in text)
