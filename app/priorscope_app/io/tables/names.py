"""The names of columns, from the cells of a header."""

import re
from collections import Counter

from priorscope_app.io.tables.cells import COMMENT_MARK, Row

_UNIT = r"(?:[kcmµμunMG]?(?:m|g|s|l|L|V|A|W|J|N|Pa|Hz|mol)|dL|K|h|min|sec|days?|years?|lbs?|in|ft|°.?|%|1)"
_UNITS = re.compile(rf"[(\[]\D.*[)\]]|{_UNIT}[\^²³\d]*(?:[/·* ]{_UNIT}[-\^²³\d]*)*|[$€£]|USD|EUR|units?|-?")


def names_in(row: Row, delimiter: str, width: int) -> list[str]:
    """Without quotes or a comment mark. A column may be named # or % fat, but then there is a sign of it."""
    names = [re.sub(r"^'(.*)'$", r"\1", " ".join(cell.split())) for cell in row.cells]
    if mark := COMMENT_MARK.match(names[0]):
        bare = names[0][mark.end() :]
        if delimiter == " " and not bare and len(names) > 1:
            names = names[1:]
        elif bare and bare not in names and not any(each.startswith(mark[1]) for each in names[1:]):
            names[0] = bare
    return _rejoined(names, width) if delimiter == " " and len(names) > width else names


def _rejoined(words: list[str], width: int) -> list[str]:
    """Names that spaces cut into too many: a label such as "Data:" goes, and units join their names."""
    words = words[bool(re.fullmatch(r".*:|\W+", words[0])) :]
    if width == 1:
        return [" ".join(words)]
    names: list[str] = []
    for word in words:
        if names and word.startswith(("(", "[")):
            names[-1] += f" {word}"
        else:
            names.append(word)
    return names


def under_headings(names: list[str], headings: list[str]) -> list[str]:
    """A heading runs on over empty cells. It tells equal names apart, and stands in for a missing one."""
    counts, heading, full = Counter(names), "", []
    for name, own in zip(names, headings + [""] * len(names), strict=False):
        heading = own or heading
        full.append(f"{heading} {name}".strip() if name and counts[name] > 1 else name or own)
    return full


def are_units(names: list[str]) -> bool:
    return all(map(_UNITS.fullmatch, names))
