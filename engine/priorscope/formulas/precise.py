"""Evaluates a formula where plain floats underflow or cancel, with a running bound on the error.

A value is held as an exact anchor plus a rest of any magnitude. Far out tanh is 1 less a tiny rest,
so 1 − tanh(z) keeps all its digits for every z.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import special

from priorscope.arrays import Array, Mask, floats
from priorscope.formulas.arithmetic import FUNCTIONS, PAIRWISE, evaluate

_ULP = 2.3e-16
_TINIEST = 5e-324
_LAST_EXPONENT = 1e300
_LOG_WIDEST_MANTISSA = 300.0


@dataclass(frozen=True)
class Wide:
    """(mantissa ± error)·exp(exponent)."""

    mantissa: Array
    exponent: Array
    error: Array

    @classmethod
    def of(cls, mantissa: Array | float, exponent: Array | float = 0.0, error: Array | float = 0.0) -> "Wide":
        size = np.abs(mantissa) + error
        excess = np.log(size)
        excess = np.where((np.abs(excess) > _LOG_WIDEST_MANTISSA) & (size > 0), excess.clip(-700, 700), 0)
        exponent = np.where(size == 0, -np.inf, exponent + excess).clip(-_LAST_EXPONENT, _LAST_EXPONENT)
        shrink = np.exp(-excess)
        return cls(mantissa * shrink, floats(exponent), error * shrink)

    @property
    def value(self) -> Array:
        return np.where(self.mantissa == 0, 0, self.mantissa * np.exp(self.exponent))

    @property
    def value_error(self) -> Array:
        return self.error * np.exp(self.exponent) + _ULP * np.abs(self.value) + _TINIEST

    @property
    def log(self) -> Array:
        """Of the magnitude."""
        return floats(np.log(np.abs(self.mantissa)) + self.exponent)

    @property
    def log_error(self) -> Array:
        return np.where(self.error == 0, 0, self.error / np.abs(self.mantissa))

    def times(self, factor: Array | float) -> "Wide":
        product = self.mantissa * factor
        return Wide.of(product, self.exponent, self.error * np.abs(factor) + _ULP * np.abs(product))

    def __add__(self, other: "Wide") -> "Wide":
        top = np.maximum(self.exponent, other.exponent)
        mine, theirs = np.exp(self.exponent - top), np.exp(other.exponent - top)
        total = self.mantissa * mine + other.mantissa * theirs
        rounding = _ULP * np.abs(total) * (self.mantissa * other.mantissa != 0)
        return Wide.of(total, top, self.error * mine + other.error * theirs + rounding)

    def __mul__(self, other: "Wide") -> "Wide":
        product = self.mantissa * other.mantissa
        error = self.error * np.abs(other.mantissa) + other.error * np.abs(self.mantissa)
        return Wide.of(product, self.exponent + other.exponent, error + _ULP * np.abs(product))

    def power(self, power: Array, power_error: Array) -> "Wide":
        size = np.log(np.abs(self.mantissa))
        fits = ~(np.abs(power * size) > _LOG_WIDEST_MANTISSA) | (self.mantissa == 0)
        mantissa = np.where(fits, self.mantissa, np.sign(self.mantissa)) ** power
        exponent = power * np.where(self.mantissa == 0, 0, np.where(fits, self.exponent, self.log))
        share = (
            np.abs(power) * self.log_error + power_error * np.abs(self.log) + _ULP * (1 + np.abs(exponent))
        )
        return Wide.of(
            mantissa, exponent, np.where(mantissa == 0, self.error**power, share * np.abs(mantissa))
        )

    def unless(self, chosen: Mask, other: "Wide") -> "Wide":
        pairs = zip(vars(other).values(), vars(self).values(), strict=True)
        return Wide(*(np.where(chosen, theirs, mine) for theirs, mine in pairs))


@dataclass(frozen=True)
class Anchored:
    """anchor + rest. The anchor is zero unless it is much the larger."""

    anchor: Array
    rest: Wide

    @classmethod
    def of(cls, anchor: Array | float, rest: Wide | None = None) -> "Anchored":
        number = cls(floats(anchor), rest or Wide.of(0.0))
        adrift = (np.abs(number.rest.value) > np.abs(anchor) / 2) & (anchor != 0)
        return number.unless(adrift, cls(floats(0), number.whole)) if adrift.any() else number

    @property
    def whole(self) -> Wide:
        return Wide.of(self.anchor) + self.rest

    @property
    def sign(self) -> Array:
        return np.sign(self.whole.mantissa)

    def times(self, factor: Array | float) -> "Anchored":
        return Anchored(self.anchor * factor, self.rest.times(factor))

    def __add__(self, other: "Anchored") -> "Anchored":
        # 0.7 + 0.2 − 0.9 means zero.
        total = self.anchor + other.anchor
        cancels = np.abs(total) < 2 * _ULP * np.abs(self.anchor)
        return Anchored.of(np.where(cancels, 0, total), self.rest + other.rest)

    def __sub__(self, other: "Anchored") -> "Anchored":
        return self + other.times(-1)

    def __mul__(self, other: "Anchored") -> "Anchored":
        return Anchored.of(
            self.anchor * other.anchor, self.rest * other.whole + other.rest.times(self.anchor)
        )

    def unless(self, chosen: Mask, other: "Anchored") -> "Anchored":
        return Anchored(np.where(chosen, other.anchor, self.anchor), self.rest.unless(chosen, other.rest))


def precise_value(node: ast.expr, z: Array) -> Wide:
    with np.errstate(all="ignore"):
        return _evaluate(node, z).whole.times(np.ones(z.shape))


def _evaluate(node: ast.expr, z: Array) -> Anchored:
    varies = any(isinstance(each, ast.Name) and each.id == "z" for each in ast.walk(node))
    if isinstance(node, ast.Constant) or (not varies and 0 < abs(evaluate(node, z)) < np.inf):
        return Anchored.of(evaluate(node, z))
    match node:
        case ast.UnaryOp(operand=operand):
            return _evaluate(operand, z).times(-1)
        case ast.BinOp(left=left, op=operator, right=right):
            return _PAIRWISE[type(operator)](_evaluate(left, z), _evaluate(right, z))
        case ast.Call(func=ast.Name(id=name), args=[left, right]):
            return _PAIRWISE[name](_evaluate(left, z), _evaluate(right, z))
        case ast.Call(func=ast.Name(id=name), args=[argument]):
            x = _evaluate(argument, z)
            return _SPECIAL[name](x) if name in _SPECIAL else _plain(name, x.whole)
    return Anchored.of(0, Wide.of(z))


def _through_zero(function: Callable[[Array], Array], x: Wide) -> Wide:
    """A function that is about proportional to a small x, even to one that underflows."""
    value = np.where(np.abs(x.value) < 1e-100, 1e-100, x.value)
    return x.times(function(value) / value)


def _plain(name: str, x: Wide) -> Anchored:
    """Of the functions without a rule of their own, those that level off are anchored at their limit."""
    function, value, error = FUNCTIONS[name], x.value, x.value_error
    result, size, sign = function(value), np.abs(value), np.sign(value)
    slope = 1 + result**2 if name == "tan" else 1
    near = Anchored.of(0, Wide.of(result, 0, error * slope + _ULP * np.abs(result)))
    if name != "cos":
        near = near.unless(size < 1e-3, Anchored.of(0, _through_zero(function, x)))
    match name:
        case "tanh":
            gap, exponent, share = 2 / (1 + np.exp(-2 * size)), -2 * size, 2 * error
        case "erf":
            gap, exponent, share = special.erfcx(size), -(size**2), 3 * size * error
        case "atan":
            gap, exponent, share = np.arctan(1 / size), 0 * size, error / size
        case _:
            return near
    rest = Wide.of(-sign * gap, exponent, gap * (np.nan_to_num(share, posinf=0) + 4 * _ULP))
    return near.unless(size > 1, Anchored.of(function(sign * np.inf), rest))


def _smooth(function: Callable[[Array], Array], x: Wide) -> Anchored:
    """The log of a special function of a positive x, which SciPy gives to some tens of last places."""
    result = function(x.value)
    carried = np.abs(function(x.value * (1 + np.nan_to_num(x.log_error))) - result)
    return Anchored.of(
        0, Wide.of(result, 0, np.nan_to_num(carried + 50 * _ULP * (1 + np.abs(result)), posinf=0))
    )


def _bessel(name: str, order: Anchored, x: Anchored) -> Anchored:
    return _smooth(partial(PAIRWISE[name], order.whole.value), x.whole)


def _exp(x: Anchored) -> Anchored:
    whole = x.whole
    far = Anchored.of(0, Wide.of(1.0, whole.value, np.nan_to_num(whole.value_error, posinf=0) + _ULP))
    return far.unless(np.abs(whole.value) < 0.4, Anchored(floats(1), _through_zero(np.expm1, whole)))


def _log_over_anchor(x: Anchored) -> Wide:
    return _through_zero(np.log1p, x.rest.times(1 / x.anchor))


def _log(x: Anchored) -> Anchored:
    whole = x.whole
    log = np.where(whole.mantissa < 0, np.nan, whole.log)
    share = np.where(np.abs(log) == _LAST_EXPONENT, 1, _ULP)  # such an exponent has overflowed
    far = Anchored.of(0, Wide.of(log, 0, whole.log_error + share * np.abs(log)))
    return far.unless(x.anchor > 0, Anchored.of(np.log(x.anchor), _log_over_anchor(x)))


def _power(x: Anchored, exponent: Anchored) -> Anchored:
    power, is_constant = exponent.whole.value, exponent.rest.mantissa == 0
    far = Anchored.of(0, x.whole.power(power, np.where(is_constant, 0, exponent.whole.value_error)))
    anchored = is_constant & (np.abs(power * np.log(np.abs(x.anchor))) < _LOG_WIDEST_MANTISSA)
    if not anchored.any():
        return far
    return far.unless(anchored, _exp(Anchored.of(0, _log_over_anchor(x).times(power))).times(x.anchor**power))


_SPECIAL: dict[str, Callable[[Anchored], Anchored]] = {
    "abs": lambda x: x.times(x.sign),
    "cosh": lambda x: (_exp(x) + _exp(x.times(-1))).times(0.5),
    "exp": _exp,
    "gammaln": lambda x: _smooth(FUNCTIONS["gammaln"], x.whole),
    "log": _log,
    "sign": lambda x: Anchored.of(x.sign),
    "sinh": lambda x: (_exp(x) - _exp(x.times(-1))).times(0.5),
    "sqrt": lambda x: _power(x, Anchored.of(0.5)),
}
_PAIRWISE: dict[object, Callable[[Anchored, Anchored], Anchored]] = {
    ast.Add: Anchored.__add__,
    ast.Sub: Anchored.__sub__,
    ast.Mult: Anchored.__mul__,
    ast.Div: lambda left, right: left * _power(right, Anchored.of(-1)),
    ast.Pow: _power,
    "log_scaled_i": partial(_bessel, "log_scaled_i"),
    "log_scaled_k": partial(_bessel, "log_scaled_k"),
    "when": lambda margin, value: value.unless(~(margin.sign > 0), Anchored.of(0)),
    "max": lambda left, right: left.unless(((left - right).sign < 0) | np.isnan(right.sign), right),
    "min": lambda left, right: left.unless(((left - right).sign > 0) | np.isnan(right.sign), right),
}
