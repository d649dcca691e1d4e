"""What a new draft changed: its words, the clauses that had been decided, and the verdicts."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from reviewer.answers.positions.verdict import Verdict
from reviewer.app.views.open_contract import OpenContract
from reviewer.documents.structure.citations import place_of
from reviewer.matter.conclusions import OUR_PARTY
from reviewer.matter.contract_view import answer_sheet_of
from reviewer.matter.drafts.alignment import Alignment, Fate
from reviewer.matter.drafts.draft_changes import DraftChange, compare_drafts
from reviewer.matter.drafts.text_diff import Run, redline
from reviewer.matter.highlights import ALWAYS, Highlight, likeliest_first
from reviewer.matter.listed_clauses import group_every_type
from reviewer.matter.proposed_wording import saved_proposals
from reviewer.matter.storage.document_store import ReviewedDocument
from reviewer.matter.storage.profile import lawyer_name
from reviewer.matter.verdicts import verdicts_under

_ALTERED = ("changed", "gone")


@dataclass(frozen=True)
class AlteredClause:
    """A clause that had been decided, and that the new draft has changed or lost."""

    start: int
    end: int
    place: str
    redline: tuple[Run, ...]
    was: Highlight  # What had been decided on these words.


@dataclass(frozen=True)
class Redraft:
    """What changed between two drafts."""

    earlier: ReviewedDocument = field(repr=False)
    text: str = field(repr=False)  # The new draft's, which the offsets index.
    changes: tuple[DraftChange, ...]  # Every change in the text, decided or not.
    unchanged: int  # Decided clauses that were carried over as they were.
    changed: tuple[AlteredClause, ...]
    gone: tuple[AlteredClause, ...]

    def earlier_verdicts(self, contract: OpenContract, caveat: str) -> tuple[Verdict, ...]:
        """Returns the verdicts on the earlier draft, under the new one's playbook and for the same side."""
        earlier, playbook = self.earlier, contract.playbook
        if not playbook.positions or earlier.scan is None:
            return ()
        if (side := contract.reviewed.conclusions.get(OUR_PARTY)) and OUR_PARTY not in earlier.conclusions:
            earlier = replace(earlier, conclusions=earlier.conclusions | {OUR_PARTY: side})
        return verdicts_under(
            playbook, self.earlier, answer_sheet_of(earlier, contract.setup, playbook), caveat
        )


def compare(old: ReviewedDocument, new: ReviewedDocument) -> Redraft:
    """Compares two drafts. It is too slow for the window's thread or the matter's."""
    changes = compare_drafts(old.document, new.document, saved_proposals(old), lawyer_name())
    fates = _fates(old, new) if old.decisions else []

    def altered(was: Highlight, fate: Fate) -> AlteredClause:
        about = fate.cause or fate
        runs = redline(old.document.text[slice(*about.old)], new.document.text[slice(*about.new)])
        if fate.cause:
            runs = Run("plain", f"Its words are the same, but not {fate.cause.name}: "), *runs
        where = (old.document, fate.old[0]) if fate.kind == "gone" else (new.document, fate.new[0])
        return AlteredClause(*fate.new, place_of(*where), runs, was)

    changed, gone = (tuple(altered(was, x) for was, x in fates if x.kind == kind) for kind in _ALTERED)
    earlier = old.with_fresh_proposals()
    earlier.highlight("")  # Builds its highlights here, and not on the window's thread.
    return Redraft(earlier, new.document.text, changes, len(fates) - len(changed) - len(gone), changed, gone)


def _fates(old: ReviewedDocument, new: ReviewedDocument) -> list[tuple[Highlight, Fate]]:
    alignment = Alignment(old.document, new.document)

    def telling(members: Iterable[Highlight]) -> list[tuple[Highlight, Fate]]:
        """Returns the decision that speaks for a clause, and any other changed one that has a note."""
        first, *others = sorted(
            ((each, alignment.follow(each.start, each.end, each.origin == "heading")) for each in members),
            key=lambda pair: (pair[1].kind not in _ALTERED, not pair[0].deliberate, likeliest_first(pair[0])),
        )
        return [first, *((each, fate) for each, fate in others if each.note and fate.kind in _ALTERED)]

    decided = [each for each in old.highlights if each.key in old.decisions]
    groups = [clause.members for clause in group_every_type(old.document, decided, ALWAYS)]
    grouped = {each.key for members in groups for each in members}
    groups += [(each,) for each in decided if each.key not in grouped]  # Key facts make no clause.
    return [pair for members in sorted(groups, key=lambda x: x[0].start) for pair in telling(members)]
