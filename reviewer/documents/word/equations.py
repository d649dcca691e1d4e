"""An equation as one line of text. Without its bars and brackets a price formula would mislead."""

from reviewer.documents.word.xml_names import Element, M, W, child, local_name

_SHAPES = {
    "f": "{num}/{den}",
    "sSup": "{e}^{sup}",
    "sSub": "{e}_{sub}",
    "sSubSup": "{e}_{sub}^{sup}",
    "rad": "{deg}√{e}",
    "func": "{fName} {e}",
    "limLow": "{e}_{lim}",
    "limUpp": "{e}^{lim}",
}
_PARTS = ("num", "den", "e", "sup", "sub", "deg", "fName", "lim")


def equation(element: Element | None) -> str:
    if element is None or element.tag in (W + "del", W + "moveFrom"):
        return ""
    name = local_name(element)
    if name == "t":
        return element.text or ""
    if name in _SHAPES:
        return _SHAPES[name].format(**{part: _grouped(child(element, M + part)) for part in _PARTS})
    if name == "d":
        inside = _sign(element, "sepChr", "|").join(map(equation, element.iterchildren(M + "e")))
        return _sign(element, "begChr", "(") + inside + _sign(element, "endChr", ")")
    if name == "nary":
        lower, upper, term = (_grouped(child(element, M + part)) for part in ("sub", "sup", "e"))
        return f"{_sign(element, 'chr', '∫')}{lower and '_' + lower}{upper and '^' + upper} {term}"
    between = {"eqArr": "; ", "m": "; ", "mr": ", ", "oMathPara": "\n"}.get(name, "")
    return between.join(filter(None, map(equation, element)))


def _grouped(element: Element | None) -> str:
    text = equation(element).strip()
    return text if not text or text.isalnum() else f"({text})"


def _sign(element: Element, name: str, default: str) -> str:
    setting = child(child(element, element.tag + "Pr"), M + name)
    return default if setting is None else setting.get(M + "val", default)
