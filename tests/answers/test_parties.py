import pytest

from reviewer.answers.parties.find import find_parties
from reviewer.documents.read import read_document

BODY = "\n\n1. Services. The work shall be done with care and skill.\n\n"


def parties(text):
    return [(party.name, *party.called) for party in find_parties(read_document(text.encode(), "a.txt"))]


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        (
            "This Agreement is made on 4 May 2021 between Osprey Tools, Inc., an Ohio corporation "
            "with offices at 12 Mill Road, Dayton (“Osprey” or the “Seller”), and Vell GmbH (the “Buyer”).",
            [("Osprey Tools, Inc.", "Osprey", "Seller"), ("Vell GmbH", "Buyer")],
        ),
        (
            'This Agreement is between Marsh and Fenn Savings Bank ("Lender") and Ida K. Lund ("Borrower").',
            [("Marsh and Fenn Savings Bank", "Lender"), ("Ida K. Lund", "Borrower")],
        ),
        (
            'This Agreement is between Ida Lund ("Owner") and Crane and Heron Shipping LLC ("Carrier").',
            [("Ida Lund", "Owner"), ("Crane and Heron Shipping LLC", "Carrier")],
        ),
        (
            "This Agreement is between Osprey Tools Ltd and Vell Foods plc.",
            [("Osprey Tools Ltd",), ("Vell Foods plc",)],
        ),
        (
            "THIS DEED is dated 1 June 2020\n\nPARTIES\n\n(1) KESTREL (UK) LIMITED, incorporated in "
            "England and Wales whose registered office is at 4 High Street, Leeds (Supplier);\n\n"
            "(2) Wren, Finch & Co. LLP of 9 Low Road, York (Customer); and\n\n"
            "(3) Ida Lund of 2 Elm Row, Bath (Guarantor).\n\nBACKGROUND",
            [
                ("KESTREL (UK) LIMITED", "Supplier"),
                ("Wren, Finch & Co. LLP", "Customer"),
                ("Ida Lund", "Guarantor"),
            ],
        ),
        (
            'This Agreement is between Osprey Inc., a subsidiary of Talon Holdings Corp. ("Osprey"), and '
            '____________, a ________ corporation ("Recipient").',
            [("Osprey Inc.", "Osprey"), ("Recipient", "Recipient")],
        ),
        (
            "This Contract is made by and between:\n\nParty A: Lotus Trading (Suzhou) Co., Ltd.\n\n"
            "Address: 8 Canal Road, Suzhou\n\nParty B: Vell B.V.\n\nAddress: Kade 3, Delft",
            [("Lotus Trading (Suzhou) Co., Ltd.", "Party A"), ("Vell B.V.", "Party B")],
        ),
        (
            "ORDER FORM\n\nCustomer: Osprey Tools, Inc.\n\nProvider: Vell Cloud LLC\n\nSeats: 40",
            [("Osprey Tools, Inc.", "Customer"), ("Vell Cloud LLC", "Provider")],
        ),
        (
            "Talon Capital, L.P.\n1 Wall Street\n\nLadies and Gentlemen:\n\nYou have asked for information "
            'about Osprey Tools, Inc., an Ohio corporation (the "Company").',
            [("Osprey Tools, Inc.", "Company"), ("Talon Capital, L.P.",)],
        ),
        (
            "SUPPLY AGREEMENT\n\nbetween\n\nOSPREY\n\nand\n\nVELL\n\nThis Agreement is made between Osprey "
            'Tools, Inc. ("Osprey") and Vell GmbH ("Vell").',
            [("Osprey Tools, Inc.", "Osprey"), ("Vell GmbH", "Vell")],
        ),
        (
            'Osprey Tools, Inc. ("Osprey") and Vell GmbH ("Vell") agree as follows.',
            [("Osprey Tools, Inc.", "Osprey"), ("Vell GmbH", "Vell")],
        ),
    ],
)
def test_parties_in_the_opening(opening, expected):
    assert parties(opening + BODY) == expected


def test_the_signature_block_names_parties_and_not_those_who_sign_for_them():
    block = (
        "OSPREY FUND, L.P.\nBy: Talon GP LLC, its general partner\nBy: /s/ Ida Lund\n"
        "Title: Managing Director VELL FOODS LIMITED\nBy: /s/ Al Roe"
    )
    assert parties("JOINT FILING" + BODY + block) == [("OSPREY FUND, L.P.",), ("VELL FOODS LIMITED",)]


def test_those_who_sign_stand_for_a_group_that_is_listed_below():
    opening = 'This Agreement is among Osprey Inc. ("Company") and the persons listed below (the "Holders").'
    block = "Osprey Inc.\nBy: /s/ Al Roe\n\nVell Fund LP\nBy: /s/ Jo Bay\n\nIda Lund\n/s/ Ida Lund"
    expected = [("Osprey Inc.", "Company"), ("Vell Fund LP", "Holders"), ("Ida Lund", "Holders")]
    assert parties(opening + BODY + block) == expected


def test_a_name_runs_on_over_a_misread_paragraph_break():
    opening = 'This Agreement is made and entered into by and between Osprey\n\nTools Ltd ("A1") and Vell AG.'
    assert parties(opening + BODY) == [("Osprey Tools Ltd", "A1"), ("Vell AG",)]


def test_a_party_links_to_its_name():
    document = read_document(b'Made  between\n   Osprey\nTools Ltd ("A1") and Vell AG ("B1").', "a.txt")
    names = [" ".join(document.text[each.start : each.end].split()) for each in find_parties(document)]
    assert names == ["Osprey Tools Ltd", "Vell AG"]


def test_nobody_is_invented():
    assert parties("POLICY\n\nThe difference between Gross Pay and Net Pay is tax." + BODY) == []


@pytest.mark.parametrize(
    "name",
    [
        "TARN BANK, NATIONAL ASSOCIATION",
        "Tarn Bank, Ohio, N.A.",
        "Wren Corporation, Systems",
        "Wren Bancorp, Inc. of Vermont",
        "Wren Resort - Phase II, LLC",
        "k9 Robotics, Inc.",
        "WREN TITLE INSURANCE COMPANY",
        "WREN LEASING AND FINANCE, INC.",
    ],
)
def test_a_name_runs_up_to_its_description(name):
    opening = f'This Agreement is between {name}, an Ohio corporation ("Lender"), and VELL AG ("Borrower").'
    assert parties(opening + BODY) == [(name, "Lender"), ("VELL AG", "Borrower")]


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        (
            "LICENCE\nBY AND BETWEEN\n\nOSPREY CORP.\n\nAND\n\nVELL CORP.\n\nMAY 2, 2020\n\nAGREEMENT "
            'by and between Osprey Corp. ("Licensor") and Vell Corp. ("Licensee").',
            [("Osprey Corp.", "Licensor"), ("Vell Corp.", "Licensee")],
        ),
        (
            'Osprey, an Ohio corporation (the "Investor"), and Vell Ltd. (the "Company") agree as follows.',
            [("Osprey", "Investor"), ("Vell Ltd.", "Company")],
        ),
        (
            "Pledgor (Party A ): Lotus Plastics Co., Ltd.\n\nPledgee(Party B):Vell Bank Co., Ltd.",
            [
                ("Lotus Plastics Co., Ltd.", "Pledgor", "Party A"),
                ("Vell Bank Co., Ltd.", "Pledgee", "Party B"),
            ],
        ),
        (
            'Ms. Ida K. Lund\n\n2 Elm Row\n\nDear Ida:\n\nOsprey Inc. (the "Company") offers you a post.',
            [("Osprey Inc.", "Company"), ("Ida K. Lund", "you")],
        ),
        (
            'This Agreement is between Osprey Inc. ("Osprey") and the investor signatory below ("Holder").',
            [("Osprey Inc.", "Osprey"), ("Holder", "Holder")],
        ),
        (
            "This Agreement is between Provider and Company.\n\n"
            + "Provider shall keep records. Company shall pay. " * 3,
            [("Provider", "Provider"), ("Company", "Company")],
        ),
    ],
)
def test_parties_in_other_kinds_of_opening(opening, expected):
    assert parties(opening + BODY) == expected


def test_the_signature_block_spells_out_a_short_name():
    block = "OSPREY GROUP LIMITED\nBy: /s/ Al Roe\n\nVELL DAIRY LIMITED\nBy: /s/ Jo Bay"
    expected = [("OSPREY GROUP LIMITED", "Osprey"), ("VELL DAIRY LIMITED", "VDL")]
    assert parties("This Agreement is made between Osprey and VDL." + BODY + block) == expected


def test_a_company_that_the_preamble_mentions_is_a_party_only_if_it_signs():
    opening = (
        'This Agreement is between Vell AG ("Buyer") and Osprey LLC ("Seller"), which is owned by '
        'Talon Holdings Inc. ("Parent").'
    )
    assert [each[0] for each in parties(opening + BODY)] == ["Vell AG", "Osprey LLC"]
    signed = parties(opening + BODY + "TALON HOLDINGS INC.\nBy: /s/ Al Roe")
    assert signed[2] == ("Talon Holdings Inc.", "Parent")


def test_a_role_is_taken_from_the_notices():
    text = "This Agreement is between Osprey Ltd and Vell AG." + BODY + "If to Distributor: Vell AG, Bern"
    assert parties(text) == [("Osprey Ltd",), ("Vell AG", "Distributor")]


def test_two_people_who_share_a_short_name_are_two_parties():
    opening = 'This Agreement is among Vell AG ("Buyer") and IDA LUND and AL ROE (together, the "Sellers").'
    assert parties(opening + BODY) == [("Vell AG", "Buyer"), ("IDA LUND", "Sellers"), ("AL ROE", "Sellers")]
