SUPPLY = """SUPPLY AGREEMENT

This agreement is made between Acme, Inc. (the "Supplier") and Borealis Ltd (the "Customer"). The \
Supplier makes laboratory pumps, and the Customer wishes to buy them on the terms that are set out \
below.

1. Delivery. The Supplier shall hand the Products to a carrier within ten days of an order. All freight \
and insurance charges are borne by the Customer. Title passes when the carrier collects the Products.

2. Payment. The Customer shall pay each invoice within thirty days of its date. Overdue amounts bear \
interest at two per cent above the base rate, from the due date until the day on which they are paid in \
full.

3. Publicity. Neither party shall make any public announcement about this agreement, or use the name or \
marks of the other in any advertisement, without the prior written approval of the other party in each \
case.

4. Governing Law. This agreement is governed by the laws of the State of Delaware, without regard to its \
rules on conflicts of laws, and each party submits to the exclusive jurisdiction of the courts of that \
State.
"""

HAULAGE = """SERVICES AGREEMENT

This agreement is made between Cedar LLC (the "Seller") and Dunmore plc (the "Buyer"). The Seller grows \
and packs fruit, and the Buyer wishes to stock it in its shops on the terms that are set out in this \
document.

1. Carriage. The Seller shall arrange transport to the Buyer's warehouse, and shall bear all freight \
costs. The fruit must be kept chilled throughout, and the Buyer may refuse any pallet that arrives above \
five degrees.

2. Secrecy. Each party shall keep the other's recipes, prices and customer lists confidential for five \
years, and shall show them only to those of its employees who need them in order to carry out this \
agreement.
"""
