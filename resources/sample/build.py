"""Sets agreement.txt as the PDF that the first screen offers. Run it after changing the text."""

import html
import io
import re
from pathlib import Path

import pymupdf

HERE = Path(__file__).parent
TITLE = "Sample Supply Agreement"
FOOTER = "A fictional sample. Its companies and people do not exist."
PAPER = pymupdf.paper_rect("letter")
MARGIN = 72
STYLE = """
body { font-family: serif; font-size: 11.5pt; line-height: 1.3; margin: 0 }
h1 { font-size: 16pt; text-align: center; margin: 12pt 0 18pt }
h2 { font-size: 12.5pt; margin: 16pt 0 7pt }
p { margin: 0 0 8pt }
p.item { margin-left: 30pt }
"""


def as_html(paragraph: str) -> str:
    text = html.escape(re.sub(r'"([^"]*)"', r"“\1”", paragraph).replace("'", "’"))
    text = re.sub(r"\*\*(\w.*?)\*\*", r"<b>\1</b>", text)
    if heading := re.match(r"(#+) (.*)", text):
        level = len(heading[1])
        return f"<h{level}>{heading[2]}</h{level}>"
    return f'<p class="item">{text}</p>' if text.startswith("(") else f"<p>{text}</p>"


def main() -> None:
    paragraphs = (HERE / "agreement.txt").read_text(encoding="utf-8").strip().split("\n\n")
    story = pymupdf.Story("".join(map(as_html, paragraphs)), user_css=STYLE)
    buffer = io.BytesIO()
    writer = pymupdf.DocumentWriter(buffer)
    body = pymupdf.Rect(MARGIN, MARGIN, PAPER.width - MARGIN, PAPER.height - MARGIN)
    story.write(writer, lambda *_: (PAPER, body, None))
    writer.close()
    with pymupdf.open(stream=buffer) as pdf:
        for number, page in enumerate(pdf, 1):
            footer = pymupdf.Rect(MARGIN, PAPER.height - 48, PAPER.width - MARGIN, PAPER.height)
            words = f"{FOOTER}   Page {number} of {len(pdf)}"
            page.insert_textbox(footer, words, fontname="tiro", fontsize=9, color=(0.4,) * 3, align=1)
        pdf.set_metadata({"title": TITLE})
        pdf.subset_fonts()
        pdf.save(HERE / f"{TITLE}.pdf", garbage=4, deflate=True, no_new_id=True)


if __name__ == "__main__":
    main()
