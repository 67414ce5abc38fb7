"""Counts and lists in sentences."""

import re
from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Sequence[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def without_options(text: str) -> str:
    """For the window: a message names the command line's options in brackets, as in (--sheet)."""
    return re.sub(r" \(--[^()]*\)", "", text)
