"""Makes a reviewed matter that uses everything a matter can hold, and notes what it held. All is invented.

It is run once for each release that changes the format, from that release's own folder:
`python make_matter.py FOLDER`. What it made is never made again.
"""

import hashlib
import json
import os
import sys
import tempfile
import zipfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

sys.path.insert(0, str(Path.cwd()))
os.environ |= {"REVIEWER_HOME": tempfile.mkdtemp(), "LOGNAME": "lawyer"}

import pymupdf
from reviewer.matter.checklists import Checklist

from reviewer.app.scanning.pipeline import Pipeline
from reviewer.matter import edits, setup
from reviewer.matter.file_entry import FileInfo
from reviewer.matter.matter import Matter
from reviewer.matter.storage import encryption as seals
from reviewer.shipped import CLAUSE_MODEL

SUPPLY = """SUPPLY AGREEMENT

This Supply Agreement is made on 3 March 2024 between Alderbrook Mills Ltd (the "Supplier") and Quillon \
Foods, Inc. (the "Customer").

1. Term

This Agreement begins on 1 April 2024 and expires on 31 March 2027. It then renews automatically for \
successive periods of one year unless either party gives ninety (90) days' written notice before the end of \
the current term.

2. Orders

The Customer shall buy at least 4,000 tonnes of flour in each year. Sacks remain the Supplier's property.

3. Limitation of Liability

The Supplier's total liability under this Agreement shall not exceed the fees paid in the twelve months \
before the claim. Neither party is liable for indirect or consequential damages. Nothing in this Agreement \
limits either party's liability for fraud or for breach of confidentiality. The Supplier shall maintain \
product liability insurance of not less than $2,000,000.

4. Assignment

Neither party may assign this Agreement without the prior written consent of the other party. The Supplier \
may terminate this Agreement upon a change of control of the Customer.

5. Audit Rights

The Customer may audit the Supplier's books and records once a year on ten days' notice.

6. Termination

The Customer may terminate this Agreement for any reason on sixty (60) days' written notice.

7. Governing Law

This Agreement is governed by the laws of the State of Oregon.
"""
AMENDMENT = """AMENDMENT NO. 1 TO SUPPLY AGREEMENT

This Amendment is made on 9 June 2025 between Alderbrook Mills Ltd and Quillon Foods, Inc., and amends their \
Supply Agreement dated 3 March 2024.

1. The Supplier shall be the Customer's exclusive supplier of rye flour in Oregon.

2. This Amendment is governed by the laws of the State of Oregon."""
LICENCE = """SOFTWARE LICENCE AGREEMENT

This Agreement is made on 5 May 2023 between Birchmoor Systems LLC ("Licensor") and Quillon Foods, Inc. \
("Licensee").

1. Licence

Licensor grants Licensee a non-exclusive, non-transferable license to use the Software.

2. Liability

Licensor's aggregate liability shall not exceed $50,000.

3. Non-Solicitation

Licensee shall not solicit or hire any employee of Licensor for one year after termination.

4. Governing Law

This Agreement is governed by the laws of the State of Vermont.
"""
REDRAFT = LICENCE.replace("$50,000", "$10,000").replace("1. Licence\n\n", "1. Licence\n\nFees are yearly. ")
PASSWORD = "sesame"


def as_pdf(text, password=None):
    pdf = pymupdf.open()
    pdf.new_page().insert_textbox((72, 72, 520, 780), text, fontsize=10)
    encryption = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": password} if password else {}
    return pdf.tobytes(deflate=True, **encryption)


def as_word(text):
    schemas, path = "http://schemas.openxmlformats.org", Path(tempfile.mkdtemp()) / "file.docx"
    body = "".join(f"<w:p><w:r><w:t>{words}</w:t></w:r></w:p>" for words in text.split("\n\n"))
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    with zipfile.ZipFile(path, "w") as file:
        file.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{schemas}/package/2006/content-types"><Default Extension="rels" ContentType='
            '"application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Override PartName="/word/document.xml" ContentType="{main}"/></Types>',
        )
        file.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="r1" Target='
            f'"word/document.xml" Type="{schemas}/officeDocument/2006/relationships/officeDocument"/>'
            "</Relationships>",
        )
        file.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{schemas}/wordprocessingml/2006/main">'
            f"<w:body>{body}</w:body></w:document>",
        )
    return path.read_bytes()


def add(name, data, password=None, draft_of=None):
    (folder / "originals" / name).write_bytes(data)
    about, digest = FileInfo(name, f"/contracts/{name}"), hashlib.sha256(data).hexdigest()
    file = draft_of or matter.add([about])[0]
    matter.link(file, digest, about if draft_of else None)
    document = pipeline.read(data, name, password, True, lambda *_: None)
    scan = pipeline.scan(document, lambda _: None)
    matter.keep_scan(
        matter.keep_text(digest, document, password), pipeline.model_runner.active_models.card.id, scan
    )
    return file


def do(file, edit, *details):
    return matter.edit(file, lambda reviewed: edit(reviewed, *details))


def arrange(make, *details):
    matter.arrange(lambda now: make(now, *details))


def key(file, clause, words="", origin="model"):
    found = (x for x in matter.load(file).highlights if (x.clause, x.origin) == (clause, origin))
    return max((x for x in found if words in x.quote), key=lambda x: x.score or 0).key


def decide(file, clause, state, words="", origin="model"):
    do(file, edits.decide, [chosen := key(file, clause, words, origin)], state)
    return chosen


def span(words):
    return SUPPLY.index(words), SUPPLY.index(words) + len(words)


def review():
    matter.remember({"name": "Format 2", "untitled": False, "setting": 92, "current": 1})
    matter.remember({"own types": ["Packaging"]})
    supply = add("Supply.txt", SUPPLY.encode())
    amendment = add("Amendment 1.docx", as_word(AMENDMENT))
    licence = add("Licence.pdf", as_pdf(LICENCE))
    secret = add("Protected.pdf", as_pdf(LICENCE.replace("Birchmoor", "Cedarholt"), PASSWORD), PASSWORD)
    [broken] = matter.add([FileInfo("Broken.pdf", "/contracts/Broken.pdf")])
    matter.note_problem(broken, "The file is damaged.")
    copy = matter.add([FileInfo("Copy of Supply.txt", "/contracts/Copy of Supply.txt")])[0]
    matter.link(copy, matter.file(supply).document)

    # Section 3 holds decisions that differ, and so does section 4.
    cap = decide(supply, "Cap On Liability", "accepted", "total liability")
    do(supply, edits.set_note, cap, "Twelve months’ fees is low.\nAsk for 24.")
    do(supply, edits.rate_risk, cap, "high")
    uncapped = decide(supply, "Uncapped Liability", "flagged", "fraud")
    do(supply, edits.set_note, uncapped, "Is gross negligence left out on purpose?")
    do(supply, edits.rate_risk, uncapped, "medium")
    decide(supply, "Insurance", "rejected")
    assignment = decide(supply, "Anti-Assignment", "accepted")
    do(supply, edits.move_ends, assignment, *span("Neither party may assign this Agreement"))
    do(supply, edits.rate_risk, assignment, "low")
    decide(supply, "Change Of Control", "flagged")
    do(supply, edits.set_note, key(supply, "Termination For Convenience"), "A note, and no decision.")
    minimum = decide(supply, "Minimum Commitment", "accepted")
    do(supply, edits.change_type, minimum, "Volume Restriction")
    do(supply, edits.add_clause, "Packaging", *span("Sacks remain the Supplier's property."))
    decide(supply, "Audit Rights", "accepted", origin="heading")
    decide(supply, "Parties", "accepted", "Alderbrook")
    decide(supply, "Agreement Date", "accepted")
    decide(supply, "Effective Date", "rejected")
    decide(supply, "Renewal Term", "flagged")
    do(supply, edits.correct_value, decide(supply, "Governing Law", "accepted"), "Oregon, USA")
    do(supply, edits.correct_value, key(supply, "Expiration Date"), "2027-04-30")
    do(supply, edits.confirm_absent, "Non-Compete", True)
    do(supply, edits.set_tags, ["Key supplier"], [tag.name for tag in matter.file(supply).tags])
    matter.remember({}, {supply: {"offset": 420}})

    arrange(setup.save_column, "Consent needed?", ("Yes", "No"))
    arrange(setup.save_column, "Next step", ())
    arrange(setup.save_column, "Dropped", ())
    consent, next_step, dropped = matter.setup.columns
    do(supply, edits.answer, consent, "Yes")
    do(supply, edits.answer, next_step, "Write to Alderbrook")
    do(supply, edits.answer, dropped, "Kept for undo")
    arrange(setup.delete_column, dropped)
    arrange(setup.link_files, {amendment: setup.FamilyLink(supply, "amendment"), secret: setup.FamilyLink()})
    arrange(setup.save_checklist, Checklist("Spare", (("Insurance", "expected"),)))
    roles = {"Governing Law": "expected", "Cap On Liability": "expected", "Change Of Control": "red flag"}
    roles |= {"Non-Compete": "red flag", "Anti-Assignment": "", "Exclusivity": "", "Packaging": ""}
    arrange(setup.save_checklist, Checklist("Flour deal", tuple(roles.items())))
    do(supply, edits.mark_reviewed, 92, "Flour deal")

    do(licence, edits.set_note, decide(licence, "Cap On Liability", "accepted"), "Agreed at $50,000.")
    decide(licence, "No-Solicit Of Employees", "flagged")
    do(licence, edits.answer, consent, "No")
    do(licence, edits.set_tags, ["IT"], [])
    do(licence, edits.mark_reviewed, 90, "")
    add("Licence v2.pdf", as_pdf(REDRAFT), draft_of=licence)

    do(secret, edits.set_note, decide(secret, "Cap On Liability", "flagged"), "Privileged: too low.")
    do(secret, edits.answer, next_step, "Renegotiate")
    do(secret, edits.confirm_absent, "Insurance", True)
    laws = {file: key(file, "Governing Law") for file in (amendment, licence, secret)}
    makers = {file: lambda now, law=law: edits.decide(now, [law], "accepted") for file, law in laws.items()}
    matter.edit_together("Accept 3 clauses", makers)
    decide(amendment, "Exclusivity", "flagged")
    matter.step(back=True)


def held(file):
    entry, reviewed = matter.file(file), matter.load(file)
    listed = {"id": file, "name": entry.name, "state": entry.state, "earlier": entry.earlier}
    if not reviewed:
        return listed
    return listed | {
        "text": reviewed.document.text,
        "findings": len(reviewed.scan.findings),
        "decisions": [asdict(each) for each in reviewed.highlights if each.key in reviewed.decisions],
        "verdicts": {topic: asdict(each) for topic, each in reviewed.conclusions.items()},
        "tags": [tag.name for tag in entry.tags],
        "history": [each.label for each in matter.history(file)],
    }


if __name__ == "__main__":
    folder, seals.SCRYPT_COST = Path(sys.argv[1]), 2**10
    (folder / "originals").mkdir(parents=True)
    with (
        closing(Pipeline(CLAUSE_MODEL)) as pipeline,
        closing(Matter(folder / "matter.reviewer", create=True)) as matter,
    ):
        review()
        notes = {"password": PASSWORD, "settings": matter.settings(), "undo, redo": matter.step_labels()}
        notes["files"] = [held(file) for file in matter.files]
    (folder / "matter.json").write_text(json.dumps(notes, indent=1) + "\n")
