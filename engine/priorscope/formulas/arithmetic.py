"""The value of a formula in z, made of the basic functions to which `definitions` reduces all others."""

import ast
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import special

from priorscope.arrays import Array, floats
from priorscope.formulas.definitions import spelt_out
from priorscope.formulas.parser import parse

# Past this SciPy's scaled Bessel functions give up, and they fall as 1/√x to eight digits.
_LARGEST_BESSEL = 1e8


def _log_scaled_bessel(scaled: Callable[[Array, Array], Array], order: Array, x: Array) -> Array:
    held = np.minimum(x, _LARGEST_BESSEL)
    return floats(np.log(scaled(order, held)) - np.log(np.maximum(x / _LARGEST_BESSEL, 1)) / 2)


FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "abs": np.abs,
    "atan": np.arctan,
    "cos": np.cos,
    "cosh": np.cosh,
    "erf": special.erf,
    "exp": np.exp,
    "gammaln": lambda x: np.where(x >= 0, special.gammaln(x), np.nan),
    "log": np.log,
    "sign": np.sign,
    "sin": np.sin,
    "sinh": np.sinh,
    "sqrt": np.sqrt,
    "tan": np.tan,
    "tanh": np.tanh,
}
PAIRWISE: dict[object, Callable[[Array, Array], Array]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    "max": np.maximum,
    "min": np.minimum,
    "log_scaled_i": partial(_log_scaled_bessel, special.ive),
    "log_scaled_k": partial(_log_scaled_bessel, special.kve),
    "when": lambda margin, value: np.where(margin > 0, value, 0),
}
_CONSTANTS = {"pi": np.pi, "e": np.e}


class Arithmetic:
    def __init__(self, text: str) -> None:
        self.tree = spelt_out(parse(text))

    def log(self, z: Array) -> Array:
        """Its logarithm, which goes on where the value underflows. Quick, but differences cancel."""
        with np.errstate(all="ignore"):
            return floats(np.broadcast_to(_log(self.tree, z), z.shape))


def evaluate(node: ast.expr, z: Array) -> Array:
    match node:
        case ast.Constant(value=int() | float() as number):
            return np.array(float(number))
        case ast.Name(id=name):
            return z if name == "z" else np.array(_CONSTANTS[name])
        case ast.UnaryOp(operand=operand):
            return -evaluate(operand, z)
        case ast.BinOp(left=left, op=operator, right=right):
            return PAIRWISE[type(operator)](evaluate(left, z), evaluate(right, z))
        case ast.Call(func=ast.Name(id=name), args=[argument]):
            return FUNCTIONS[name](evaluate(argument, z))
        case ast.Call(func=ast.Name(id=name), args=[left, right]):
            return PAIRWISE[name](evaluate(left, z), evaluate(right, z))
    raise AssertionError(node)


def _log(node: ast.expr, z: Array) -> Array:
    found: Array | float = np.nan
    match node:
        case ast.Call(func=ast.Name(id="exp"), args=[argument]):
            return evaluate(argument, z)
        case ast.Call(func=ast.Name(id="when"), args=[margin, value]):
            return np.where(evaluate(margin, z) > 0, _log(value, z), -np.inf)
        case ast.Call(func=ast.Name(id="cosh"), args=[argument]):
            found = np.logaddexp(evaluate(argument, z), -evaluate(argument, z)) - np.log(2)
        case ast.BinOp(left=left, op=ast.Mult() | ast.Div() as operator, right=right):
            found = _log(left, z) + (1 if isinstance(operator, ast.Mult) else -1) * _log(right, z)
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            found = np.logaddexp(_log(left, z), _log(right, z))
        case ast.BinOp(left=left, op=ast.Pow(), right=right):
            found = _log(left, z) * evaluate(right, z)
    # The rules above need positive parts.
    return (
        np.where(np.isnan(found), np.log(evaluate(node, z)), found)
        if np.isnan(found).any()
        else floats(found)
    )
