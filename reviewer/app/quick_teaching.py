"""Teaches a quick model, or an adapter for the shipped one. It takes seconds, and no torch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reviewer.app import outcomes
from reviewer.app.lineup import Member
from reviewer.app.marked import Marked, Marks
from reviewer.app.outcomes import Outcome
from reviewer.app.scanners import Scanners
from reviewer.cascade.card import Card
from reviewer.cascade.quick import Quick, Reading
from reviewer.documents.document import Document
from reviewer.errors import UserError
from reviewer.training.examples import contract_fingerprint
from reviewer.training.placings import Placing, placing
from reviewer.training.quick_fit import Subject, fit_quick, try_adapter

MOST_CONTRACTS = 150  # Those decided last. More add little, and each has to be read.

Report = Callable[[float], None]


@dataclass(frozen=True)
class Material:
    """Contracts as the encoder read them, and what was said of each type in them."""

    marks: Marks
    readings: list[Reading]  # Those of the marked contracts come first.
    subjects: list[Subject]
    fingerprints: tuple[str, ...] = ()  # Of every contract that was read.


def subject_for(
    scanners: Scanners, clause: str, contracts: Sequence[Marked], adapts: bool = False
) -> Subject:
    named = None if adapts else scanners.reading(Document("txt", clause), lambda _: None)
    said = {n: each.said[clause] for n, each in enumerate(contracts) if clause in each.said}
    return Subject(clause, "Your own type.", named, said)


def prepare(
    scanners: Scanners, marks: Marks, others: Sequence[Document], adapts: bool, report: Report
) -> Material:
    """`others` are further contracts, which only show what is usual."""
    clauses = [name for name in marks.clauses if adapts or any(said.accepted for said in marks.of(name))]
    if not clauses:
        raise UserError("There is nothing to learn from yet. Accept or mark at least one example.")
    latest = sorted(
        marks.only(clauses).contracts, key=lambda x: (any(s.decided for s in x.said.values()), x.when)
    )
    marks = Marks(tuple(latest[-MOST_CONTRACTS:]), marks.locked)
    documents = [*(each.document for each in marks.contracts), *others]
    readings: list[Reading] = []
    for done, document in enumerate(documents):
        report(done / len(documents))
        readings.append(scanners.reading(document, lambda _: report(len(readings) / len(documents))))
    subjects = [subject_for(scanners, name, marks.contracts, adapts) for name in marks.clauses]
    return Material(marks, readings, subjects, tuple(sorted(set(map(contract_fingerprint, documents)))))


def teach_quick(
    scanners: Scanners, name: str, material: Material, replaces: Member | None = None, keywords: bool = False
) -> tuple[Quick, Outcome]:
    marks, readings, subjects = material.marks, material.readings, material.subjects
    encoder = scanners.encoder_id
    model, placings = fit_quick(name, encoder, subjects, readings, keywords)
    model = replace(model, trained_on=material.fingerprints, declared_complete=marks.declared_complete)
    if not subjects[0].named:
        return model, outcomes.of_adapter(model.card, marks, try_adapter(subjects, readings, model.space))
    simple = None if keywords else fit_quick(name, encoder, subjects, readings, keywords_only=True)[1]
    earlier = placed_by(scanners, replaces, material, placings) if replaces else None
    return model, outcomes.of_finder(model.card, marks, placings, simple, earlier)


def placed_by(
    scanners: Scanners, member: Member, material: Material, like: Sequence[Placing]
) -> list[Placing]:
    """How a model that is in use places the same clauses."""
    placings: list[Placing] = []
    for n in sorted({each.document for each in like}):
        contract, reading = material.marks.contracts[n], material.readings[n]
        findings = scanners.run(member, contract.document, None, lambda _: None, map).findings
        for clause in sorted({each.clause for each in like if each.document == n}):
            scores = np.zeros(len(reading), np.float32)
            for finding in findings:
                if finding.clause == clause:
                    scores[reading.under(finding.start, finding.end)] = finding.score
            marked = [reading.under(*span) for span in contract.said[clause].accepted]
            placings += placing(clause, n, scores, reading.spans, marked)
    return placings


def compare(
    scanners: Scanners,
    card: Card,
    marks: Marks,
    placings: list[Placing],
    replaces: Member | None,
    report: Report,
) -> Outcome:
    """Sets a thoroughly taught model beside a keyword model and the one it replaces, on the same clauses."""
    readings = [scanners.reading(each.document, report) for each in marks.contracts]
    subjects = [subject_for(scanners, kind.name, marks.contracts) for kind in card.types]
    tested = {(each.clause, each.document) for each in placings}
    everywhere = fit_quick("", "", subjects, readings, keywords_only=True)[1]
    simple = [each for each in everywhere if (each.clause, each.document) in tested]
    earlier = (
        placed_by(scanners, replaces, Material(marks, readings, subjects), placings) if replaces else None
    )
    return outcomes.of_finder(card, marks, placings, simple, earlier)
