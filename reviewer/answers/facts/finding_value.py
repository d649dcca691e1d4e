"""The value of one key-fact finding, read from its own words."""

from reviewer.cascade.facts import fact_value


def finding_value(clause: str, quote: str) -> str | None:
    """Returns a key fact's value, or its words if they settle none. Other clause types have None."""
    return fact_value(clause, quote)
