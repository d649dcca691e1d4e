"""Gives each document of the corpus its kinds of contract, by rules on its title."""

import re

from benchmarks.corpus.documents import CorpusDocument

_TITLES = {  # The earliest match in a title wins. "" is a kind that has no tag.
    "NDA": r"non.?disclosure|confidentiality (agreement|undertaking)|confidential disclosure|\bnda\b",
    "DPA": r"data (processing|protection) (agreement|addendum)|\bdpa\b|business associate",
    "Order Form": r"order form|statement of work|^purchase order|work order",
    "Merger": r"plan of (merger|reorganization)|merger agreement|business combination agreement",
    "Loan": r"\b(credit|loan|financing|facility|(loan|credit) and (security|guaranty)) "
    r"(facility )?(agreement|contract)"
    r"|promissory note|(construction|term|revolving) (loan|note|credit)|credit facility|line of credit",
    "Lease": r"\b(sub)?lease\b|tenancy agreement",
    "Consulting": r"consult(ing|ancy|ant)( services)? (agreement|contract)|independent contractor"
    r"|advisory? (services )?agreement",
    "Employment": r"employment|offer letter|severance|(separation|retirement) (agreement|and)"
    r"|retention agreement"
    r"|change (in|of) control agreement|restrictive covenant|invention assignment",
    "SaaS": r"cloud (service|terms)|software.as.a.service|\bsaas\b|\bcsa\b"
    r"|(master|software|services) subscription",
    "Purchase": r"(stock|share|asset|securities|note|interest|unit|bond|warrant)s? (re)?(purchase|sale)"
    r"|purchase and sale|sale and purchase|^(\w+ )?purchase agreement|subscription agreement",
    "": r"\b(plan|policy|guaranty|guarantee|warrant|indenture|program|mortgage)\b|deed of trust"
    r"|(security|pledge|construction|support|rights|award|option|indemnification|voting|intercreditor) "
    r"(agreement|contract)",
}
_AMENDS = re.compile(
    r"\bamendment\b(?! and restatement)|\bamending\b|\baddendum (to|no)|modification (agreement|of|to)", re.I
)
_PAPER = re.compile(
    r"\b(agreement|contract|amendment|addendum|(sub)?lease|plan|note|guaranty|policy|warrant"
    r"|indenture|order|mortgage)\b",
    re.IGNORECASE,
)
_MACHINE_WRITTEN = {
    "LeaseAgreement": "Lease",
    "ConsultingAgreement": "Consulting",
    "DataProcessingAgreement": "DPA",
}


def kinds_of(document: CorpusDocument) -> tuple[str, ...] | None:
    """Returns the document's tags, or None if its titles are missing, disagree or name no known kind."""
    if document.source in ("mergers", "contract-nli"):
        return ("Merger" if document.source == "mergers" else "NDA",)
    if document.source == "machine-written":
        return (_MACHINE_WRITTEN[document.kind],) if document.kind in _MACHINE_WRITTEN else None
    if document.source == "standard-forms":
        title = re.sub(r"[-_]", " ", document.title.removesuffix("/template.docx").split("/")[-1])
        kind = _named(title) if document.kind in ("agreement", "template") else None
        return ("Amendment",) if "amendment" in title else (kind,) if kind else None
    title = _own_title(document.text)
    kind, filed = _named(title), _named(document.title)
    if not title or (kind is not None and filed not in (None, kind)):
        return None
    if _AMENDS.search(title) or re.search(r"\bthis\s+(\w+\s+)?amendment\b", document.text[:1200], re.I):
        return ("Amendment", kind) if kind else ("Amendment",)
    return None if kind is None else (kind,) * bool(kind)


def _named(title: str) -> str | None:
    found = [(x.start(), kind) for kind, rule in _TITLES.items() if (x := re.search(rule, title, re.I))]
    kind = min(found, key=lambda each: each[0])[1] if found else None
    is_plan = re.search(r"\b(plan|policy|warrant)\b", title, re.I) and "agreement" not in title.lower()
    return "" if kind in ("Purchase", "Employment") and is_plan else kind


def _own_title(text: str) -> str:
    """Returns the first lines in capitals or title case that name a paper."""
    opening = re.sub(r"\s*\n\s*", "\n", re.sub(r"[^\S\n]+", " ", text[:12_000])).strip()
    lines = opening[:1200].split("\n")
    for place, line in enumerate(lines):
        if _is_title(line) and _PAPER.search(line):
            return " ".join(filter(_is_title, lines[max(0, place - 2) : place + 3]))
    return ""


def _is_title(line: str) -> bool:
    prose = any(word.islower() and len(word) > 4 for word in line.split())
    return len(line) < 130 and not prose and not re.search(r"\.(htm|txt)|^(dear|whereas)", line, re.I)
