"""A fictional NDA, in parts that a test can leave out or replace."""

PARTS = {
    "opening": """NON-DISCLOSURE AGREEMENT

This Agreement is made on 4 May 2027 between Heron Optics Ltd (the "Disclosing Party") and Marlow Capital \
LLP (the "Receiving Party"), who are discussing an investment (the "Purpose").""",
    "definition": """1. Confidential Information

"Confidential Information" means all technical, financial and business information that the Disclosing Party \
provides, orally or in writing, whether or not it is marked as confidential.""",
    "exceptions": """2. Exceptions

Confidential Information does not include information that:

(a) is or becomes public through no fault of the Receiving Party;

(b) is lawfully received from a third party who owes no duty of confidence; or

(c) is independently developed by the Receiving Party without use of the Confidential Information.""",
    "use": """3. Use

The Receiving Party shall use the Confidential Information solely for the Purpose.""",
    "sharing": """4. Disclosure

The Receiving Party may disclose Confidential Information to its employees, consultants and professional \
advisers who need to know it for the Purpose and are bound to keep it confidential.""",
    "copies": """5. Restrictions

The Receiving Party shall not:

(a) reverse engineer, decompile or disassemble any prototype or software; or

(b) copy or reproduce any Confidential Information without the prior written consent of the Disclosing \
Party.""",
    "compelled": """6. Compelled Disclosure

If the Receiving Party is required by law or court order to disclose Confidential Information, it shall \
promptly notify the Disclosing Party so that it may seek a protective order.""",
    "return": """7. Return

Upon termination of this Agreement, the Receiving Party shall return or destroy all Confidential Information \
and all copies of it, and shall not retain any.""",
    "licence": """8. No Licence

Nothing in this Agreement grants the Receiving Party any licence or other right in the Confidential \
Information.""",
    "term": """9. Term

This Agreement ends on 3 May 2029. The obligations of confidentiality shall survive for three years after \
its termination.""",
    "law": """10. Governing Law

This Agreement is governed by the laws of England and Wales.""",
}


def nda_text(**changes):
    return "\n\n".join(part for part in (PARTS | changes).values() if part)
