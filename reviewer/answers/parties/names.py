"""Reads a legal name, and the short names that a contract gives after it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from reviewer.answers.phrases.dates import MONTH
from reviewer.answers.phrases.flat_text import FlatText
from reviewer.answers.phrases.places import place_named

LONGEST_NAME = 16  # Words.

# Forms of company that close a name.
_FORM = re.compile(
    r"(?!incorporated(?! ?\()|limited (?:liability|by))"
    r"(?i:inc|incorporated|corp|corporation|co|ltd|limited|l\.? ?l\.? ?[cp]|l\.?p|p\.?l\.?c|pllc|lllp|gmbh"
    r"|kgaa|pty|pte|pvt|sdn|bhd|berhad|ltda|s\.?[aà]\.? ?r\.?l|s\.?r\.?l|s\.p\.a|s\.?a\.?s|[nb]\.v|n\.a|p\.c"
    r"|s\.a(?:\. de c\.v)?|a/s|k\.k|a\.g|s\.l(?:\.u)?|national association|oyj?|aps|ulc|sp\.? z ?o\.o"
    r"|s\.r\.o|e\.v)(?!\.?[\w-])\.?"
    r"|(?:AG|SA|NV|BV|AB|AS(?! (?!AND)[A-Z]{2})|ASA|SE|KG|KK|NA|SpA|DAC|MHC)(?![\w-]| \d{5})\.?"
)
ROLES = (
    r"party [a-d1-4]|customer|client|supplier|vendor|provider|service provider|licensor|licensee|landlord"
    r"|tenant|lessor|lessee|buyer|purchaser|seller|company|contractor|consultant|distributor|reseller|partner"
    r"|employer|employee|borrower|lender|discloser|recipient|disclosing party|receiving party|sponsor|shipper"
    r"|carrier|franchisor|franchisee|manufacturer|agents?|controller|processor|developer|affiliate|you"
    r"|executive|holder|investors?|participant|owner|guarantor|purchasers|lenders|service recipient|broker"
)
_ROLE = re.compile(rf"(?:the )?(?:{ROLES})", re.IGNORECASE)
_GROUP = re.compile(r"\b(?:(?:party|parties) hereto|(?:named|listed)(?: herein)?)\Z", re.IGNORECASE)
# More of a name, where the words that describe a company show how far it goes.
_UP_TO_DESCRIPTION = re.compile(
    r"((?:(?:,| -| of)? (?!(?i:and|an?)\b)[A-Z][A-Za-z&.'-]{0,24}){1,6}),? (?i:an? [^,()]{0,50}"
    r"(?:corporation|company|partnership|association))"
)
_BODY = re.compile(
    r"\b(?:company|bank|trust|fund|university|college|institute|association|foundation|partners|partnership"
    r"|group|holdings?|hospital|council|authority|agency|department|ministry|society|associates)\b",
    re.IGNORECASE,
)
_WORD = re.compile(
    r"""[\w&@+!/](?:[\w&@+!'./®™-]|\*(?=\w)){0,40}"""
    r"""|\([A-Z\d][\w.& ]{1,24}\)(?=, Ltd|, Inc| \(?[A-Z]{2}| [A-Z]| ltd"""
    r"""| limited)"""
)
_NAME_START = re.compile(r"(?<![\w&'./-])(?:[A-Z]|[a-z]{1,3}[A-Z]|\d[A-Za-z])")
_LINKS = frozenset("of for de du des del der van von la le y à the & / and at on in".split())  # noqa: SIM905
_NEVER_IN_A_NAME = frozenset(
    "having located hereinafter hereafter herein whose with whereas dated effective d/b/a dba d.b.a. f/k/a "  # noqa: SIM905
    "attention a/k/a t/a address recitals witnesseth this agreement between by is are as its name title "
    "date attn exhibit table each hereby shall will which that collectively registered organized "
    "p.o c/o under preamble phd".split()
)
_NEVER_FIRST = (
    _NEVER_IN_A_NAME
    | _LINKS - {"the", "la", "le", "de", "van", "on", "at"}
    | frozenset(
        "reference inter a an party parties section article page now if such any all both you we i it "  # noqa: SIM905
        "our your or to from phone tel fax email e-mail suite signed".split()
    )
)
_OFFICE_IN = re.compile(
    r"[\w ]{0,60}\b(?:officer|treasurer|president|directors?) of (?=\w)|company (?=\w{3,20} \w)"
    r"(?!of|ltd|lim|inc)",
    re.IGNORECASE,
)
_ONE_OF_SEVERAL = re.compile(
    r"([A-Z][\w.]{0,20}(?: [A-Z][\w.]{0,20}){1,2}),? \([^()]{0,60}\b(?:collectively|individually|together)"
)
_DATE = re.compile(rf"{MONTH}\.? [\d_]|\d\d?(?:st|nd|rd|th)? (?:day|{MONTH}\b)", re.IGNORECASE)
_BLANK = re.compile(
    r"_{3,}[_ ]{0,600}|[.…]{4,}|…+|\*{3,}|\[[^\[\]]{0,80}\]|<<?[^<>]{1,60}>>?|\{[^{}]{1,60}\}"
)

_QUOTED = re.compile(
    r"""(?:"|'')\s?([^"()]{1,60}?)[ ,.]{0,2}(?:"|''|(?=\)))|(?<!\w)'([A-Z][^'"()]{1,40})'(?!\w)"""
)
_NAMING = (
    r"(?:here(?:in)? ?(?:after)?|referred to|called|known as)"
    r"(?:,? (?:referred|to|as|called|known|herein|also|jointly|collectively|sometimes|individually"
    r"|the)\b){0,7}"
)
_TERM = r"[A-Z][\w&.-]{0,30}(?: [A-Z\d][\w&-]{0,30}){0,3}"
_UNQUOTED = re.compile(
    rf"(?i:{_NAMING}):? ({_TERM})|\( ?(?:the )?({_TERM}|(?:disclosing|receiving) party) ?\)|, as ({_TERM})"
    rf"| as ((?=[A-Z])(?i:{ROLES}))\b"
)
_NOT_A_PARTY = re.compile(
    r"(?:.{0,60} )?(?:agreement|contract|amendment|addendum|date|nda|act|address|information|purpose"
    r"|affiliates|business|products?|services|territory|term|prc|schedule|order|transactions?|plan|event"
    r"|shares)"
    r"|(?:an? |the |contracting )?part(?:y|ies)|affiliate program|\w{2,5} \d[\d ]{4,20}|here(?:in)?after"
    r"|[\W\d_]+|the|or|and|amendment no\.? ?\d{1,2}",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Name:
    start: int  # In the flat text.
    end: int
    text: str  # Empty where it is left blank or redacted.
    has_form: bool = False  # It ends with a form of company, such as "Ltd".

    @property
    def is_organisation(self) -> bool:
        return self.has_form or (" " in self.text and bool(_BODY.search(self.text)))


def read_name(flat: FlatText, start: int) -> Name | None:
    """Returns the name, or the blank for one, that starts at an offset."""
    text = flat.text
    if blank := _BLANK.match(text, start):
        return Name(start, blank.end(), "")
    if text.startswith("the ", start):
        start += 4
    if _DATE.match(text, start) or text.startswith(("Inc.", "Ltd.", "INC.", "LLC", "Co. ", "Co Ltd"), start):
        return None
    at = end = start
    has_form = False
    # In running text, a paragraph's break within a name is only the end of a line that was misread.
    in_prose = bool(re.fullmatch(r"[^\n\r\t]{38}[a-z,] ", flat.lines[max(start - 40, 0) : start]))
    for count in range(LONGEST_NAME):
        form = _FORM.match(text, at) if count else None
        word = form or _WORD.match(text, at)
        if not word or not (form or _continues(flat, start, word, has_form)):
            break
        at = word.end()
        if form or word[0].lower() not in _LINKS or not count:
            end, has_form = at, bool(form)
        if flat.lines[at : at + 1] in ("\n", "\t") and not (
            _FORM.match(text, at + 1) or (in_prose and not form)
        ):
            break
        if comma := re.match(r" ?, ?", text[at : at + 3]):
            at += comma.end()
            if not (_FORM.match(text, at) or (not has_form and _list_in_name(text, at))):
                break
        elif text[at : at + 1] == " " and (form or not _ends_sentence(word[0])):
            at += 1
        else:
            break
    if rest := _rest_of_name(flat, end, has_form):
        end += len(rest)
        has_form = has_form or bool(_FORM.fullmatch(rest.rpartition(" ")[2]))
    words = text[start:end]
    if (
        words.endswith(".")
        and _ends_sentence(words.rpartition(" ")[2])
        and not words.endswith(("Corp.", "CORP."))
    ):
        words = words[:-1]
    if re.fullmatch(r"[A-Z]{2,9}\.", words) or words.endswith(
        (" plc.", " PLC.", " LLC.", " LLP.", " GmbH.", " AG.")
    ):
        words = words[:-1]
    if sum(map(str.isalpha, words)) < 2 or words.lower() == "the" or re.match(r"[A-Z]{2} \d{5}", words):
        return None
    place, _, kind = words.rpartition(" ")
    if kind == "corporation" and " " not in place and place.istitle():  # The end of a description.
        return None
    if kind.lower() in ("corporation", "company", "limited") and place_named(place):
        return None
    if kind.lower() in ("page", "terms", "conditions", "schedule", "form"):
        return None
    if office := _OFFICE_IN.match(words):
        return read_name(flat, start + office.end())
    # A role, or a template's "Company Name", stands where a name has not been filled in.
    unnamed = (
        _ROLE.fullmatch(words)
        or _GROUP.search(words)
        or re.fullmatch("(?i)x{2,}|y{3,}|authori[sz]ed signatory", words)
        or re.match(r" name\b", flat.lower[end : end + 6])
    )
    return Name(start, start + len(words), "" if unnamed else words, has_form and not unnamed)


def _rest_of_name(flat: FlatText, end: int, has_form: bool) -> str:
    """Returns the words between a name and its description, as in "Tarn Bank, Ohio, N.A., a national..."."""
    found = _UP_TO_DESCRIPTION.match(flat.text, end)
    rest = found[1] if found and "\n" not in flat.lines[end : found.end(1)] else ""
    first, *others = rest.lstrip(", ").split(", ")
    if {word.rstrip(".,") for word in rest.lower().split()} & (_NEVER_IN_A_NAME - {"with"}):
        return ""
    if has_form:  # What comes next may be an address or another company, so only a branch's name is taken.
        return rest if not others and first.count(" ") == rest.startswith(" of ") else ""
    if rest.startswith(","):
        return rest if (" " not in first or place_named(first)) and all(map(_FORM.fullmatch, others)) else ""
    return rest


def _ends_sentence(word: str) -> bool:
    return word.endswith(".") and len(word) > 5 and word.count(".") == 1


def _list_in_name(text: str, at: int) -> bool:
    """Returns whether a comma is one of a name's own, as in "Marsh, Reed & Co."."""
    return bool(
        re.match(
            r"(?:[A-Z]\w{1,20}, ){0,2}[A-Z]\w{1,20} (?:& [A-Z]|and (?:Partners|Co|Sons|Associates)\b)|Jr\b"
            r"|M\.D\.|Ph\.D",
            text[at : at + 80],
        )
    )


def _continues(flat: FlatText, start: int, word: re.Match[str], after_form: bool) -> bool:
    written, text = word[0], flat.text
    lower = written.lower()
    capital = written != lower or written[0].isdigit()
    if word.start() == start:
        capital = capital or bool(re.match(r"[\w.-]{3,30}(?:\.com|, [Ii]nc\b)", text[start : start + 40]))
        numbered = r"[a-z]{1,4}-?\d{1,2} [A-Z]|[a-z]{3,20} \d{1,2} (?:GmbH|Ltd|Inc|LLC)"
        capital = capital or bool(re.match(numbered, text[start : start + 40]))
        article = re.match(r"A [&A-Z] |(?:YOU|WE|IT|ALL) [A-Z]{2}|All [A-Z]", text[start : start + 7])
        return capital and lower[0] != "(" and (lower.rstrip(".") not in _NEVER_FIRST or bool(article))
    if lower == "title" and re.match(
        r"(?i) (?:insurance|company|guarant)", text[word.end() : word.end() + 12]
    ):
        return True
    if lower.rstrip(".") in _NEVER_IN_A_NAME or lower in _NEVER_IN_A_NAME or "__" in lower:
        return False
    ahead = text[word.end() : word.end() + 90]
    if lower == "trading" and ahead.startswith(" as"):
        return False
    if after_form:
        # "Tarn Corporation of America" goes on, and "Tarn Ltd of Leeds" does not.
        before = flat.lower[start : word.start()]
        if lower == "of":
            return before.endswith("corporation ") and bool(re.match(r" (?!the\b)[A-Za-z]", ahead))
        if lower == "&":
            return ahead.lower().startswith(" co.")
        if lower in ("partnership", "company") or written in ("I", "II", "III", "IV"):
            return flat.lines[word.start() - 1] == " "
        return (
            before.endswith(("corporation ", "limited "))
            and capital
            and lower not in _LINKS | {"a", "an"}
            and flat.lines[word.start() - 1] == " "
            and bool(_FORM.match(ahead.lstrip(", ")))
        )
    if lower == "and":
        return _and_is_inside(flat, start, word.end() + 1)
    if written in ("at", "on", "in"):
        return bool(_BODY.search(text, start, word.start())) and lower == "at" and not ahead[1:2].isdigit()
    if lower == "of" and re.match(r" (?:\d|[^,(]{1,30} (?:House|Street|Road|Avenue)\b)", ahead):
        return False
    if written[0].isdigit():  # A house's number, unless more of the name follows.
        return flat.lines[word.start() - 1] == " " and not re.match(
            r" [^,(]{0,30}\b(?:St|Street|Road|Ave)", ahead
        )
    if lower in ("a", "an") and re.match(r" \w+ (?:corp|company|limited)", ahead, re.IGNORECASE):
        return False
    if flat.lines[word.start() - 1] == "\r" and ahead.startswith(":"):
        return False
    return capital or lower in _LINKS or (len(lower) > 3 and _runs_to_a_form(ahead, lower))


def _runs_to_a_form(ahead: str, word: str) -> bool:
    """Returns whether a word in lower case is still within a name, as in "Tarn data Services Limited"."""
    rest = re.match(r"(?: [A-Z]\w{1,20}){0,2}? (?:Limited|Ltd|Inc|LLC|GmbH)\b", ahead)
    return bool(rest) and not word.endswith(("ed", "ing", "s", "from", "through", "under", "subsidiary"))


def _and_is_inside(flat: FlatText, start: int, following: int) -> bool:
    """Returns whether "and" is part of one name, as it is where another party is named after the whole."""
    ahead = flat.text[following : following + 500]
    if not ahead[:1].isupper():
        return False
    so_far = flat.text[start : following - 5]
    if _ROLE.fullmatch(so_far):
        return False
    if re.match(r"(?:Company|Co|Sons?|Associates|Partners|Trust|Loan)\b", ahead, re.IGNORECASE):
        return True
    if flat.lines[following - 1] == "\n" or so_far[-1:].isdigit() or _ends_with_place(so_far):
        return False
    if so_far.lower().endswith((" company", " partnership")):
        return False
    second = _ONE_OF_SEVERAL.match(ahead)
    if second and " " in so_far and not (is_form(second[1].rpartition(" ")[2]) or _BODY.search(second[1])):
        return False
    if re.match(r"[A-Z]\w{1,20},? (?:Company|Limited|Ltd\.?|Inc\.|LLC|LLP),? and [A-Z]", ahead):
        return True
    # A first half that never stands alone is not a party.
    opening, half = flat.lower[start : start + 10_000], so_far.lower()
    alone = opening.count(half) - opening.count(f"{half} and {ahead[:5].lower()}")
    if not alone and opening.count(half) > 3:
        return True
    # Nor is a second half of one word and a form of company, when a party follows that.
    if not alone and re.match(r"\w{3,20},? (?i:inc|corp|ltd|llc)[^;]{0,160}\sand\s[A-Z]{2}", ahead):
        return True
    if re.search(rf"{re.escape(half)},? (?:inc|corp|ltd|llc|limited)\b", opening):
        return False
    before = flat.lower[max(start - 12, 0) : start]
    return not before.endswith(("between ", "between: ", "between the ", "among ")) or bool(
        re.match(
            r"""[^"]{0,400}"(?!Agree|Part)[^"]{1,50}"\)[^"]{0,400}\b(?:and|AND) [^"]{1,400}"(?!Agree"""
            r"""|Part|Effect)""",
            ahead,
        )
    )


def names_in(flat: FlatText, start: int, end: int) -> Iterator[Name]:
    """Yields whatever could be a name in a span."""
    done = start
    for first in _NAME_START.finditer(flat.text, start, end):
        name = read_name(flat, first.start()) if first.start() >= done else None
        if name and name.text and name.end <= end:
            done = name.end
            yield name


def _ends_with_place(words: str) -> bool:
    """Returns whether words are the end of an address, and not a name such as "Bank of Utah"."""
    last = words.split()
    return " of " not in words and any(place_named(" ".join(last[-count:])) for count in (1, 2))


def is_form(word: str) -> bool:
    """Returns whether a word is a form of company, such as "Ltd"."""
    return bool(_FORM.fullmatch(word))


def role_in(flat: FlatText, name: Name) -> tuple[str, ...]:
    """Returns the role that is written in place of a name, if one is."""
    words = flat.text[name.start : name.end]
    return (words,) if _ROLE.fullmatch(words) else ()


def short_names(words: str) -> tuple[str, ...]:
    """Returns what the words that follow a party's name say it is called."""
    found = [
        (match.start(), " ".join((match[1] or match[2]).split()))
        for match in _QUOTED.finditer(words.partition('" means')[0])
    ]
    # A later bracket may define something else, unless it goes on about the same party.
    if found and (close := words.find(")", found[0][0])) > 0 and is_party_term(found[0][1]):
        found = [(at, name) for at, name in found if at < close or _is_about_a_party(name, words[close:at])]
    if not any(is_party_term(name) for _, name in found):
        found = [(match.start(), match[match.lastindex or 0]) for match in _UNQUOTED.finditer(words)]
        # A bare word in brackets, within an address, is a place.
        found = [(at, name) for at, name in found if at >= found[-1][0] or words[at] != "("]
    names = (re.sub(r"^(?:the|The|THE) ", "", name.strip(" .,")) for _, name in found)
    return tuple(dict.fromkeys(name for name in names if is_party_term(name)))


def _is_about_a_party(name: str, since: str) -> bool:
    return bool(_ROLE.fullmatch(name) or re.search(r"collectively|together|jointly|here(?:in)?after", since))


def is_party_term(name: str) -> bool:
    """Returns whether a defined term could stand for one party."""
    return len(name) > 1 and not _NOT_A_PARTY.fullmatch(name.strip()) and name.count(" ") < 6


def name_key(name: str) -> str:
    """Returns what is the same in every spelling of one name: no case, punctuation or form of company."""
    words = name.lower().replace(".", "").replace("&", " and ").replace(",", " ").removeprefix("the ").split()
    while len(words) > 1 and _FORM.fullmatch(words[-1]):
        words.pop()
    return "".join(filter(str.isalnum, "".join(words)))
