import pytest

from reviewer.cascade.language import is_english

TERMS = "The Supplier shall deliver the goods in the schedule, and the Customer shall pay for them. " * 5
FINNISH = (
    "Toimittaja sitoutuu toimittamaan tuotteet asiakkaalle sovitussa aikataulussa. Asiakas maksaa laskun "
    "kolmenkymmenen päivän kuluessa. Sopimukseen sovelletaan Suomen lakia, riidat ratkaistaan oikeudessa. "
)


@pytest.mark.parametrize(
    "row",
    [
        "Widget {0}\t${0}.50 per unit",
        "{0}\n\nstainless steel hex bolt, zinc plated, coarse thread\n\nbox\n\neach\n\n4.50",
        "A-{0} cargo van hire, die cast housing 12 pcs ea kg",
        "Capacitor {0} μF, resistor {0} Ω, 0.12",
        "{0} ibuprofen amoxicillin tabs mg btl 9.10",
    ],
)
def test_a_price_table_leaves_a_contract_english(row):
    assert is_english(TERMS + "\n\n".join(row.format(number) for number in range(400)))


@pytest.mark.parametrize(
    "sentence",
    [
        FINNISH,
        "Il fornitore consegna la merce per il prezzo di listino che risulta dalla conferma della vendita. ",
        "Le fournisseur livre les produits et facture le prix de la commande à la fin du mois. ",
        "Поставщик обязуется передать товар покупателю в согласованный срок. ",
    ],
)
def test_foreign_prose_is_noticed_alone_or_beside_english(sentence):
    assert not is_english(sentence * 30)
    assert not is_english(TERMS * 8 + sentence * (4000 // len(sentence)))
