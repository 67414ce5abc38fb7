"""Turns a formula, as typed or pasted from NumPy, MATLAB, R, LaTeX or a PDF, into plain words."""

import re
import unicodedata

from priorscope.errors import InputError
from priorscope.formulas.definitions import ALIASES, CONSTANTS, FUNCTIONS

KEYWORDS = ("and", "or", "not", "if", "else", "for", "frac", "root")
_GREEK = {
    unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda"): chr(code)
    for code in range(ord("α"), ord("ω") + 1)
}
# Letters that name a function when a bracket follows. Case tells the two phis apart.
_CALLED = {
    "Γ": "gamma",
    "Gamma": "gamma",
    "B": "beta",
    "Φ": "normcdf",
    "Phi": "normcdf",
    "φ": "normpdf",
    "phi": "normpdf",
    "H": "heaviside",
    "I": "1",
}
_SIGNS = str.maketrans(
    {
        **dict.fromkeys("−–—‐‑‒", "-"),
        **dict.fromkeys("×·⋅∙∗•", "*"),
        **dict.fromkeys("÷⁄∕", "/"),
        **dict.fromkeys("$\u200b\u2061\u2062\ufeff", " "),
        **{"∣": "|", "π": " pi ", "√": " sqrt ", "⩽": "≤", "⩾": "≥", "∝": "=", "∧": "&", "~": " not "},
    }
)
_REWRITES = (
    (r"#.*|;\s*$", ""),
    (r"\\(mathrm|operatorname|text|mathit|mathbb|mathbf)\s*\{([^{}]*)\}", r" \2 "),
    (r"\\(left|right|[bB]igg?[lr]?|q?quad|displaystyle)(?![a-zA-Z])|\\[,;:! ]", " "),
    (r"\\[lr]?vert|\\mid", "|"),
    (r"\\(cdot|times)|\.\*", "*"),
    (r"\\propto|:=", "="),
    (r"\\leq?(?![a-z])|<=", "≤"),
    (r"\\geq?(?![a-z])|>=", "≥"),
    (
        r"\\[dt]?frac\s*(\d)\s*(\d)?",
        lambda found: rf"\frac{{{found[1]}}}" + (f"{{{found[2]}}}" if found[2] else ""),
    ),
    (r"\\[dt]frac", "frac"),
    (r"\\sqrt\s*\[([^\]]*)\]", r" root(\1)"),
    (r"\\([{}])", r"\1"),
    (r"\\(?=[a-zA-Z])", " "),
    (r"\b(np|numpy|math|jnp|torch|(scipy\.)?special|sp)\.sinc", "normalised_sinc"),
    (r"\b(np|numpy|math|jnp|torch|(scipy\.)?special|sp)\.", ""),
    (r"\b((scipy\.)?stats\.)?norm\.([cp]df)", r"norm\3"),
    (r"\*\*|\.\^", "^"),
    (r"\./", "/"),
    (r"&&?", " and "),
    (r"\b(log|[IK])_\{?(\d+)\}?", r"\1\2 "),
    (r"(?<![\w.])[1I]\s*_(?=[{\[])", " 1"),
    # A left-hand side, and the head of a function in Python, MATLAB or R.
    (r"^\s*[^\W\d]\w*(\{\w+\})?\s*(\(\s*\w+\s*\)\s*)?(=(?!=)|<-(?=\s*function))", ""),
    (r"^\s*(lambda\s+\w+\s*:|(@|function)\s*\(\s*\w+\s*\))", ""),
)
_TOKEN = re.compile(r"(\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)?|[^\W\d]\w*(?:(?<=_)\{\w+\})?|\S")
_NAMES = sorted([*FUNCTIONS, *ALIASES, *CONSTANTS], key=len, reverse=True)
_KNOWN = "|".join(name for name in _NAMES if len(name) > 2 or name in (*CONSTANTS, "ln"))


def words(text: str) -> list[str]:
    """Numbers, signs, the names in `definitions`, keywords, and whatever else may be the variable."""
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ]+", lambda found: f"^({found[0]})", text)
    text = unicodedata.normalize("NFKC", re.sub("[¼-¾⅐-⅞]", r"(\g<0>)", text)).translate(_SIGNS)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    if "=" in text:
        raise InputError("= may only follow a name such as p(z); for a log density, write exp(…) around it")
    tokens = [found[0] for found in _TOKEN.finditer(text)]
    return [
        word for token, after in zip(tokens, [*tokens[1:], ""], strict=False) for word in _read(token, after)
    ]


def _read(token: str, after: str) -> list[str]:
    name = token.lower()
    if name[0] in "0123456789.":
        return [name.replace("_", "")]
    if token in _CALLED and after == "(":
        return [_CALLED[token]]
    if name == "sinc":
        raise InputError("sinc has two readings: write sin(z)/z, or sin(pi*z)/(pi*z)")
    if name in _GREEK and name != "pi" and not (name in FUNCTIONS and after in ("(", "{")):
        return [_GREEK[name]]
    if name in (*_NAMES, *KEYWORDS, "normalised_sinc"):
        return [ALIASES.get(name, name.removeprefix("normalised_"))]
    # Names that run together, as in ze^-z and 2pizexp(-z), hold no other letter than the variable's.
    parts = re.findall(f"{_KNOWN}|.", name)
    others = [each for each in parts if each not in _NAMES]
    if len(others) <= 1 and all(each in "xzt" for each in others) and name.isalpha():
        return [ALIASES.get(each, each) for each in parts]
    return [name]
