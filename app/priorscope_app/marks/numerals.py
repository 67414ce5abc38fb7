"""Numbers as text: in sentences, and along axes."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Interval

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 3) -> str:
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if -4 <= int(exponent) < max(digits, 5):
        return f"{value:.{max(digits - 1 - int(exponent), 0)}f}".replace("-", "−")
    return mantissa.replace("-", "−") + _power_of_ten(int(exponent))


def digits_for(value: float, resolution: float) -> int:
    """Enough significant digits to show a difference of `resolution`, and at least three."""
    if not (math.isfinite(value) and value and 0 < resolution < np.inf):
        return 3
    return min(max(math.ceil(math.log10(abs(value)) - math.log10(resolution)) + 1, 3), 15)


def _power_of_ten(exponent: int) -> str:
    return f"×10{str(exponent).translate(_SUPERSCRIPTS)}"


class Ticks(NamedTuple):
    values: tuple[float, ...]
    labels: tuple[str, ...]
    note: str = ""
    """What to multiply the labels by and add to them, when they would otherwise be long."""


@lru_cache(maxsize=64)
def ticks(span: Interval, most: int) -> Ticks:
    low, high = span
    least_step = (high - low) / max(most, 2)
    power = int(np.floor(np.log10(least_step)))
    multiple = next(each for each in (1, 2, 5, 10) if each * 10.0**power >= least_step * 0.999)
    if multiple == 10:
        multiple, power = 1, power + 1
    step = multiple * 10.0**power
    counts = np.arange(np.ceil(low / step - 1e-6), np.floor(high / step + 1e-6) + 1) * multiple
    if len(counts) < 2:
        return ticks(span, max(most, 2) + 1)
    values = tuple((counts * 10.0**power).tolist())

    notes = []
    offset = 100 * np.floor(counts[0] / 100) if np.abs(counts).max() >= 2000 else 0
    exponent = 0 if -3 <= power <= 2 else power
    if exponent:
        notes.append(_power_of_ten(exponent))
    if offset:
        digits = digits_for(offset / 100, 1)
        notes.append(("+ " if offset > 0 else "− ") + number(abs(offset) * 10.0**power, digits))
    shown = (counts - offset) * 10.0 ** (power - exponent) + 0.0
    labels = tuple(f"{each:.{max(exponent - power, 0)}f}".replace("-", "−") for each in shown)
    return Ticks(values, labels, " ".join(notes))


@lru_cache(maxsize=64)
def log_ticks(span: Interval, most: int) -> Ticks:
    """For an axis that holds common logarithms."""
    low, high = span
    if high - low < 0.7:
        plain = ticks((10**low, 10**high), most)
        return plain._replace(values=tuple(np.log10(plain.values).tolist()))
    powers = range(math.floor(low), math.ceil(high) + 1)
    multiples = (1, 2, 5) if 3 * (high - low) < most else (1, 3) if 2 * (high - low) <= most else (1,)
    if low < -3.5 and high - low >= 2:  # 3×10⁻⁴ is too wide to stand beside a plot
        multiples = (1,)
    stride = math.ceil((high - low) / max(most, 2))
    found = [
        (m, p) for p in powers for m in multiples if low <= p + math.log10(m) <= high and p % stride == 0
    ]
    labels = (
        f"{m * 10.0**p:g}" if -3 <= p <= 3 else f"{m}{_power_of_ten(p)}".removeprefix("1×") for m, p in found
    )
    return Ticks(tuple(p + math.log10(m) for m, p in found), tuple(labels))


def sqrt_ticks(span: Interval, most: int) -> Ticks:
    """For an axis that holds square roots. Ticks would crowd at its top, so some are left out."""
    plain, kept = ticks((span[0] ** 2, span[1] ** 2), 2 * most), list[tuple[float, str]]()
    for value, label in zip(plain.values, plain.labels, strict=True):
        if not kept or math.sqrt(value) - kept[-1][0] > 0.8 * (span[1] - span[0]) / max(most, 2):
            kept.append((math.sqrt(value), label))
    return Ticks(tuple(value for value, _ in kept), tuple(label for _, label in kept), plain.note)


def log1p_ticks(span: Interval, most: int) -> Ticks:
    """For an axis that holds ln(1 + value), from zero."""
    top = math.expm1(span[1])
    if top < 6:
        plain = ticks((0, top), most)
        return plain._replace(values=tuple(np.log1p(plain.values).tolist()))
    logs = log_ticks((0, math.log10(top)), most)
    return Ticks((0, *(math.log1p(10**each) for each in logs.values)), ("0", *logs.labels))
