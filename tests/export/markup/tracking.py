"""Random proposals, and accepting or rejecting one author's changes without the writer's own code."""

import io
import re
import zipfile
from datetime import UTC, datetime

from lxml import etree

from reviewer.answers.proposal import Proposal
from reviewer.documents.word.read import read_word
from reviewer.documents.word.xml_names import W
from tests.documents.word import building

AUTHOR = "Zoë <Counsel> & Co"
WHEN = datetime(2027, 3, 1, 9, 30, tzinfo=UTC)
WORDS = [
    "twelve",
    "(12)",
    "months",
    "Customer’s",
    "R&D",
    "<fees>",
    "reasonable",
    "€5,000.00",
    "not",
    "whichever,",
]
NUMBER = re.compile(r"^(?:(?:[A-Za-z]{1,12} )?\S{1,16}\t|[⁰¹²³⁴-⁹]+ ?)")  # Or a note's mark.


def resolved(data, accept, author=AUTHOR):
    """Returns the file with the author's changes accepted or rejected. Everyone else's stay."""
    gone, kept = ("del", "ins") if accept else ("ins", "del")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for name in [name for name in files if re.fullmatch(r"word/(document|footnotes|endnotes)\d*\.xml", name)]:
        root = etree.fromstring(files[name])
        ours = [each for each in root.iter(W + "ins", W + "del") if each.get(W + "author") == author]
        ended = []
        for change in ours:
            parent = change.getparent()
            if parent.tag == W + "rPr" and change.tag == W + gone:
                ended.append(parent.getparent().getparent())
            elif change.tag == W + kept:
                for each in change.iter(W + "delText", W + "delInstrText"):
                    each.tag = W + ("t" if each.tag == W + "delText" else "instrText")
                for each in list(change):
                    change.addprevious(each)
            else:
                for each in list(change.iterchildren(W + "commentRangeStart", W + "commentRangeEnd")):
                    change.addprevious(each)
            parent.remove(change)
        for paragraph in ended:  # Without its mark, what is left of it begins the next paragraph.
            following = next(paragraph.itersiblings(W + "p", W + "tbl"))
            assert following.tag == W + "p"
            if accept and paragraph.find(f".//{W}t") is None:  # A bookmark goes with all its words.
                for start in paragraph.findall(W + "bookmarkStart"):
                    for end in paragraph.findall(f"{W}bookmarkEnd[@{W}id='{start.get(W + 'id')}']"):
                        paragraph.remove(start)
                        paragraph.remove(end)
            at = len(following.findall(W + "pPr"))
            following[at:at] = [each for each in paragraph if each.tag != W + "pPr"]
            paragraph.getparent().remove(paragraph)
        files[name] = etree.tostring(root, encoding="UTF-8", standalone=True)
    return building.zipped(files)


def random_proposals(document, random, count):
    """Returns proposals of every kind that do not overlap. Some share a paragraph, and some span several."""
    text, proposals, taken = document.text, [], []
    paragraphs = list(building.paragraphs(document.blocks))
    cited = [aside.start for aside in document.asides if aside.kind == "note"]

    def phrase(most):
        return " ".join(random.choices(WORDS, k=random.randint(1, most)))

    for _ in range(count):
        index = random.randrange(len(paragraphs))
        paragraph, following = paragraphs[index], paragraphs[min(index + 1, len(paragraphs) - 1)]
        number = NUMBER.match(text[paragraph.start : paragraph.end])
        body = paragraph.start + (number.end() if number else 0)
        words = [(body + x.start(), body + x.end()) for x in re.finditer(r"\S+", text[body : paragraph.end])]
        if len(words) < 2 or paragraph.role != following.role:
            continue
        first = random.randrange(len(words) - 1)
        start, end = words[first][0], words[min(first + random.randint(0, 8), len(words) - 2)][1]
        rewritten = " ".join(
            x if random.random() < 0.85 else phrase(2) for x in text[body : paragraph.end].split()
        )
        across = text[start : following.end].rsplit(" ", 1)[0]
        start, end, wording = random.choice(
            [
                (start, end, phrase(5)),
                (start, end + 1, ""),
                (start, start, phrase(3) + " "),
                (start + 1, end, phrase(1)) if end > start + 1 else (end, end, ","),
                (paragraph.end, paragraph.end, " " + phrase(4)),
                (body, paragraph.end, rewritten),
                (end, end + 1, "\n\n"),
                (paragraph.start, paragraph.end, ""),
                (paragraph.start, following.end, ""),
                (start, start + len(across), f"{phrase(1)} {across} {phrase(1)}"),
                (paragraph.end, paragraph.end, f"\n\n{phrase(12)}"),
                (paragraph.end, paragraph.end, f"\n\n{phrase(9)}\n\n{phrase(9)}"),
            ]
        )
        takes_a_note = not wording and any(start <= each <= end for each in cited)  # Its note goes with it.
        if not takes_a_note and all(end + 3 < low or high + 3 < start for low, high in taken):
            taken.append((start, end))
            proposals.append(Proposal(start, end, wording, random.choice(["", "", "We need this & <that>."])))
    return proposals


def proposed_text(text, proposals):
    for each in sorted(proposals, key=lambda each: -each.start):
        text = text[: each.start] + each.wording + text[each.end :]
    return text


def comparable(text):
    """Returns each paragraph's words without its number, since Word renumbers, and without empty items."""
    paragraphs = (" ".join(NUMBER.sub("", each.strip()).split()) for each in text.split("\n\n"))
    return [each for each in paragraphs if each and not re.fullmatch(r"\(?\w{1,4}[.)][\d.]*|[•◦]", each)]


def faults(original, proposals, marked):
    """Returns what is wrong with a marked-up file."""
    before, rejected = read_word(original), read_word(resolved(marked.data, accept=False))
    placed = [each for each in proposals if each not in dict(marked.unplaced)]
    wanted = comparable(proposed_text(before.text, placed))
    got = comparable(read_word(resolved(marked.data, accept=True)).text)
    found = []
    if (rejected.text, rejected.blocks) != (before.text, before.blocks):
        found.append("Rejecting does not give the original.")
    if tuple(each for each in rejected.asides if each.author != AUTHOR) != before.asides:
        found.append("Their changes or comments differ.")
    if got != wanted:
        differing = next((x for x in zip(got, wanted, strict=False) if x[0] != x[1]), "the length")
        found.append(f"Accepting does not give the proposed text: {differing}")
    return found
