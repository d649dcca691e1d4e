"""Every regular expression in the package takes time in proportion to its text.

The patterns are found here and not listed, so a new one is covered at once. `re` counts no steps, so
this compares the thread's own processor time at two lengths, which other work on the machine hardly moves.
"""

import ast
import importlib
import random
import re
import time
from functools import cache
from pathlib import Path
from re import _parser

import pytest

import reviewer

ROOT = Path(reviewer.__file__).parent
RUNS = [*' \n\t.,1_-Aa(["<$*é', ". ", "1.", "1,", "1 ", "A ", "A.", "a ", "Ab ", " \n", "(a)", "\xa0"]
ANCHORED = {"match", "fullmatch"}
METHODS = ANCHORED | {"search", "findall", "finditer", "sub", "subn", "split"}
LENGTH, LONGER = 3000, 8
ALLOWED = 3 * LONGER  # A pattern that is quadratic grows by LONGER squared.
NOTICEABLE = 0.002  # Seconds. Less than this for LENGTH characters is no stall at any length in use.

# Patterns that only ever see a short, cut piece of text, with where it is cut.
BOUNDED = {
    "export.copies.pdf_characters._OPERATION": "MuPDF's own output, in which every string is closed",
    r"export.copies.pdf_characters:b'\\((?:\\\\.|[^\\\\)])*+\\)|<[0-9a-fA-F]*+>'": "the same",
    "documents.structure.crossrefs._QUALIFIED": "the few words before a mention",
    "documents.pdf.layout.hyphens._HEAD": "the last 40 characters of a line",
    "documents.structure.defined_terms._OPENS": "the 40 characters before a term",
    r"training.data.headers:\(.*\)|[\W\d_]|(?<=\s)[a-h]$": "a name of under 80 characters",
}


def patterns_in(value):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, dict | tuple | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from patterns_in(each)


def find_patterns(path):
    """Yields a module's patterns, each with a name and the method that tries it hardest."""
    source = path.read_text(encoding="utf-8")
    if not re.search(r"^import re$", source, re.MULTILINE):
        return
    name = ".".join(path.relative_to(ROOT).with_suffix("").parts)
    scope = vars(importlib.import_module(f"reviewer.{name}"))
    seen = set()
    for variable, value in scope.items():
        for pattern in patterns_in(value):
            if variable != "__builtins__" and re.search(rf"^{variable}\b", source, re.MULTILINE):
                seen.add(pattern.pattern)
                used = set(re.findall(rf"\b{variable}\.(\w+)", source)) & METHODS
                yield f"{name}.{variable}", pattern, min(used) if used and used <= ANCHORED else "search"
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(ast.Attribute(ast.Name("re"), method), [first, *rest]) if method != "escape":
                flags = re.IGNORECASE if "IGNORECASE" in "".join(map(ast.unparse, rest)) else 0
                try:
                    form = eval(ast.unparse(first), dict(scope))
                except NameError:  # Built from what is only known when it runs.
                    continue
                if isinstance(form, str | bytes) and form not in seen:
                    pattern = re.compile(form, flags)
                    yield f"{name}:{form}", pattern, method if method in ANCHORED else "search"


@cache
def members(category):
    form = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}[category.rpartition("_")[2]]
    return re.findall(form.upper() if "NOT" in category else form, " \n1aA._")


def sample(parsed, chance, before, loops):
    """Returns `before` and then text that roughly matches. `loops` gains each repeat and what led to it."""
    for kind, value in parsed:
        match str(kind):
            case "LITERAL":
                before += chr(value)
            case "ANY" | "NOT_LITERAL":
                before += chance.choice(" aA1.")
            case "IN" if str(value[0][0]) == "NEGATE":
                before += chance.choice(" aA1.")
            case "IN":
                before = sample([chance.choice(value)], chance, before, loops)
            case "RANGE":
                before += chr(value[0])
            case "CATEGORY":
                before += chance.choice(members(str(value)))
            case "BRANCH":
                before = sample(chance.choice(value[1]), chance, before, loops)
            case "SUBPATTERN":
                before = sample(value[-1], chance, before, loops)
            case "ATOMIC_GROUP":
                before = sample(value, chance, before, loops)
            case "ASSERT" if value[0] < 0:
                before = sample(value[1], chance, before, loops)
            case "ASSERT" | "ASSERT_NOT":
                sample(value[1], chance, before, loops)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most, body = value
                piece = sample(body, chance, before, loops)[len(before) :]
                if piece and most > LENGTH:
                    loops.add((before, piece))
                before += piece * max(least, chance.randrange(2))
    return before


def hard_texts(pattern):
    """Returns openings, each with a piece to repeat: common runs, and the pattern's own loops."""
    chance, loops = random.Random(0), set()
    parsed = _parser.parse(pattern.pattern, pattern.flags)
    for _ in range(30):
        sample(parsed, chance, "", loops)
    own = chance.sample(sorted(loops), min(len(loops), 30))
    return [("", run) for run in RUNS] + own + [("", opening + piece) for opening, piece in own]


def seconds(pattern, method, opening, piece, length):
    text = opening + piece * (length // len(piece)) + "\x01"
    if isinstance(pattern.pattern, bytes):
        text = text.encode()
    started = time.thread_time()
    getattr(pattern, "findall" if method == "search" else method)(text)
    return time.thread_time() - started


def slow_text(pattern, method):
    """Returns an opening and a repeated piece on which the time grows too fast, or None."""
    for text in hard_texts(pattern):
        # Short lengths come first, so that an exponential pattern fails and does not hang.
        for short in (2, 3, 40, LENGTH // LONGER):
            if all(grows_too_fast(pattern, method, text, short) for _ in range(5)):
                return text
    return None


def grows_too_fast(pattern, method, text, short):
    taken = seconds(pattern, method, *text, short * LONGER)
    return taken > NOTICEABLE and taken > ALLOWED * seconds(pattern, method, *text, short)


def test_no_pattern_takes_more_than_linear_time():
    found = [each for path in sorted(ROOT.rglob("*.py")) for each in find_patterns(path)]
    assert len(found) > 150
    assert BOUNDED.keys() <= {name for name, _, _ in found}
    slow = {name: text for name, *use in found if name not in BOUNDED and (text := slow_text(*use))}
    assert not slow, "\n".join(f"{name}: {text!r}" for name, text in slow.items())


@pytest.mark.parametrize("form", [r"\s*\n\n", r"(a+)+$", r"Total:\s*\s*;", r"\(.*\)", r"\d[\d,]*%"])
def test_a_slow_pattern_is_caught(form):
    assert slow_text(re.compile(form), "search")
