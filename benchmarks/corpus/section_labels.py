"""Labels the corpus's sections by their drafters' headings, checked against their words."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from benchmarks.corpus.documents import corpus_documents, json_lines, written_texts
from reviewer.cascade.catalogue import catalogue, named_by, pattern, topics
from reviewer.documents.structure.sections import find_sections
from reviewer.shipped import SECTION_MODEL

SOURCES = SECTION_MODEL / "sources"
# For each type: a pattern that a section's opening must match, and headings too vague for the catalogue.
RULES = json.loads((SOURCES / "label-rules.json").read_text(encoding="utf-8"))
_CONTENTS = re.compile(r"\d\.\d+\.? [A-Z][^.]{3,70}?[ .]+\d[\d-]* ")
_VAGUE = pattern(("misc*", "general*", "other*", "agreement*", "additional*", "=terms", "=covenants"))
_SHORTEST, _LONGEST = 60, 2000  # Characters.
# ContractNLI's lawyers marked the words that answer each question.
_NDA_TYPES = {
    "nda_return_or_destroy": "Return Of Materials",
    "nda_no_licence": "No License",
    "nda_limited_use": "Use Of Confidential Information",
    "nda_notice_if_compelled": "Compelled Disclosure",
    "nda_share_with_employees": "Disclosure To Representatives",
    "nda_share_with_advisers": "Disclosure To Representatives",
    "nda_third_party_source": "Confidentiality Exceptions",
    "nda_independent_development": "Confidentiality Exceptions",
    "nda_oral_information": "Definition Of Confidential Information",
    "nda_technical_only": "Definition Of Confidential Information",
}


@dataclass(frozen=True)
class HeadedSection:
    filer: str
    real: bool
    heading: str
    parents: tuple[str, ...]
    body: str
    leaf: bool  # It has no headed subsection.


@dataclass(frozen=True)
class SectionLabels:
    filer: str
    real: bool
    text: str
    types: frozenset[str]
    unsure: frozenset[str]  # Neither right nor wrong for it.


def headed_sections() -> Iterator[HeadedSection]:
    """Yields every headed section of the corpus, then LEDGAR's provisions under their labels."""
    for document in corpus_documents():
        headed = [section for section in find_sections(document.text) if section.heading]
        above = []
        for section, following in zip(headed, [*headed[1:], None], strict=False):
            above = [each for each in above if each.end > section.start]
            body = " ".join(document.text[section.body : min(section.end, section.body + 9000)].split())
            parents, leaf = tuple(x.heading for x in above), not following or following.start >= section.end
            yield HeadedSection(document.filer, document.real, section.heading, parents, body, leaf)
            above.append(section)
    for row in json_lines("ledgar/train.jsonl"):
        yield HeadedSection("ledgar", True, row["label"], (), " ".join(row["text"].split()), True)


def label_sections(sections: Iterable[HeadedSection]) -> Iterator[SectionLabels]:
    """Yields the sections whose headings settle something. One with no types is an example of none."""
    for section in sections:
        if len(section.body) < _SHORTEST or len(_CONTENTS.findall(section.body[:400])) >= 2:
            continue
        parts = topics(section.heading)
        suggested = {name for topic in parts for name in _suggested(topic)}
        types = {name for name in suggested if name not in RULES or _body(name).search(section.body[:1500])}
        if not types and (suggested or not section.leaf or all(map(_VAGUE.search, parts))):
            continue
        if not section.leaf and len(section.body) > 2 * _LONGEST:  # An article, with much else in it.
            continue
        inherited = {
            name for parent in section.parents[-1:] for x in topics(parent) for name in _suggested(x)
        }
        near = {name for topic in parts for name in _near(topic) if name in RULES} - types
        unsure = (suggested | inherited | {x for x in near if _body(x).search(section.body[:1500])}) - types
        yield SectionLabels(
            section.filer, section.real, section.body[:_LONGEST], *map(frozenset, (types, unsure))
        )


def nda_evidence() -> Iterator[SectionLabels]:
    types = defaultdict(set)
    for row in json_lines("contract-nli/train-evidence.jsonl.gz"):
        if row["value"] == "yes" and row["question"] in _NDA_TYPES and len(row["evidence"]) >= _SHORTEST:
            types[row["document"], " ".join(row["evidence"].split())].add(_NDA_TYPES[row["question"]])
    # These often share a sentence, and each question's evidence was marked by itself.
    together = {"Use Of Confidential Information", "Disclosure To Representatives"}
    for (document, text), names in types.items():
        unsure = frozenset(together - names if names & together else ())
        yield SectionLabels(f"contract-nli:{document}", True, text[:_LONGEST], frozenset(names), unsure)


def written_clauses() -> Iterator[SectionLabels]:
    for name, text in written_texts(SOURCES / "written.txt"):
        yield SectionLabels("written", False, text, frozenset({name} - {"None"}), frozenset())


@cache
def _suggested(topic: str) -> tuple[str, ...]:
    vague = (
        [name for name, found in _loose().items() if found.search(topic)]
        if _any_loose().search(topic)
        else []
    )
    return (*named_by(topic, _names()), *vague)


@cache
def _near(topic: str) -> tuple[str, ...]:
    return tuple(name for word in topic.split() for name in _near_word(word)) + tuple(
        name for name, found in _near_phrases().items() if found.search(topic)
    )


@cache
def _near_word(word: str) -> tuple[str, ...]:
    def matches(phrase: str) -> bool:
        return word.startswith(phrase[:-1]) if phrase[-1] == "*" else word == phrase

    return tuple(name for name, entry in catalogue().items() if any(map(matches, entry.near)))


@cache
def _near_phrases() -> dict[str, re.Pattern[str]]:
    phrases = {
        name: tuple(x for x in entry.near if " " in x or x[0] == "=") for name, entry in catalogue().items()
    }
    return {name: pattern(found) for name, found in phrases.items() if found}


@cache
def _names() -> tuple[str, ...]:
    return tuple(catalogue())


@cache
def _loose() -> dict[str, re.Pattern[str]]:
    return {name: pattern(tuple(x["loose_headings"])) for name, x in RULES.items() if x["loose_headings"]}


@cache
def _any_loose() -> re.Pattern[str]:
    return pattern(tuple(phrase for rule in RULES.values() for phrase in rule["loose_headings"]))


@cache
def _body(name: str) -> re.Pattern[str]:
    rule = RULES[name]["body"]
    return re.compile("^" * rule.startswith("(?") + rule, re.IGNORECASE)
