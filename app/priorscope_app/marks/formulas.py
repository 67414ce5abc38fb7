"""Everyday TeX, respelled in the part of it that both matplotlib and LaTeX read."""

import re
from collections.abc import Iterator

_TOKEN = re.compile(r"\\operatorname\*|\\[A-Za-z]+|\\.|.", re.DOTALL)
_SYNONYMS = {
    r"\le": r"\leq",
    r"\ge": r"\geq",
    r"\lt": "<",
    r"\gt": ">",
    r"\lvert": r"\vert",
    r"\rvert": r"\vert",
    r"\lVert": r"\Vert",
    r"\rVert": r"\Vert",
    r"\gets": r"\leftarrow",
    r"\implies": r"\Longrightarrow",
    r"\impliedby": r"\Longleftarrow",
    r"\iff": r"\Longleftrightarrow",
    r"\land": r"\wedge",
    r"\lor": r"\vee",
    r"\lnot": r"\neg",
    r"\coloneqq": ":=",
    r"\dotsc": r"\ldots",
    r"\dotsb": r"\cdots",
    r"\bmod": r"\;\mathrm{mod}\;",
    r"\argmin": r"\arg\min",
    r"\argmax": r"\arg\max",
    r"\tfrac": r"\frac",
    r"\stackrel": r"\overset",
    r"\operatorname*": r"\operatorname",
    r"\bm": r"\boldsymbol",
    r"\mathds": r"\mathbb",
    r"\textbf": r"\mathbf",
    r"\textit": r"\mathit",
    r"\textrm": r"\text",
    r"\mbox": r"\text",
    "%": r"\%",
    "#": r"\#",
}
# These only adjust sizes and places, so a formula means the same without them.
_ADJUSTMENT = re.compile(r"\\([bB]igg?[lrm]?|(display|text)style|(no)?limits)")
_TAKES_TWO = re.compile(r"\\(d?frac|binom|overset|underset)")
_TAKES_ONE = re.compile(r"\\(sqrt|overline|underline|boldsymbol|text|math(bb|bf|cal|frak|it|rm|scr|sf|tt))")


def respelled(tex: str) -> str:
    r"""Synonyms are replaced, and arguments get their braces: \frac12 is \frac{1}{2}."""
    tokens = (_SYNONYMS.get(each, each) for each in _TOKEN.findall(tex) if not _ADJUSTMENT.fullmatch(each))
    return _joined([_with_arguments(each, tokens) for each in tokens])


def _with_arguments(token: str, rest: Iterator[str]) -> str:
    for _ in range(2 if _TAKES_TWO.fullmatch(token) else 1 if _TAKES_ONE.fullmatch(token) else 0):
        token += _argument(rest)
    return token


def _argument(rest: Iterator[str]) -> str:
    first = next((each for each in rest if each != " "), "")
    if first == "[":  # the degree of a root
        return _group(first, "]", rest) + _argument(rest)
    return _group(first, "}", rest) if first == "{" else first and f"{{{_with_arguments(first, rest)}}}"


def _group(opening: str, closing: str, rest: Iterator[str]) -> str:
    parts = [opening]
    for token in rest:
        parts.append(_group(token, "}", rest) if token == "{" else _with_arguments(token, rest))
        if token == closing:
            break
    return _joined(parts)


def _joined(parts: list[str]) -> str:
    """A command that has lost its neighbour must not run into the next letter."""
    return "".join(
        " " * bool(part[:1].isalpha() and re.search(r"\\[A-Za-z]+$", before)) + part
        for before, part in zip(["", *parts], parts, strict=False)
    )
