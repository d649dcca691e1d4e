"""One contract's mark-up: which proposals go out, in what kind of file, and when to stop and ask."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import product
from pathlib import PurePath

from reviewer.answers.positions.drafting import draft_proposal
from reviewer.answers.positions.wording import fill_wording
from reviewer.answers.proposal import Proposal
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.kinds import kind_of
from reviewer.documents.structure.citations import place_of
from reviewer.export.copies import removals
from reviewer.export.copies.annotated_copy import (
    MARKED,
    WORD_KINDS,
    Copy,
    OriginalFile,
    is_privileged,
    read_original,
    stem_for,
)
from reviewer.export.scope import ExportScope, PackedContract
from reviewer.export.wording import SOFTWARE
from reviewer.matter.contract_view import answer_sheet_of
from reviewer.matter.drafts.text_edits import squeezed
from reviewer.matter.proposed_wording import ProposalRecord, cite_proposal, proposal_records, saved_proposals
from reviewer.matter.storage.document_store import ReviewedDocument
from reviewer.matter.verdicts import verdicts_of
from reviewer.matter.wording import excerpt

MARKUP, ISSUES_LIST, UNCHECKED = "mark-up", "issues list", ", NOT CHECKED by a lawyer"

_BLANK = re.compile(r"\[[A-Za-z][A-Za-z -]{0,40}\]")
_UNSEEN = (removals.HIDDEN_TEXT, removals.REDACTED, removals.HIDDEN_DRAWINGS)


class NeedsConsent(Unreadable):
    """The draft holds what the lawyer may not mean to send, and nothing may be taken out untracked."""


@dataclass(frozen=True)
class MarkupOptions:
    author: str
    draft_failures: bool = False  # Whether to add the playbook's wording for positions that fail.
    send_as_is: bool = False  # Even with hidden text, our own comments or a signature that will break.


@dataclass(frozen=True)
class Markup:
    stem: str
    copy: Copy | None  # None if there is nothing to propose.
    notes: tuple[str, ...] = ()  # For the lawyer alone.


def is_markup_name(name: str) -> bool:
    return f" ({MARKUP}" in name or f" ({ISSUES_LIST}" in name


def markup_of(
    packed: PackedContract,
    scope: ExportScope,
    password: str | None,
    options: MarkupOptions,
    earlier: Sequence[ProposalRecord] = (),
) -> Markup:
    """Returns a contract's mark-up or issues list. Raises Unreadable, or NeedsConsent.

    `earlier` is what was proposed in its earlier drafts.
    """
    file = packed.row.file
    if packed.stored is None:
        raise Unreadable(file.caveat or "It has not been read.")
    reviewed = packed.stored.open(scope.setting).with_fresh_proposals()
    document, saved = reviewed.document, saved_proposals(reviewed)
    proposals = [each.proposal for each in saved if not each.stale]
    notes = [
        f"The wording for {each.subject} was left out, since the words that it changes are no longer there."
        for each in saved
        if each.stale
    ]
    checked = len(proposals)
    if options.draft_failures:
        notes += _draft_failures(
            packed, reviewed, scope, proposals, {x.position for x in saved if not x.stale}
        )
    if not proposals:
        return Markup("", None, (*notes, "There is no wording to propose, so no mark-up was written."))
    if is_privileged(file.name, document):
        raise Unreadable("It is marked as privileged and internal. Mark up the other side’s own draft.")
    for each in proposals:
        if blanks := _blanks(each, document):
            advice = f"Fill in {', '.join(blanks)} before sending ({_cited(each, document)})."
            if _lacks_a_side(blanks):
                raise Unreadable(advice)
            notes.append(advice)
    original = read_original(file, password)
    ours = {options.author, SOFTWARE, *(each.who for each in reviewed.conclusions.values())}
    ours |= {each.who for each in reviewed.decisions.values()}
    sendable = _comments_for_them(packed, reviewed, scope, earlier)
    internal = [
        each.text
        for each in document.asides
        if each.kind == "comment" and each.author.casefold() in {name.casefold() for name in ours if name}
        if squeezed(each.text) not in sendable
    ]
    kind, copy = _write(original, document, proposals, options, internal, scope.made)
    stem = stem_for(file.name, internal=False).removesuffix(MARKED)
    return Markup(f"{stem} ({kind}{UNCHECKED * (len(proposals) > checked)})", copy, (*notes, *copy.notes))


def _blanks(proposal: Proposal, document: Document) -> list[str]:
    """Returns the placeholders that are left in a proposal, other than the draft's own."""
    found = set(_BLANK.findall(proposal.wording + proposal.comment))
    return sorted(each for each in found if each not in document.text)


def _lacks_a_side(blanks: Sequence[str]) -> bool:
    return any(each.lower() in ("[us]", "[them]") for each in blanks)


def _comments_for_them(
    packed: PackedContract, reviewed: ReviewedDocument, scope: ExportScope, earlier: Sequence[ProposalRecord]
) -> set[str]:
    """Returns the comments that were written for the other side, and so may come back in their reply."""
    from reviewer.export.markup.word_markup import comment_on

    comments = []
    for record in (*earlier, *proposal_records(reviewed.conclusions).values()):
        sent, shift = record.proposal, record.context_start
        in_context = replace(sent, start=sent.start - shift, end=sent.end - shift)
        comments += [comment_on(record.context, in_context, *way) for way in product((False, True), repeat=2)]
    sheet = answer_sheet_of(reviewed, scope.setup, playbook := packed.row.playbook)
    comments += [
        fill_wording(x.comment, reviewed.document, sheet.parties, sheet.us) for x in playbook.positions
    ]
    return set(map(squeezed, comments))


def _draft_failures(
    packed: PackedContract,
    reviewed: ReviewedDocument,
    scope: ExportScope,
    proposals: list[Proposal],
    met: Collection[str],
) -> list[str]:
    """Adds the preferred wording for each failed position not yet `met`. Returns notes on the rest."""
    document, playbook = reviewed.document, packed.row.playbook
    if not playbook.positions:
        return [f"Its playbook, {playbook.name}, has no positions to check it against."]
    sheet, notes = answer_sheet_of(reviewed, scope.setup, playbook), []
    for verdict in verdicts_of(reviewed, packed.row.file, scope.setup):
        if verdict.outcome == "pass" or verdict.position.id in met:
            continue
        if verdict.outcome != "fail":
            notes.append(f"Nothing was drafted, so check it yourself. {verdict.reason}")
        elif not (new := draft_proposal(verdict, document, sheet.parties, sheet.us)):
            notes.append(f"The playbook has no wording for this. {verdict.reason}")
        elif blanks := _blanks(new, document):
            how = " Say which party we act for (--acting-for)." * (_lacks_a_side(blanks) and not sheet.us)
            notes.append(
                f"Nothing was drafted, since {', '.join(blanks)} is not known.{how} {verdict.reason}"
            )
        elif new in proposals:
            continue
        elif any(new.conflicts_with(old, document.text) for old in proposals):
            notes.append(f"Nothing was drafted, since its words are already being changed. {verdict.reason}")
        else:
            proposals.append(new)
    return notes


def _write(
    original: OriginalFile,
    document: Document,
    proposals: Sequence[Proposal],
    options: MarkupOptions,
    internal_comments: Sequence[str],
    when: datetime,
) -> tuple[str, Copy]:
    """Returns the kind of file and the file, which has the original's password if that has one."""
    from reviewer.documents.convert import convert_to_docx
    from reviewer.documents.word.password import decrypt, encrypt
    from reviewer.export.markup.issues_list import issues_list
    from reviewer.export.markup.word_markup import mark_up_word

    kind, suffix, notes = kind_of(original.data), ".docx", []
    if document.kind != "docx" or kind is None:
        noun, data = (
            ISSUES_LIST,
            issues_list(PurePath(original.name).name, document, proposals, options.author, when),
        )
        notes.append("Changes can be tracked only in a Word file, so this is an issues list.")
    else:
        if kind == ".docx":
            data = decrypt(original.data, original.password) if document.protected else original.data
            suffix = named if (named := PurePath(original.name).suffix.lower()) in WORD_KINDS else suffix
        else:
            data = convert_to_docx(original.data, kind)
            notes.append(f"The original is a {kind} file. It was converted, so its layout may differ.")
        if concerns := _concerns(data, document, internal_comments):
            if not options.send_as_is:
                raise NeedsConsent(
                    f"{concerns} A mark-up changes nothing untracked, so it would go out like that."
                )
            notes.append(concerns)
        marked = mark_up_word(data, document.text, proposals, options.author, when)
        noun, data = MARKUP, marked.data
        notes += [
            f"One proposal ({_cited(each, document)}) is a comment, not a tracked change. {reason}"
            for each, reason in marked.unplaced
        ]
        notes += [
            f"A cross-reference points to {place_of(document, at) or 'a paragraph'}, which is deleted."
            for at in marked.dangling
        ]
    return noun, Copy(
        suffix, encrypt(data, str(original.password)) if document.protected else data, tuple(notes)
    )


def _concerns(data: bytes, document: Document, internal_comments: Sequence[str]) -> str:
    """Returns what a Word file holds that the lawyer must agree to send, or ""."""
    from reviewer.export.copies.word_strip import strip_word

    found = removals.Removals()
    try:
        stripped = strip_word(data)
    except Unreadable:
        found.add("a merged file, which cannot be checked for hidden text")
    else:
        found.examples |= {kind: x for kind, x in stripped.removals.examples.items() if kind in _UNSEEN}
        if stripped.broke_signature:
            found.add("a digital signature, which any change makes invalid")
    for comment in internal_comments:
        found.add("comments of ours", comment)
    for aside in document.asides:
        if aside.kind == "hidden":
            found.add(removals.HIDDEN_TEXT, aside.text)
    return f"The draft holds {found.describe()}." if found else ""


def _cited(proposal: Proposal, document: Document) -> str:
    words = proposal.wording.strip() or document.text[proposal.start : proposal.end]
    return ": ".join(filter(None, (cite_proposal(proposal, document), f"“{excerpt(words, 60)}”")))
