"""Leaves out the options of a form that are not ticked, and its notes to the drafter."""

import re

BOX = re.compile(
    r"(?P<empty>[☐□❑]|\[ {0,6}\]|\( {1,6}\))|[☒☑✓✔■]|\[ {0,2}[xX✓✔] {0,2}\]|\( {1,2}[xX] {1,2}\)"
)
_OPTION_END = re.compile(r"\n[^\S\n]{0,20}\n")
_NOTE = re.compile(r"\[(?:drafting|guidance) note(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,3000}+\]", re.IGNORECASE)
_NEAR = 400


def without_unticked(text: str) -> str:
    """Returns the text with spaces for each tick, unticked option and drafting note, so offsets hold."""
    text = _NOTE.sub(lambda note: " " * len(note[0]), text)
    boxes = list(BOX.finditer(text))
    pieces: list[str] = []
    done = 0
    for index, box in enumerate(boxes):
        if not box["empty"]:
            pieces += text[done : box.start()], " " * len(box[0])
            done = box.end()
            continue
        # Empty brackets within a sentence are a blank to fill in, unless a neighbour is ticked.
        opens_line = text[max(box.start() - 9, 0) : box.start()].rstrip(" ").endswith(("\n", "\t"))
        neighbours = boxes[max(index - 2, 0) : index + 3]
        if len(box[0]) > 1 and not (
            opens_line
            or any(not each["empty"] and abs(each.start() - box.start()) < _NEAR for each in neighbours)
        ):
            continue
        limit = min(boxes[index + 1].start() if index + 1 < len(boxes) else len(text), box.end() + 2 * _NEAR)
        paragraph = _OPTION_END.search(text, box.end() + 3, limit)
        end = paragraph.start() if paragraph else limit
        pieces += text[done : box.start()], " " * (end - box.start())
        done = end
    return "".join((*pieces, text[done:]))
