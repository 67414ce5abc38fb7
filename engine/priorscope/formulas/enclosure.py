"""Finds where to look at a formula so that no peak is lost: interval arithmetic, with branch and bound.

A narrow feature needs some function's argument to change fast. So the line is cut until, on each piece,
the enclosure of every argument is narrow on the scale on which its function bends.
"""

import ast
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Interval, floats
from priorscope.errors import InputError
from priorscope.formulas.arithmetic import FUNCTIONS, PAIRWISE, evaluate
from priorscope.kernels.quadrature.mesh import REACH, about_zero, ladder

_BRANCHES = 4
_MOST_WITH_FAINT = 20_000
_MOST_PIECES = 150_000
_FAINT = 1e-300
_LEAST_GAMMA = 1.4616321449683623
# Between bounds this close, as a share of the log, no peak can hide.
_TIGHT = 1e-2
# An exponent past this is resolved no further.
_SATURATED = 1e9


class Partition(NamedTuple):
    points: Array  # sorted, with no feature hidden between them
    followed: Interval  # beyond it the formula is faint, and has too many features to follow
    unresolved_mass: float  # a bound on what pieces too narrow to cut may hold, poles aside


def partition(tree: ast.expr, support: Interval) -> Partition:
    edges = np.unique(np.clip(about_zero(ladder(1 / REACH)), *support))
    pieces = np.array([edges[:-1], edges[1:]])
    done, bright, abandoned, unresolved_mass = [edges], [np.empty(0)], [np.empty(0)], 0.0
    while pieces.size:
        with np.errstate(all="ignore"):
            enclosure = _Enclosure(pieces)
            floor, ceiling = np.broadcast_to(enclosure.of(tree), pieces.shape)
            is_tight = np.log(ceiling / floor) < _TIGHT * (1 + np.abs(np.log(ceiling)))
        width, faint = pieces[1] - pieces[0], ceiling < _FAINT
        finest = width < np.maximum(1e-13 * np.abs(pieces[0]), 1 / REACH)
        unresolved = enclosure.coarse & finest & (ceiling < 1 / _FAINT)
        unresolved_mass += width[unresolved] @ ceiling[unresolved]
        cut = enclosure.coarse & ~finest
        bright.append(pieces[:, ~cut & ~faint].ravel())
        count = sum(map(len, done)) + _BRANCHES * cut.sum()
        if count > _MOST_WITH_FAINT:
            abandoned.append(pieces[:, cut & faint].ravel())
            # An argument in which z cancels never looks resolved. The bound on the whole still holds.
            bright.append(pieces[:, cut & is_tight & ~faint].ravel())
            cut &= ~faint & ~is_tight
        if count > _MOST_PIECES:
            raise InputError(
                "the formula ripples or cancels too often to rule out a hidden peak; give it an interval"
            )
        edges = np.linspace(pieces[0, cut], pieces[1, cut], _BRANCHES + 1)
        pieces = np.array([edges[:-1].ravel(), edges[1:].ravel()])
        done.append(edges[1:-1].ravel())
    seen, unseen = np.concatenate(bright), np.concatenate(abandoned)
    low, high = seen.min(initial=np.inf), seen.max(initial=-np.inf)
    if unseen.size and not seen.size:
        raise InputError(f"the formula is everywhere less than {_FAINT:g}")
    followed = low if (unseen < low).any() else -np.inf, high if (unseen > high).any() else np.inf
    points = np.unique(np.concatenate(done))
    return Partition(points[(followed[0] <= points) & (points <= followed[1])], followed, unresolved_mass)


class _Enclosure:
    """Bounds are two rows, lower and upper, with a column for each piece."""

    def __init__(self, pieces: Array) -> None:
        self._pieces = pieces
        self.coarse = np.zeros(pieces.shape[1], bool)

    def of(self, node: ast.expr) -> Array:
        match node:
            case ast.Name(id="z"):
                return self._pieces
            case ast.UnaryOp(operand=operand):
                return -self.of(operand)[::-1]
            case ast.Call(func=ast.Name(id="when"), args=[margin, value]):
                return self._when(self.of(margin), value)
            case ast.BinOp(left=left, op=operator, right=right):
                return self._pairwise(type(operator), self.of(left), self.of(right))
            case ast.Call(func=ast.Name(id=name), args=[left, right]):
                return self._pairwise(name, self.of(left), self.of(right))
            case ast.Call(func=ast.Name(id=name), args=[argument]):
                return self._function(name, self.of(argument))
        return np.full((2, 1), evaluate(node, np.zeros(1)))

    def _pairwise(self, operator: object, left: Array, right: Array) -> Array:
        if operator is ast.Pow:
            return self._power(left, right)
        if operator is ast.Div:
            return _product(left, self._power(right, np.full((2, 1), -1.0)))
        if operator is ast.Mult:
            return _product(left, right)
        if operator in ("log_scaled_i", "log_scaled_k"):
            # Each is monotone once its scaling by exp(∓x) is undone.
            x, side = self._positive(right), 1 if operator == "log_scaled_i" else -1
            return np.sort(PAIRWISE[operator](left, x) + side * x, axis=0) - np.sort(side * x, axis=0)[::-1]
        if operator in ("max", "min"):
            self._isolate_zero(left - right[::-1])
        return PAIRWISE[operator](left, right[::-1] if operator is ast.Sub else right)

    def _when(self, margin: Array, node: ast.expr) -> Array:
        """What is switched off need not be resolved."""
        before = self.coarse.copy()
        value = self.of(node)
        self.coarse = before | self.coarse & (margin[1] > 0)
        self._isolate_zero(margin)
        with_zero = np.array([np.fmin(value[0], 0), np.fmax(value[1], 0)])
        return np.where(margin[0] > 0, value, np.where(margin[1] > 0, with_zero, 0))

    def _positive(self, x: Array) -> Array:
        """For a function that bends on the scale of its argument."""
        x = np.maximum(x, 0)
        self._resolve(np.log(x).clip(-700, 700))
        return x

    def _power(self, base: Array, exponent: Array) -> Array:
        size = _magnitude(base)
        logs = _product(exponent, np.log(size))
        # A small whole power makes nothing narrower than its base is.
        if not np.isin(exponent, range(9)).all():
            self._resolve(logs.clip(-700, 700))
        if (exponent[0] == exponent[1]).all() and (exponent % 2 == 1).all():
            through_pole = (exponent[0] < 0) & (size[0] == 0)
            return np.where(through_pole, [[-np.inf], [np.inf]], np.sort(base**exponent, axis=0))
        return np.exp(logs)

    def _function(self, name: str, x: Array) -> Array:
        function = FUNCTIONS[name]
        match name:
            case "sqrt":
                return self._power(x, np.full((2, 1), 0.5))
            case "abs" | "sign":
                self._isolate_zero(x)
            case "log":
                x = self._positive(x)
            case "gammaln":
                x = self._positive(x)
                return np.array([function(np.clip(_LEAST_GAMMA, *x)), function(x).max(axis=0)])
            case "sin" | "cos" | "tan":
                self.coarse |= x[1] - x[0] > 1
                return _periodic(name, x)
            case _:
                self._resolve(x)
        return function(_magnitude(x) if name in ("abs", "cosh") else x)

    def _resolve(self, exponent: Array) -> None:
        """To within 1 near zero, and to a share of its size further out."""
        exponent = exponent.clip(-_SATURATED, _SATURATED)
        self.coarse |= exponent[1] - exponent[0] > 1 + _magnitude(exponent)[0] / 2

    def _isolate_zero(self, x: Array) -> None:
        self.coarse |= (x[0] < 0) & (x[1] > 0)


def _magnitude(x: Array) -> Array:
    return np.array([np.maximum(np.maximum(x[0], -x[1]), 0), np.abs(x).max(axis=0)])


def _product(left: Array, right: Array) -> Array:
    corners = (left[:, None] * right).reshape(4, -1)
    return np.array([np.fmin.reduce(corners), np.fmax.reduce(corners)])


def _periodic(name: str, x: Array) -> Array:
    def passes(phase: float, period: float) -> Array:
        return floats(np.diff(np.floor((x - phase) / period), axis=0)[0])

    ends = np.sort(FUNCTIONS[name](x), axis=0)
    if name == "tan":
        return np.where(passes(np.pi / 2, np.pi), [[-np.inf], [np.inf]], ends)
    crest = np.pi / 2 if name == "sin" else 0
    return np.where([passes(crest + np.pi, 2 * np.pi), passes(crest, 2 * np.pi)], [[-1.0], [1.0]], ends)
