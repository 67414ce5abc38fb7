"""A typed formula in z, as arithmetic and nothing else. Python only parses it: nothing is ever run."""

import ast
import warnings
from collections.abc import Callable

import numpy as np
from scipy import special

from priorscope.arrays import Array, floats
from priorscope.errors import InputError

LONGEST = 500

FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "abs": np.abs,
    "atan": np.arctan,
    "cos": np.cos,
    "cosh": np.cosh,
    "erf": special.erf,
    "exp": np.exp,
    "ln": np.log,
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
}
_CONSTANTS = {"pi": np.pi, "e": np.e}
VARIABLES = ("z", "x")
_SPELLINGS = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*", "π": "pi", "²": "**2"})


class Arithmetic:
    def __init__(self, text: str) -> None:
        if not isinstance(text, str) or len(text) > LONGEST:
            raise InputError(f"a formula must be text of at most {LONGEST} characters")
        try:
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(text.translate(_SPELLINGS).strip().lower(), mode="eval").body
            with np.errstate(all="ignore"):
                evaluate(self.tree, np.zeros(1))
        except (SyntaxError, RecursionError, MemoryError, OverflowError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(
                "the formula is not arithmetic: check its brackets, write products with *, and |z| as abs(z)"
            ) from None

    def log(self, z: Array) -> Array:
        """Its logarithm, which goes on where the value underflows. Quick, but differences cancel."""
        with np.errstate(all="ignore"):
            return floats(np.broadcast_to(_log(self.tree, z), z.shape))


def evaluate(node: ast.expr, z: Array) -> Array:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return np.array(float(number))
        case ast.Name(id=name) if name in (*VARIABLES, *_CONSTANTS):
            return z if name in VARIABLES else np.array(_CONSTANTS[name])
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            return -evaluate(operand, z) if isinstance(sign, ast.USub) else evaluate(operand, z)
        case ast.BinOp(left=left, op=operator, right=right) if type(operator) in PAIRWISE:
            return PAIRWISE[type(operator)](evaluate(left, z), evaluate(right, z))
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in FUNCTIONS:
            return FUNCTIONS[name](evaluate(argument, z))
        case ast.Call(func=ast.Name(id=name), args=[left, right], keywords=[]) if name in PAIRWISE:
            return PAIRWISE[name](evaluate(left, z), evaluate(right, z))
    allowed = ", ".join([*FUNCTIONS, "max", "min"])
    raise InputError(
        f"{ast.unparse(node)[:40]!r} is not allowed; a formula holds z, numbers, pi, e, "
        f"+ − * / ^ and {allowed}"
    )


def _log(node: ast.expr, z: Array) -> Array:
    found: Array | float = np.nan
    match node:
        case ast.Call(func=ast.Name(id="exp"), args=[argument]):
            return evaluate(argument, z)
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
