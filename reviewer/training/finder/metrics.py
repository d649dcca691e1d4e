"""Scores a clause finder's findings against marked contracts."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from reviewer.cascade.findings import BEYOND_SLIDER, Scan
from reviewer.training.data.marked_contracts import MarkedContract
from reviewer.training.finder.cuad_metric import cuad_scores
from reviewer.training.finder.matching import found_at, matches, summary

REPORTED = (70, 80, 90, 95)


@dataclass
class TypeScores:
    """One clause type over all contracts. A level is a slider setting."""

    right: list[float] = field(default_factory=list)  # For each mark, its best matching score.
    wrong: list[float] = field(default_factory=list)
    mark_levels: list[float] = field(default_factory=list)  # Where each mark first shows.
    shown: list[tuple[int, int, int]] = field(default_factory=list)  # Level, words, and words in a mark.
    presence: list[tuple[int, bool]] = field(default_factory=list)  # By contract: lowest level, and truth.


def tally(examples: list[MarkedContract], scans: list[Scan], clause: str) -> TypeScores:
    total = TypeScores()
    for example, scan in zip(examples, scans, strict=True):
        if clause not in example.judged:
            continue
        text = example.document.text
        found = [finding for finding in scan.findings if finding.clause == clause]
        spans = [(finding.start, finding.end) for finding in found]
        marks = [(mark.start, mark.end) for mark in example.marks if mark.clause == clause]
        scores, levels = np.array([f.score for f in found]), np.array([f.level for f in found])
        hits = matches([text[a:b] for a, b in spans], [text[a:b] for a, b in marks])
        total.right += (hits * scores[:, None]).max(axis=0, initial=0).tolist()
        total.wrong += scores[~hits.any(axis=1)].tolist()
        total.mark_levels += (BEYOND_SLIDER - found_at(text, spans, BEYOND_SLIDER - levels, marks)).tolist()
        total.presence.append((int(levels.min(initial=BEYOND_SLIDER)), bool(marks)))
        for finding, hit in zip(found, hits, strict=True):
            words = len(text[finding.start : finding.end].split())
            inside = sum(len(text[max(a, finding.start) : min(b, finding.end)].split()) for a, b in marks)
            total.shown.append((finding.level, words, min(inside or words * bool(hit.any()), words)))
    return total


def score_scans(examples: list[MarkedContract], scans: list[Scan], clauses: list[str]) -> dict[str, Any]:
    tallies = {clause: tally(examples, scans, clause) for clause in clauses}
    marked = {clause: each for clause, each in tallies.items() if each.right}
    right, wrong, levels, shown, presence = (
        np.array([row for each in tallies.values() for row in getattr(each, name)])
        for name in ("right", "wrong", "mark_levels", "shown", "presence")
    )
    shown = shown.reshape(-1, 3)

    def at(setting: int) -> dict[str, float]:
        words, inside = shown[shown[:, 0] <= setting, 1:].sum(axis=0)
        said, true = presence[:, 0] <= setting, presence[:, 1] > 0
        by_type = [np.mean(np.array(each.mark_levels) <= setting) for each in marked.values()]
        figures = {
            "recall": (levels <= setting).sum() / max(len(levels), 1),
            "macro_recall": sum(by_type) / max(len(by_type), 1),
            "precision": inside / max(words, 1),
            "presence_f1": 2 * (said & true).sum() / max(said.sum() + true.sum(), 1),
            "findings_per_contract": (shown[:, 0] <= setting).sum() / len(examples),
        }
        return {name: round(float(value), 4) for name, value in figures.items()}

    overall = cuad_scores(examples, scans, clauses) | summary(right, wrong)
    return {
        **{name: round(value, 4) for name, value in overall.items()},
        "slider": {str(setting): at(setting) for setting in REPORTED},
        "types": {
            clause: {
                "marks": len(each.right),
                "aupr_strict": round(summary(np.array(each.right), np.array(each.wrong))["aupr_strict"], 4),
                "found": {str(s): sum(level <= s for level in each.mark_levels) for s in REPORTED},
            }
            for clause, each in marked.items()
        },
    }
