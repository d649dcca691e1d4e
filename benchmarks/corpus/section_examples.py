"""Writes the table that the shipped section classifier is trained on.

python -m benchmarks.corpus.section_examples OUT.jsonl [--without-tests]
"""

import json
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.corpus.marked_clauses import TEST_FILERS
from benchmarks.corpus.section_labels import (
    RULES,
    SectionLabels,
    headed_sections,
    label_sections,
    nda_evidence,
    written_clauses,
)
from reviewer.cascade.catalogue import catalogue
from reviewer.training.sections.examples import TRAINING_ONLY, UNSURE

TYPES = frozenset(RULES)
MOST_OF_A_TYPE, MOST_OF_A_FILER, MOST_MADE, OF_NO_TYPE = 300, 4, 50, 12_000
_SCARCE = 100  # A type with fewer real sections is padded with joined pairs of its written clauses.
_RECAST = 0.07  # The share of general clauses that are also given in the words of each scarce pack.
_ROLES = (
    "Borrower|Executive|Employee|Contractor|Licensee|Distributor|Customer|Buyer",
    "Lender|Bank|Company|Owner|Licensor|Seller|Agent",
    "Project|Property|Site|Collateral|Work|Products?|Software|Loans?",
    "Agreement",
)
_ROLE = re.compile(rf"\b(?:{'|'.join(f'({words})' for words in _ROLES)})\b")
_PACK_WORDS = {
    "lease": ("Tenant", "Landlord", "Premises", "Lease"),
    "saas": ("Customer", "Provider", "Cloud Service", "Agreement"),
    "dpa": ("Processor", "Controller", "Customer Personal Data", "DPA"),
}


def _pack(name: str) -> tuple[str, ...]:
    return tuple(each for each, entry in catalogue().items() if entry.packs[0] == name and each in RULES)


# A section of the first type is often of the others too, and the reverse, so neither is a negative.
_OVERLAPS = {
    "Dispute Resolution": ("Jurisdiction", "Jury Waiver"),
    "Governing Law": ("Jurisdiction",),
    "Termination For Cause": ("Events Of Default",),
    "Cap On Liability": ("Consequential Loss",),
    "Price Restrictions": ("Price Changes",),
    "Post-Termination Services": ("Effect Of Termination",),
    "Anti-Assignment": ("Subletting", "Successors And Assigns"),
    "Ip Ownership Assignment": ("Ownership Of IP",),
    "Payment": ("Rent", "Late Payment"),
    "Audit Rights": ("Books And Records", "Data Processing Audits"),
    "Confidentiality": _pack("nda"),
    "Data Protection": (*_pack("dpa"), "Use Of Customer Data"),
    "Service Level": ("Support Services",),
    "Rent": ("Rent Review",),
}


def choose_examples(sections: Iterable[SectionLabels], seed: int = 0) -> list[SectionLabels]:
    """Returns distinct sections, balanced between types and between filers, and the made examples."""
    chance = random.Random(seed)
    rows = list({re.sub(r"\W+", "", row.text[:300].lower()): row for row in sections}.values())
    chance.shuffle(rows)
    rows.sort(key=lambda row: row.filer != "ledgar")  # It is the only source with other drafters' habits.
    taken: Counter[object] = Counter()
    chosen = []
    for row in rows:
        names = row.types & TYPES or row.types or {""}
        most = (
            (MOST_OF_A_TYPE if row.real else MOST_MADE)
            if row.types
            else OF_NO_TYPE // (1 if row.real else 12)
        )
        one_filer = row.real and row.filer != "ledgar"
        if any(
            taken[name, row.real] < most
            and not (one_filer and taken[name, row.filer] >= _most_of_a_filer(name))
            for name in names
        ):
            taken.update((name, key) for name in names for key in (row.real, row.filer))
            chosen.append(row)
    written = list(written_clauses())
    scarce = [row for row in written if any(taken[name, True] < _SCARCE for name in row.types)]
    recast = [row for pack in _PACK_WORDS for row in _recast(chosen, pack, chance)]
    return [*chosen, *written, *_joined(scarce, chance), *recast]


def write_examples(rows: Iterable[SectionLabels], path: Path) -> None:
    with path.open("w", encoding="utf-8") as out:
        for row in rows:
            unsure = {x for name in row.types for x in _OVERLAPS.get(name, ())} | row.unsure
            unsure |= {name for name, others in _OVERLAPS.items() if row.types.intersection(others)}
            labels = [*sorted(row.types & TYPES), *sorted(x + UNSURE for x in unsure & TYPES - row.types)]
            filer = row.filer + TRAINING_ONLY * (not row.real)
            out.write(json.dumps({"text": row.text, "labels": labels, "document": filer}) + "\n")


def _most_of_a_filer(name: str) -> int:
    return MOST_OF_A_FILER if name else 8 * MOST_OF_A_FILER


def _joined(written: list[SectionLabels], chance: random.Random) -> Iterator[SectionLabels]:
    """Yields each clause followed by another of its type, since real ones run longer than written ones."""
    by_type = defaultdict(list)
    for row in written:
        by_type[row.types].append(row.text)
    for row in written:
        yield replace(row, text=f"{row.text} {chance.choice(by_type[row.types])}")


def _recast(rows: list[SectionLabels], pack: str, chance: random.Random) -> Iterator[SectionLabels]:
    """Yields other clauses in a pack's words, so that "Tenant" alone, say, is no sign of any type."""
    for row in rows:
        packs = [catalogue()[name].packs for name in row.types]
        share = 0.4 if pack == "lease" and any(pack in each for each in packs) else _RECAST
        if row.real and all({"general", pack} & {*each} for each in packs) and chance.random() < share:
            text = _ROLE.sub(lambda word: _PACK_WORDS[pack][word.lastindex - 1], row.text)
            if text != row.text:
                yield replace(row, text=text, real=False)


def main() -> None:
    sections = [*label_sections(headed_sections()), *nda_evidence()]
    if "--without-tests" in sys.argv:
        sections = [row for row in sections if row.filer not in {"ledgar", *TEST_FILERS}]
    write_examples(choose_examples(sections), Path(sys.argv[1]))


if __name__ == "__main__":
    main()
