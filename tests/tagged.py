"""Long invented agreements whose tags are earned by one sentence each, far from the start."""

import random

from reviewer.training.data.rows import LabelledText

EARNS = {
    "Safekeeping": (
        "The source code shall be deposited with an escrow agent, who releases it upon insolvency.",
        "An escrow agent holds the source code, and the deposit is refreshed at each new release.",
    ),
    "Inspection": (
        "The Customer may audit the books and records on giving ten days' written notice.",
        "An independent accountant may audit the books and records once in every calendar year.",
    ),
    "Staff": (
        "Neither party shall solicit the employees of the other for twelve months after the end.",
        "For one year the Customer will not solicit the employees or contractors of the Supplier.",
    ),
}
_WHO = ("The Supplier", "The Customer", "Each party", "The project manager", "The steering committee")
_DOES = ("review", "deliver", "approve", "store", "sign", "prepare", "replace", "return", "label", "test")
_WHAT = ("the goods", "the plan", "each report", "the samples", "the drawings", "the minutes", "all orders")
_WHEN = ("without delay", "every quarter", "at its own cost", "before acceptance", "as the schedule says")


def agreement(tags, seed, sentences=60):
    pick = random.Random(seed)
    text = [
        "{} shall {} {} {} and in good faith.".format(*map(pick.choice, (_WHO, _DOES, _WHAT, _WHEN)))
        for _ in range(sentences)
    ]
    for tag in tags:
        text.insert(pick.randrange(sentences * 3 // 4, sentences), pick.choice(EARNS[tag]))
    return " ".join(text)


def tagged_rows(count=32, seed=0, sentences=60):
    """Every combination of the tags in turn, including none."""
    sets = [tuple(tag for bit, tag in enumerate(EARNS) if n >> bit & 1) for n in range(count)]
    return [
        LabelledText(agreement(tags, f"{seed} {n}", sentences), tags, place=str(n))
        for n, tags in enumerate(sets)
    ]


def write_folders(folder, rows):
    """A document with several tags is saved under each, by another name."""
    for row in rows:
        for tag in row.labels or ("none",):
            (folder / tag).mkdir(parents=True, exist_ok=True)
            (folder / tag / f"{tag} {row.place}.txt").write_text(row.text, encoding="utf-8")
    return folder
