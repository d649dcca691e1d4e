"""Rewrites a sentence so that rules can see who acts in it.

The result is in lower case, and each mention of a party is a token: "@0" for the first party, "@0_1" for
two, "@*" for "either party" and the like, "@~" for "the other party" and "@?" for a name that is no party's.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from reviewer.answers.answer import Party

Who = frozenset[int]  # Places in the list of parties.
NOBODY: Who = frozenset()

ACTOR = r"@[\d_*~?]{1,60}+"
MODAL = r"(?:shall|will|may|must|can(?:not)?|could|should)"

_MOST_NAMES = 200
_FORM = re.compile(
    r",? (?:inc|incorporated|corp|corporation|co|company|ltd|limited|l\.?l\.?c|l\.?l?\.?p|plc|gmbh|ag"
    r"|s\.?a)\.?$",
    re.IGNORECASE,
)
# First words of names that are also ordinary words of a contract.
_COMMON = frozenset(
    "the party first new national american united general global international bank "  # noqa: SIM905
    "service services product products software business capital state trust fund company".split()
)
_WE, _YOU = ("we", "us", "our"), ("you", "your")
_STRANGER = re.compile(
    r"\b(?!(?:Agreement|Contract|Affiliates?|Subsidiar(?:y|ies)|Part(?:y|ies)|It|He|She|They|Each|Neither"
    r"|Either|Term|Transfer)\b)"
    r"[A-Z][A-Za-z]{1,30}(?= (?:shall|will|may|must|agrees|hereby|grants)\b"
    r"(?!(?: not)? (?:be (?!entitled|liable|able|free)|mean|include|continue|remain|apply|expire"
    r"|provide that)))"
)
_NO_SUBJECT = re.compile(
    r"\b(?:(?:of|to|by|from|with|for|in|under)(?: the)?|this|its|their|such"
    r"|[a-z]{2,9}'s)(?: [A-Z]\w{1,20})? $"
)
_DUTY = re.compile(r" (?:shall|will|may|must|agrees)\b")
_ROLES = frozenset(
    "company distributor reseller dealer agent affiliate licensor licensee franchisor franchisee contractor "  # noqa: SIM905
    "consultant supplier vendor provider manufacturer seller buyer purchaser customer client you".split()
)
_ASIDE = re.compile(r" ?\((?![a-z]\)|[ivx]{1,4}\)|\d{1,2}\))[^()]{0,300}\)")
_MEANINGFUL = re.compile(
    r"except|other than|save|merg|control|exclusive|success|unless|provided|cause|reason"
)
_OTHER = re.compile(
    r"\b(?:(?:the|any|each|such) )?(?:an)?(?:other|non-? ?[a-z]{3,12}ing) part(?:y|ies)\b(?: hereto)?"
    r"|\bthe other(?=[,.;']| (?:for|and|or|in|under|with|upon|which|shall|may|is|at|to)\b)"
)
_EVERY = re.compile(
    r"(?<! is )\b(?:(?:(neither|no|none)|either|each|any|both|all|one|a|such|that"
    r"|the)(?: one)?(?: of)?(?: the)?"
    r"(?: two)?(?: (?:assigning|terminating|affected|acquired|indemnifying))? part(?:y|ies)"
    r"|(?:(neither)|either|each) of us|(?:either|each) company)\b(?: hereto| to this agreement)?"
)
_HANGERS_ON = re.compile(
    rf"({ACTOR}),? (?:and/or|and|or|nor) (?:any (?:of )?)?(?:(?:its|their|his|her"
    r"|@[\d_]{1,9}'s) (?:respective )?"
    r"(?:affiliates?|subsidiar(?:y|ies)|suppliers|licensors|sublicensees|successors|subcontractors?)"
    r"|(?:affiliate|subsidiary) of @[\d_*]{1,9})"
)
_ARTICLE = re.compile(r"\b(?:the|either|each of|both) (?:the )?(?=@)")
_JOINED = re.compile(r"@([\d_]{1,40}+)(?:,? (?:and/or|and|or|nor) |/)@(\d[\d_]{0,20}+)")
_LISTED = re.compile(r"(?<!of )(?<!to )(?<!by )(?:@\d{1,2}, ){1,6}@\d{1,2}(?=,? (?:and|or|nor) @\d)")
_ACTOR = re.compile(rf"({ACTOR})('s)?")
_AS_OBJECT = re.compile(
    r"\b(?:of|to|by|from|with|for|against|on|upon|than|between|in|at|if|unless|notify|notifies|give|gives"
    r"|giving) $"
)


class Cast:
    """The parties of one contract, and the names by which its sentences call them."""

    def __init__(self, parties: Sequence[Party], text: str) -> None:
        self._parties = parties
        # A contract has two parties at least, so where fewer were found "each party" cannot be named.
        self.everyone: Who = frozenset(range(len(parties))) if len(parties) > 1 else NOBODY
        self._by_name = _names_of(parties)
        self._by_name |= _undefined_role(self._by_name, text) if len(parties) == 2 else {}
        longest_first = sorted(self._by_name, key=len, reverse=True)[:_MOST_NAMES]
        names = "|".join(map(re.escape, longest_first)) or "(?!)"
        self._mention = re.compile(rf"(?<![\w@])(?:{names})(?!\w)", re.IGNORECASE)

    def rewrite(self, sentence: str) -> str:
        """Returns the sentence with tokens for its actors, and without asides that change nothing."""
        words = self._mention.sub(
            self._token, " ".join(sentence.replace("’", "'").replace("@", " at ").split())
        )
        words = _STRANGER.sub(_mark_stranger, words).lower()
        words = _ASIDE.sub(lambda m: m[0] if _MEANINGFUL.search(m[0]) else "", words)
        words = _OTHER.sub("@~", re.sub(r", on the (?:one hand|other hand|other),", "", words))
        words = _EVERY.sub(lambda m: "neither @*" if m[1] or m[2] else "@*", words)
        words = _HANGERS_ON.sub(r"\1", _ARTICLE.sub("", words))
        words = _LISTED.sub(lambda m: m[0].replace(", @", " and @"), words)
        for _ in range(3):
            words = _JOINED.sub(_join, words)
        return re.sub(rf"({ACTOR})s?'(?= )", r"\1's", words)

    def who(self, token: str | None) -> Who | None:
        """Returns the parties that a token stands for, or None if they are not known."""
        if token in ("@*", "@~"):
            return self.everyone or None
        places = (token or "").removeprefix("@").split("_")
        return frozenset(map(int, places)) if all(map(str.isdigit, places)) else None

    def others(self, who: Who | None) -> Who | None:
        """Returns the one party that is not among `who`, or None if there is not exactly one."""
        rest = self.everyone - who if who else NOBODY
        return rest if len(rest) == 1 else None

    def names(self, who: Iterable[int]) -> tuple[str, ...]:
        return tuple(self._parties[place].name for place in sorted(who))

    def in_words(self, who: Who) -> str:
        """Returns the parties as a sentence would open with them."""
        if who == self.everyone:
            return "Each party"
        *first, last = self.names(who)
        return f"Each of {', '.join(first)} and {last}" if first else last

    def _token(self, match: re.Match[str]) -> str:
        name, before = match[0].lower(), match.string[max(match.start() - 7, 0) : match.start()].lower()
        if name in _WE + _YOU:
            if match[0] == "US" or before.endswith(("her of ", "ach of ")):
                return match[0]
        elif (match[0].islower() and "." not in name and not before.endswith("the ")) or before.endswith(
            (" its ", " an ", " a ", " any ", "other ", "group ", "third ", "their ")
        ):
            return match[0]
        who = self._by_name.get(name)
        if who is None:  # Some letters match another case without being its lower case.
            return match[0]
        return "@" + "_".join(map(str, sorted(who))) + "'s" * (name in ("our", "your"))


def subject_before(words: str, verb: int) -> str | None:
    """Returns the token of whoever is the subject of the verb that starts at an offset."""
    before = words[max(verb - 400, 0) : verb]
    for match in reversed(list(_ACTOR.finditer(before))):
        adjacent = not before[match.end() :].strip()
        lead = before[max(match.start() - 12, 0) : match.start()]
        if not match[2] and (not _AS_OBJECT.search(lead) or (adjacent and lead.endswith(("if ", "unless ")))):
            return match[1]
    return None


def _mark_stranger(match: re.Match[str]) -> str:
    return match[0] if _NO_SUBJECT.search(match.string[max(match.start() - 30, 0) : match.start()]) else "@?"


def _join(match: re.Match[str]) -> str:
    """Makes "Acme and Borealis" one token, but not in "notice to Acme and Borealis shall"."""
    before, after = (
        match.string[max(match.start() - 10, 0) : match.start()],
        match.string[match.end() : match.end() + 9],
    )
    ends_a_clause = before.endswith((" to ", "from ", "with ", " by ", "appoints ", "grants "))
    if match[1] == match[2] or (
        ends_a_clause and after.startswith((" shall", " will", " may", " has", " hereby", " agrees"))
    ):
        return match[0]
    return f"@{match[1]}_{match[2]}"


def _undefined_role(names: dict[str, Who], text: str) -> dict[str, Who]:
    """Returns the role of one of two parties, where the contract uses the role without defining it.

    That is so when only one party ever has duties under a known name, and only one such role has any.
    """
    subjects = Counter(
        text[max(duty.start() - 20, 0) : duty.start()].lower().split()[-1]
        for duty in _DUTY.finditer(text)
        if duty.start() and text[duty.start() - 1].isalnum()
    )
    duties = [
        sum(subjects[word] for word in {name.split()[-1] for name, who in names.items() if who == {place}})
        for place in (0, 1)
    ]
    roles = [role for role in _ROLES - names.keys() if subjects[role] >= 4]
    if len(roles) != 1 or max(duties) < 4 or 4 * min(duties) > subjects[roles[0]]:
        return {}
    silent = frozenset({duties.index(min(duties))})
    return dict.fromkeys(_YOU if roles == ["you"] else roles, silent)


def _names_of(parties: Sequence[Party]) -> dict[str, Who]:
    """Returns the parties that each name, in lower case, may mean. A given name beats a shortened one."""
    given: dict[str, Who] = {}
    shortened: dict[str, Who] = {}
    for place, party in enumerate(parties):
        for written in (party.name, *party.called):
            name = " ".join(written.lower().replace("’", "'").replace("@", " at ").split()).removeprefix(
                "the "
            )
            if len(name) < 2 or name in ("party", "parties"):
                continue
            for each in next((group for group in (_WE, _YOU) if name in group), (name,)):
                given[each] = given.get(each, NOBODY) | {place}
            first = name.split()[0].rstrip(",")
            short = [_FORM.sub("", name), name + "s", name.removesuffix("s")]
            short += [first] if written == party.name and len(first) > 2 and first not in _COMMON else []
            for each in short:
                shortened[each] = shortened.get(each, NOBODY) | {place}
    names = {name: who for name, who in shortened.items() if len(name) > 2} | given
    for role, pronouns in (
        ("franchisor", _WE),
        ("franchisee", _YOU),
        ("employee", _YOU),
        ("executive", _YOU),
    ):
        if role in names:
            names = dict.fromkeys(pronouns, names[role]) | names
    for known, unknown in ((_WE, _YOU), (_YOU, _WE)):
        if len(parties) == 2 and known[0] in names:
            names = dict.fromkeys(unknown, frozenset({0, 1}) - names[known[0]]) | names
    return {name: who for name, who in names.items() if who}
