"""Turns a passage into the terms that the model weighs: stems, pairs of stems, and pairs of ideas."""

from functools import lru_cache
from itertools import combinations, pairwise

from reviewer.answers.nda.passages import NdaPassage

_STEM_LETTERS = 6
_PAIR_REACH = 12  # Words.

# Words that play one part in an NDA. A word that ends in * stands for all that start so.
_IDEAS = {
    "NOT": "not no nor neither never nothing none cannot refrain* prohibit*",
    "EXCEPT": "except* unless save only solely exclusively limit restrict",
    "MAY": "may entitled permitted allowed free",
    "CONSENT": "consent* approval permission authorization authorisation",
    "TELL": "disclose divulge* reveal* disseminat* distribute communicate share publish release announce*",
    "USE": "use used utiliz* utilis* exploit*",
    "PURPOSE": "purpose* evaluat*",
    "STAFF": "employee* staff personnel officer* director* member*",
    "ADVISER": "advis* consultant* agent* attorney* counsel accountant* contractor* subcontractor* auditor* "
    "lawyer* banker* professional affiliate*",
    "REPRESENTATIVE": "representative*",
    "THIRD": "third source* anyone others",
    "NEED": "need* necessary",
    "COPY": "copy copied copying reproduce* reproducing duplicate* photocop* replicat*",
    "COPIES": "copies reproduction*",
    "RETURN": "return* destroy* destruct* erase* delete* surrender* redeliver* expunge*",
    "KEEP": "retain* retention archiv* backup*",
    "END": "terminat* expir* completion conclusion cease* cessation end ends ended cancel*",
    "REQUEST": "request* demand*",
    "LAST": "surviv* continu* remain* perpetu* indefinite*",
    "AFTER": "after following thereafter beyond notwithstanding",
    "TIME": "year* month* period anniversary",
    "MARK": "mark marked marking* label* stamp* legend* designat* identified indicated",
    "OBVIOUS": "reasonabl* nature circumstances ought apparent obvious*",
    "WHETHER": "whether regardless irrespective",
    "ORAL": "oral* verbal* spoken conversation*",
    "TECHNICAL": "techn* scientific invention* software formula* engineering algorithm*",
    "BUSINESS": "business* financ* commercial marketing customer* pricing price* sales strateg*",
    "LAW": "law laws court* subpoena* judicial government* regulat* legal* statut* compel* tribunal",
    "NOTIFY": "notif* notice* inform informs advise advises",
    "LICENCE": "licens* licenc* right rights title",
    "GRANT": "grant* confer* convey* impli* transfer* constru*",
    "OWN": "property ownership",
    "DEVELOP": "develop developed develops developing created discovered generated",
    "ALONE": "independent*",
    "GET": "received obtain* acquire* becomes rightful* lawful*",
    "SOLICIT": "solicit* entice* induce* hire recruit* employ poach* persuade*",
    "REVERSE": "reverse decompil* disassembl* deconstruct*",
    "FACT": "existence fact status exists",
    "TALKS": "discussion* negotiation* transaction* relationship",
    "AGREEMENT": "agreement nda",
    "TERMS": "terms provisions content contents",
    "DUTY": "obligation* duty duties undertaking* restriction* bound",
    "FORM": "form forms medium media manner writing written",
}
_IDEA_OF = {word: idea for idea, words in _IDEAS.items() for word in words.split()}
_EMPTY_WORDS = frozenset(("the", "an", "of", "and", "such", "its", "their", "said"))


@lru_cache(maxsize=20_000)
def idea_of(word: str) -> str:
    """Returns the idea that a word stands for, or ""."""
    starts = (f"{word[:length]}*" for length in range(min(len(word), 16), 2, -1))
    return next((_IDEA_OF[each] for each in (word, *starts) if each in _IDEA_OF), "")


def terms_of(passage: NdaPassage) -> set[str]:
    """Returns a passage's terms. Those of its lead-in start with "^"."""
    stems = [word[:_STEM_LETTERS] for word in passage.words if word not in _EMPTY_WORDS]
    ideas = [(at, idea) for at, idea in enumerate(map(idea_of, passage.words)) if idea]
    own = {idea for _, idea in ideas}
    terms = {*stems, *map(" ".join, pairwise(stems)), *own}
    for number, (at, first) in enumerate(ideas):
        for later, second in ideas[number + 1 : number + _PAIR_REACH]:
            if later - at > _PAIR_REACH:
                break
            terms.add(f"{first} {second}")
    terms.update(f"{first}&{second}" for first, second in combinations(sorted(own), 2))
    leading = set(map(idea_of, passage.lead_in)) - {""}
    terms.update(f"^{word[:_STEM_LETTERS]}" for word in passage.lead_in if word not in _EMPTY_WORDS)
    terms.update(f"^{first} {second}" for first in leading for second in own)
    return terms
