"""Teaches a quick model, or an adapter for the shipped one. It takes seconds, and no torch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reviewer.app.models.active_models import ModelInfo
from reviewer.app.models.model_runner import ModelRunner, ReportShare
from reviewer.app.teach import result_summary
from reviewer.app.teach.examples_from_decisions import ContractExamples, MatterExamples
from reviewer.app.teach.result_summary import ResultSummary
from reviewer.cascade.card import ModelCard
from reviewer.cascade.quick import EncodedDocument, Quick
from reviewer.documents.document import Document
from reviewer.errors import UserError
from reviewer.training.data.marked_contracts import contract_fingerprint
from reviewer.training.finder.ranks import MarkRank, rank_marks
from reviewer.training.quick.fit import cross_validate_adapter, fit_quick
from reviewer.training.quick.ridge import QuickExamples

MOST_CONTRACTS = 150  # Those decided last. More add little, and each has to be read.


@dataclass(frozen=True)
class EncodedExamples:
    """Contracts as the encoder read them, and what was said of each type in them."""

    marks: MatterExamples
    readings: list[EncodedDocument]  # Those of the marked contracts come first.
    subjects: list[QuickExamples]
    fingerprints: tuple[str, ...] = ()  # Of every contract that was read.


def subject_for(
    model_runner: ModelRunner, clause: str, contracts: Sequence[ContractExamples], adapts: bool = False
) -> QuickExamples:
    named = None if adapts else model_runner.reading(Document("txt", clause), lambda _: None)
    said = {n: each.said[clause] for n, each in enumerate(contracts) if clause in each.said}
    return QuickExamples(clause, "Your own type.", named, said)


def prepare(
    model_runner: ModelRunner,
    marks: MatterExamples,
    others: Sequence[Document],
    adapts: bool,
    report: ReportShare,
) -> EncodedExamples:
    """Encodes the marked contracts, and `others`, which only show what is usual."""
    clauses = [name for name in marks.clauses if adapts or any(said.accepted for said in marks.of(name))]
    if not clauses:
        raise UserError("There is nothing to learn from yet. Accept or mark at least one example.")
    latest = sorted(
        marks.only(clauses).contracts, key=lambda x: (any(s.decided for s in x.said.values()), x.when)
    )
    marks = MatterExamples(tuple(latest[-MOST_CONTRACTS:]), marks.locked)
    documents = [*(each.document for each in marks.contracts), *others]
    readings: list[EncodedDocument] = []
    for done, document in enumerate(documents):
        report(done / len(documents))
        readings.append(model_runner.reading(document, lambda _: report(len(readings) / len(documents))))
    subjects = [subject_for(model_runner, name, marks.contracts, adapts) for name in marks.clauses]
    return EncodedExamples(
        marks, readings, subjects, tuple(sorted(set(map(contract_fingerprint, documents))))
    )


def teach_quick(
    model_runner: ModelRunner,
    name: str,
    material: EncodedExamples,
    replaces: ModelInfo | None = None,
    keywords: bool = False,
) -> tuple[Quick, ResultSummary]:
    marks, readings, subjects = material.marks, material.readings, material.subjects
    encoder = model_runner.encoder_id
    model, placings = fit_quick(name, encoder, subjects, readings, keywords)
    model = replace(
        model,
        card=replace(model.card, trained_on=material.fingerprints),
        declared_complete=marks.declared_complete,
    )
    if not subjects[0].named:
        return model, result_summary.of_adapter(
            model.card, marks, cross_validate_adapter(subjects, readings, model.space)
        )
    simple = None if keywords else fit_quick(name, encoder, subjects, readings, keywords_only=True)[1]
    earlier = placed_by(model_runner, replaces, material, placings) if replaces else None
    return model, result_summary.of_finder(model.card, marks, placings, simple, earlier)


def placed_by(
    model_runner: ModelRunner, member: ModelInfo, material: EncodedExamples, like: Sequence[MarkRank]
) -> list[MarkRank]:
    """Returns how a model that is in use ranks the same clauses."""
    placings: list[MarkRank] = []
    for n in sorted({each.document for each in like}):
        contract, reading = material.marks.contracts[n], material.readings[n]
        findings = model_runner.run(member, contract.document, None, lambda _: None, map).findings
        for clause in sorted({each.clause for each in like if each.document == n}):
            scores = np.zeros(len(reading), np.float32)
            for finding in findings:
                if finding.clause == clause:
                    scores[reading.under(finding.start, finding.end)] = finding.score
            marked = [reading.under(*span) for span in contract.said[clause].accepted]
            placings += rank_marks(clause, n, scores, reading.spans, marked)
    return placings


def compare(
    model_runner: ModelRunner,
    card: ModelCard,
    marks: MatterExamples,
    placings: list[MarkRank],
    replaces: ModelInfo | None,
    report: ReportShare,
) -> ResultSummary:
    """Compares a new clause finder with a keyword model and the one it replaces, on the same clauses."""
    readings = [model_runner.reading(each.document, report) for each in marks.contracts]
    subjects = [subject_for(model_runner, kind.name, marks.contracts) for kind in card.types]
    tested = {(each.clause, each.document) for each in placings}
    everywhere = fit_quick("", "", subjects, readings, keywords_only=True)[1]
    simple = [each for each in everywhere if (each.clause, each.document) in tested]
    earlier = (
        placed_by(model_runner, replaces, EncodedExamples(marks, readings, subjects), placings)
        if replaces
        else None
    )
    return result_summary.of_finder(card, marks, placings, simple, earlier)
