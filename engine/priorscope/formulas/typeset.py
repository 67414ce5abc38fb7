"""A formula as LaTeX, to show how it was understood."""

from priorscope.formulas.definitions import CONDITIONS, Node, factors, is_number, variables

# How tightly each binds. Anything else needs no brackets.
_BINDING = {"or": 0, "and": 0, "not": 0, "<": 0, "≤": 0, "+": 1, "-": 1, "minus": 1, "*": 2, "/": 3, "^": 3}
_FORMS = {
    "abs": r"\left|{}\right|",
    "sqrt": r"\sqrt{{{}}}",
    "/": r"\frac{{{}}}{{{}}}",
    "<": "{} < {}",
    "≤": r"{} \leq {}",
    "besseli": r"I_{{{}}}\left({}\right)",
    "besselk": r"K_{{{}}}\left({}\right)",
}
_SYMBOLS = {
    "gamma": r"\Gamma",
    "gammaln": r"\log\Gamma",
    "normcdf": r"\Phi",
    "log": r"\ln",
    "i0": "I_0",
    "i1": "I_1",
    "k0": "K_0",
    "k1": "K_1",
}


def latex(node: Node) -> str:
    return rf"\mathbf{{1}}\left[{_bare(node)}\right]" if node.word in CONDITIONS else _bare(node)


def _bare(node: Node) -> str:
    word, operands = node
    if not operands:
        return _leaf(node)
    match word:
        case "and" | "or" | "not":
            parts = [
                f"({_bare(each)})" if each.word in ("and", "or") and each.word != word else _bare(each)
                for each in operands
            ]
            return rf"\ \mathrm{{{word}}}\ ".join(["", *parts] if word == "not" else parts)
        case "+" | "-":
            return f"{latex(operands[0])} {word} {_within(operands[1], 2)}"
        case "minus":
            return f"-{_within(operands[0], 2)}"
        case "*":
            first, *rest = factors(node)
            parts = [_within(each, 2) for each in rest]
            lead = latex(first) if first.word == "minus" else _within(first, 2)
            return lead + "".join((r"\cdot " if each[0].isdigit() else r"\,") + each for each in parts)
        case "^":
            return f"{_within(operands[0], 4)}^{{{latex(operands[1])}}}"
        case "/" if operands[0].word == "minus":
            return "-" + _bare(Node("/", (operands[0].operands[0], operands[1])))
    if word in _FORMS:
        return _FORMS[word].format(*map(latex, operands))
    inside = r",\ ".join(_bare(each) if word == "where" else latex(each) for each in operands)
    return _SYMBOLS.get(word, rf"\mathrm{{{word}}}") + rf"\left({inside}\right)"


def _within(node: Node, binding: int) -> str:
    text = latex(node)
    is_loose = node.word not in CONDITIONS and _BINDING.get(node.word, 4) < binding
    return (
        rf"\left({text}\right)"
        if is_loose or text[0] == "-" or (binding == 4 and r"\times" in text)
        else text
    )


def _leaf(node: Node) -> str:
    if is_number(node):
        digits, _, exponent = node.word.partition("e")
        return digits.rstrip(".") + (rf"\times 10^{{{int(exponent)}}}" if exponent else "")
    if not variables(node):
        return r"\pi " if node.word == "pi" else "e"
    name, _, index = node.word.replace("{", "").replace("}", "").partition("_")
    return name + (f"_{{{index.replace('_', '')}}}" if index.strip("_") else "")
