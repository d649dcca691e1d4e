"""Which clause types a contract cannot hold, because none of the words that they need is in it.

The clause finder's silence never shows that a clause is missing. With this, it does.
"""

import re

# Each list errs on the long side: a word too many only turns "fails" into "not found".
_TELLTALES = {
    "Indemnity": ("indemn", "harmless", "defend", "defenc", "defens", "make whole", "make good"),
    "Cap On Liability": ("liab", "damages", "recover"),
    "Governing Law": (
        "governed",
        "governing",
        "govern ",
        "governs",
        "construed",
        "laws of",
        "law of",
        " law app",
    ),
    "Confidentiality": ("confiden", "secre", "disclos", "proprietary"),
    "Insurance": ("insur", "coverage"),
    "Audit Rights": ("audit", "inspect", "examin", "records", "verif"),
    "Force Majeure": ("majeure", "act of god", "acts of god", "control", "disaster"),
    "Service Level": ("service level", "service-level", "uptime", "up-time", "availab", "downtime", " sla"),
    "Data Protection": (
        "personal data",
        "personal information",
        "privacy",
        "data protection",
        "gdpr",
        "secur",
    ),
    "Termination For Cause": ("terminat", "cancel", " end this", " end the", "rescind"),
    "Termination For Convenience": ("terminat", "cancel", " end this", " end the"),
    "Compelled Disclosure": ("compel", "court", "subpoena", "by law", "legally", "regulat", "legal process"),
    "Confidentiality Exceptions": (
        "public",
        "generally known",
        "generally available",
        "already",
        "independent",
    ),
    "Subprocessors": (
        "sub-proc",
        "subproc",
        "sub proc",
        "subcontr",
        "sub-contr",
        "other processor",
        "third part",
    ),
    "Data Breach Notice": ("breach", "incident", "unauthori", "compromis"),
    "Data Subject Requests": ("data subject", "individual", "consumer", "request"),
    "Data Return Or Deletion": ("delet", "destr", "eras", "return", "purg", "export"),
    "Data Processing Audits": ("audit", "inspect", "assess", "demonstrat"),
    "Security Measures": ("secur", "safeguard", "measures"),
    "Processing Instructions": ("instruct", "direct"),
}
# An amendment, or a cover page for terms that are set out elsewhere, lacks most clauses harmlessly.
_TERMS_ELSEWHERE = re.compile(
    r"\A.{0,200}?\b(?:amendment|cover page|order form|statement of work)\b"
    r"|\b(?:incorporat|subject to|governed by|consists of|enter into)[^;]{0,250}?"
    r"(?:by reference|https?:|www\.|\.com/)"
)


def unmentioned_types(text: str) -> tuple[str, ...]:
    """Returns the clause types none of whose telltale words is in a text that stands alone."""
    lower = " ".join(text.lower().replace("\xad", "").split())
    if _TERMS_ELSEWHERE.search(lower):
        return ()
    return tuple(name for name, words in _TELLTALES.items() if not any(word in lower for word in words))
