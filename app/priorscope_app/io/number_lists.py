"""Several numbers, typed on one line."""

import re

from priorscope_app.io.numerals import typed_number


def typed_numbers(text: str) -> list[float]:
    """Apart by spaces or semicolons, with or without commas. Only without those does every comma divide."""
    cells = re.split(r",?[\s;]+", text.strip(" ,;"))
    return [typed_number(cell) for cell in (cells if len(cells) > 1 else cells[0].split(",")) if cell]
