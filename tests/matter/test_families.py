from reviewer.cascade.findings import Finding, Scan
from reviewer.documents.document import Document
from reviewer.matter import setup
from reviewer.matter.families import propose_families
from reviewer.matter.file_entry import FileInfo
from reviewer.matter.setup import FamilyLink

ACME, BOLT, CRANE = "Acme Tools, Inc.", "Bolt & Sons Ltd", "Crane Haulage LLC"


def add(matter, title, one, other, date, recital="", name="", notice=""):
    text = (
        f"Exhibit 10.4\n\n{notice}{title}\n\nThis is made on {date} "
        f"between {one} (“Supplier”) and {other} (“Buyer”). {recital}"
    )
    facts = [
        ("Document Name", title),
        ("Agreement Date", date),
        *(("Parties", p) for p in (one, other, "Supplier")),
    ]
    findings = [Finding(clause, at := text.index(words), at + len(words), 0.9, 50) for clause, words in facts]
    number = len(matter.files)
    [file] = matter.file_list.add([FileInfo(name or f"scan{number}.pdf", f"/{number}")])
    matter.drafts.link(file, str(file))
    matter.readings.keep_scan(
        matter.readings.keep_text(str(file), Document("txt", text)), "model", Scan(tuple(findings))
    )
    return file


def proposed(matter):
    return {each.file.id: each.link for each in propose_families(matter.files.values(), matter.setup)}


def test_an_amendment_finds_its_base_among_other_agreements_of_the_same_company(matter):
    supply = add(matter, "Supply Agreement", ACME, BOLT, "March 3, 2019")
    lease = add(matter, "Equipment Lease", ACME, BOLT, "May 1, 2018")
    haulage = add(matter, "Supply Agreement", ACME, CRANE, "June 9, 2017")
    by_date = add(
        matter, "AMENDMENT NO. 1", "ACME TOOLS INC", BOLT, "May 5, 2020", "Its date was 1 May 2018."
    )
    by_title = add(matter, "First Amendment to Supply Agreement", BOLT, ACME, "July 4, 2021")
    work = add(matter, "Statement of Work 2", ACME, CRANE, "July 4, 2021")
    named = add(matter, "Letter", ACME, CRANE, "July 5, 2021", name="Crane_amendment_2.pdf")
    assert proposed(matter) == {
        by_date: FamilyLink(lease, "amendment"),
        by_title: FamilyLink(supply, "amendment"),
        work: FamilyLink(haulage, "schedule"),
        named: FamilyLink(haulage, "amendment"),
    }
    settled = {
        by_date: FamilyLink(),
        by_title: FamilyLink(lease, "schedule"),
        work: FamilyLink(999, "schedule"),
    }
    matter.arrange(lambda now: setup.link_files(now, settled))
    assert set(proposed(matter)) == {work, named}


def test_a_numbered_amendment_is_proposed_though_a_notice_stands_above_its_title(matter):
    supply = add(matter, "Supply Agreement", ACME, BOLT, "March 3, 2019")
    notice = "Parts of this exhibit are omitted under a request for confidential treatment.\n\n" * 2
    second = add(matter, "AMENDMENT NO. 2", ACME, BOLT, "May 5, 2020", notice=notice)
    assert proposed(matter) == {second: FamilyLink(supply, "amendment")}


def test_no_base_is_guessed_from_a_tie_a_single_party_or_a_later_date(matter):
    add(matter, "Supply Agreement", ACME, BOLT, "March 3, 2019")
    add(matter, "Equipment Lease", ACME, BOLT, "May 1, 2018")
    tie = add(matter, "Amendment", ACME, BOLT, "May 5, 2020")
    stranger = add(matter, "Amendment to Supply Agreement", ACME, CRANE, "May 5, 2020")
    early = add(matter, "Amendment to Supply Agreement", ACME, BOLT, "May 5, 2010")
    assert proposed(matter) == dict.fromkeys((tie, stranger, early), FamilyLink(None, "amendment"))
