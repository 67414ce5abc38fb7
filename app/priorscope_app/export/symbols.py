"""Our own words and formulas, with the author's symbols in place of z and y."""

import re
from collections.abc import Mapping

from priorscope import InputError
from priorscope.priors import refuse_unknown
from priorscope_app.export.typeset import can_be_set
from priorscope_app.marks.marks import Maths, is_maths

# Commands and upright words are matched first, so that their letters are left alone.
_IN_FORMULA = re.compile(r"\\mathrm\{[^}]*\}|\\[A-Za-z]+|[zZyY]")
_IN_WORDS = re.compile(r"(?:\b|(?<=\bA))[zy](?![A-Za-z])")


class Symbols:
    def __init__(self, chosen: Mapping[str, str]) -> None:
        refuse_unknown("variable", chosen, ("z", "y"), "symbols")
        self._tex: dict[str, str] = {}
        for letter, typed in chosen.items():
            symbol = typed.strip().strip("$")
            if "$" in symbol or not can_be_set(f"${symbol}$"):
                raise InputError(rf"the symbol for {letter} must be TeX such as x or \theta, not {typed!r}")
            # The random variable is the capital, where there is one.
            capital = symbol.upper() if len(symbol) == 1 and symbol.isascii() else symbol
            self._tex |= {letter: f"{{{symbol}}}", letter.upper(): f"{{{capital}}}"}

    def __call__(self, text: str) -> str:
        if not self._tex or ("$" in text and not is_maths(text)):
            return text
        parts = re.split(r"(?<!\\)\$", text)
        written = "".join(
            f"${self._formula(part)}$" if index % 2 else self._words(part) for index, part in enumerate(parts)
        )
        return Maths(written) if is_maths(text) or written != text else text

    def _formula(self, formula: str) -> str:
        return _IN_FORMULA.sub(lambda found: self._tex.get(found[0], found[0]), formula)

    def _words(self, words: str) -> str:
        return _IN_WORDS.sub(lambda at: f"${self._tex[at[0]]}$" if at[0] in self._tex else at[0], words)
