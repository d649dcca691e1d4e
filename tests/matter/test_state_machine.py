"""A matter agrees with a plain list of snapshots, whatever is done to it and in whatever order."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from reviewer.answers.questions import QUESTIONS_BY_ID
from reviewer.documents.document import Document
from reviewer.errors import UserError
from reviewer.matter import clause_edits, edits
from reviewer.matter.answering import answer_edits
from reviewer.matter.contract_view import answer_sheet
from reviewer.matter.matter import Matter
from tests.matter.samples import AUDIT, CAP, LAW, TEXT, add_scanned, do, listed, scan_of, tally

QUOTES = [CAP, LAW, AUDIT]
BLANK = ("undecided", "")
ANSWER = "the answer"  # Stands in a snapshot beside the quotes, with the answer as its note.
files = st.sampled_from([1, 2])
quotes = st.sampled_from(QUOTES)


class Reviewing(RuleBasedStateMachine):
    place = "Matters"

    def __init__(self):
        super().__init__()
        self.folder = TemporaryDirectory()
        self.path = Path(self.folder.name) / self.place / "matter.reviewer"
        self.path.parent.mkdir()
        self.matter = Matter(self.path, create=True)
        for name in "ab":
            add_scanned(self.matter, name, name * 64)
        self.proposed = {1: set(QUOTES), 2: set(QUOTES)}
        self.snapshots, self.at, self.entries = [{}], 0, 0

    def teardown(self):
        self.matter.close()
        self.folder.cleanup()

    def shown(self, file):
        return [each for each in self.matter.load(file).highlights if each.origin == "model"]

    def key(self, file, quote):
        return next((each.key for each in self.shown(file) if each.quote == quote), None)

    def expect(self, file, changes):
        now = self.snapshots[self.at]
        new = now | {(file, quote): change(*now.get((file, quote), BLANK)) for quote, change in changes}
        new = {place: said for place, said in new.items() if said != BLANK}
        if new != now:
            self.snapshots[self.at + 1 :] = [new]
            self.at += 1
            self.entries += 1

    @rule(
        file=files,
        chosen=st.lists(quotes, min_size=1, unique=True),
        state=st.sampled_from(["accepted", "rejected", "flagged", "undecided"]),
    )
    def decide(self, file, chosen, state):
        if keys := {quote: key for quote in chosen if (key := self.key(file, quote))}:
            do(self.matter, file, edits.decide, list(keys.values()), state)
            self.expect(file, [(quote, lambda _, note: (state, note)) for quote in keys])

    @rule(file=files, quote=quotes, note=st.text(max_size=3))
    def note(self, file, quote, note):
        if key := self.key(file, quote):
            do(self.matter, file, edits.set_note, key, note)
            self.expect(file, [(quote, lambda state, _: (state, note.strip()))])

    @rule(file=files, state=st.sampled_from(["accepted", "rejected", "flagged", "undecided"]), data=st.data())
    def decide_clause(self, file, state, data):
        # The snapshots leave the heading's match out, so it must not be in the clause.
        clauses = [
            x for x in listed(self.matter, file, 98).clauses if {h.origin for h in x.members} == {"model"}
        ]
        if clauses:
            clause = data.draw(st.sampled_from(clauses))
            do(self.matter, file, clause_edits.decide_clause, clause, state, [x.name for x in clause.types])
            self.expect(file, [(each.quote, lambda _, note: (state, note)) for each in clause.members])

    @rule(file=files, typed=st.sampled_from(["", "$5", "$50"]))
    def answer(self, file, typed):
        do(self.matter, file, answer_edits.correct_answer, QUESTIONS_BY_ID["liability_cap"], typed)
        self.expect(file, [(ANSWER, lambda state, _: (state, typed))])

    @rule(back=st.booleans())
    def undo_or_redo(self, back):
        to = self.at - 1 if back else self.at + 1
        possible = 0 <= to < len(self.snapshots)
        assert bool(self.matter.step(back)) == possible
        if possible:
            self.at = to
            self.entries += 1

    @rule(file=files, kept=st.sets(quotes), preamble=st.sampled_from(["", "Whereas ", "x" * 52 + " "]))
    def read_and_scan_again(self, file, kept, preamble):
        text = preamble + TEXT
        reviewed = self.matter.readings.keep_text(self.matter.file(file).document, Document("txt", text))
        scan = scan_of(text)
        findings = tuple(each for each in scan.findings if text[each.start : each.end] in kept)
        self.matter.readings.keep_scan(reviewed, "model-2", replace(scan, findings=findings))
        self.proposed[file] = kept

    @rule(file=files, back=st.booleans())
    def fail_to_save(self, file, back):
        self.matter._database.run("PRAGMA query_only = ON")
        with pytest.raises(UserError, match="read-only"):
            self.matter.step(back)
            do(self.matter, file, edits.add_clause, "Insurance", 0, 5)
        self.matter._database.run("PRAGMA query_only = OFF")

    @rule()
    def reopen(self):
        self.matter.close()
        self.matter = Matter(self.path)

    @invariant()
    def agrees(self):
        for file, proposed in self.proposed.items():
            said = {quote: value for (at, quote), value in self.snapshots[self.at].items() if at == file}
            answer = answer_sheet(self.matter.file(file), self.matter.setup).answers["liability_cap"]
            assert (answer.value if answer.settled else "") == said.pop(ANSWER, BLANK)[1]
            expected = dict.fromkeys(proposed, BLANK) | said
            shown, text = self.shown(file), self.matter.load(file).document.text
            assert sorted((text[h.start : h.end], (h.state, h.note)) for h in shown) == sorted(
                expected.items()
            )
            counts = tally(self.matter.file(file))
            for setting in (50, 98):
                listing = listed(self.matter, file, setting)
                assert (counts.shown(setting), counts.decided(setting)) == (listing.total, listing.decided)
        assert sum(len(self.matter.history(file)) for file in self.proposed) == self.entries
        assert [bool(label) for label in self.matter.step_labels()] == [
            self.at > 0,
            self.at < len(self.snapshots) - 1,
        ]


TestReviewing = Reviewing.TestCase
TestReviewing.settings = settings(max_examples=25, stateful_step_count=30)


class ReviewingInTheCloud(Reviewing):
    place = "OneDrive"


TestReviewingInTheCloud = ReviewingInTheCloud.TestCase
TestReviewingInTheCloud.settings = settings(max_examples=6, stateful_step_count=30)
