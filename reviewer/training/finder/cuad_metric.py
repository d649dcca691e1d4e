"""CUAD's published metric (Hendrycks et al. 2021), quirks included, so that figures compare with papers'."""

import numpy as np

from reviewer.cascade.findings import Scan
from reviewer.training.data.marked_contracts import MarkedContract
from reviewer.training.finder.matching import matches

_THRESHOLDS = np.array([*np.arange(0.99, 0, -0.01), 0.001, 0])


def cuad_scores(examples: list[MarkedContract], scans: list[Scan], clauses: list[str]) -> dict[str, float]:
    """Returns the area under the precision-recall curve, and the precision at 80% and 90% recall."""
    right: list[float] = []  # For each mark, its best matching score.
    wrong: list[float] = []
    for example, scan in zip(examples, scans, strict=True):
        text = example.document.text
        for clause in example.judged.intersection(clauses):
            marked = [text[mark.start : mark.end] for mark in example.marks if mark.clause == clause]
            found: dict[str, float] = {}  # The same words count once, however often they are found.
            for finding in (finding for finding in scan.findings if finding.clause == clause):
                quote = text[finding.start : finding.end]
                found[quote] = max(finding.score, found.get(quote, 0))
            hits, scores = matches(list(found), marked, separator=" "), np.array(list(found.values()))
            if clause.lower() == "parties":  # Any passage that holds a party's name is right.
                hits |= np.array([name in quote for quote in found for name in marked], bool).reshape(
                    hits.shape
                )
            right += (hits * scores[:, None]).max(axis=0, initial=0).tolist()
            wrong += scores[~hits.any(axis=1)].tolist()
    true, false = ((np.array(side) > _THRESHOLDS[:, None]).sum(axis=1) for side in (right, wrong))
    recall = true / max(len(right), 1)
    precision = np.maximum.accumulate((true / (true + false).clip(1))[::-1])[::-1]
    # CUAD starts the curve at precision 1, and does not read a precision off at threshold 0.
    scores_at = {
        f"p{level}": float(precision[:-1][recall[:-1] >= level / 100].max(initial=0)) for level in (80, 90)
    }
    return {"aupr": float(np.trapezoid([1, *precision], [0, *recall])), **scores_at}
