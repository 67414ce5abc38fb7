"""Any text, made safe for pdflatex."""

import re
import unicodedata

from priorscope_app.marks.marks import is_maths

_SPECIAL = {
    **{letter: "\\" + letter for letter in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    '"': "''",
    "-": "-{}",
    "`": "`{}",
    "−": "$-$",
    "×": r"$\times$",
    "∞": r"$\infty$",
    "≤": r"$\le$",
    "≈": r"$\approx$",
    "≥": r"$\ge$",
    "′": "$'$",
    "ℓ": r"$\ell$",
    "µ": r"$\mu$",
    "φ": r"$\varphi$",
    "λ": r"$\lambda$",
    "●": r"$\bullet$",
    "◆": r"$\diamond$",
    "○": r"$\circ$",
    "…": r"\dots{}",
    "–": "--",
    "—": "---",
    "’": "'",
}
_RAISED, _LOWERED = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "₋₀₁₂₃₄₅₆₇₈₉"
_GREEK = "αβγδεζηθικμνξπρστυχψωΓΔΘΞΠΣΦΨΩ"
_LATIN = re.compile("[À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ°€£ŁłŒœČčĆćŃńŘřŚśŠšŽžŹźŻż]")


def tex(text: str) -> str:
    """Maths passes through. All else is set letter for letter."""
    if not is_maths(text):
        return _literal(text)
    parts = enumerate(re.split(r"(?<!\\)\$", text))
    return "".join(f"${_maths(part)}$" if k % 2 else _literal(part.replace(r"\$", "$")) for k, part in parts)


def _maths(formula: str) -> str:
    """mathtext draws a prime best on the baseline, and TeX as a superscript. It also takes any letter."""
    formula = re.sub(r"(?<![{^])\\prime(\\!\\prime)?", lambda found: "''" if found[1] else "'", formula)
    return re.sub(r"(?<!\\)[#%&]|[^ -~]", lambda found: _in_maths(_escaped(found[0])), formula)


def _in_maths(escaped: str) -> str:
    return f"{{{escaped.strip('$')}}}" if escaped.startswith("$") else rf"\mbox{{{escaped}}}"


def _literal(text: str) -> str:
    return re.sub(f"[{_RAISED}]+|[{_LOWERED}]+|.", lambda found: _escaped(found[0]), text, flags=re.DOTALL)


def _escaped(piece: str) -> str:
    for digits, script in ((_RAISED, "^"), (_LOWERED, "_")):
        if piece[0] in digits:
            return f"${{}}{script}{{{piece.translate(str.maketrans(digits, '-0123456789'))}}}$"
    if piece in _SPECIAL:
        return _SPECIAL[piece]
    if piece in _GREEK:
        name = unicodedata.name(piece).split()[-1]
        return f"$\\{name.title() if piece.isupper() else name.lower()}$"
    if piece.isspace():
        return " "
    return (
        piece if (piece.isascii() and piece.isprintable()) or _LATIN.match(piece) else f"[U+{ord(piece):04X}]"
    )
