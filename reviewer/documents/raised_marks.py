"""The rules for raised figures and letters that every reader shares."""

import re

_SUPERSCRIPT = str.maketrans("0123456789abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
_BASE = re.compile(r"(?:(?<![A-Za-z])(?:[cdkm]?m|ft|yd|mi|met(?:re|er)s?)|\d ?in|[x×*] ?10)$")


def superscript(mark: str) -> str:
    """Returns a mark in raised characters, so that it is never taken for part of a number."""
    return mark.lower().translate(_SUPERSCRIPT)


def takes_exponent(before: str) -> bool:
    """Returns whether text ends in a unit or a ten that has a power, as in "m²" and "3 × 10⁶"."""
    return _BASE.search(before[-20:]) is not None
