"""The functions that a formula may use, each defined by the few that `arithmetic` evaluates."""

import ast
from functools import reduce
from typing import NamedTuple

from priorscope.errors import InputError


class Node(NamedTuple):
    """A formula as it was typed: an operator or a function with its operands, a number or a name."""

    word: str
    operands: tuple["Node", ...] = ()


CONSTANTS = ("e", "pi")
CONDITIONS = {"<": "y - x", "≤": "y - x", "and": "min(x, y)", "or": "max(x, y)", "not": "-x"}
"""Each as a margin that is positive where it holds."""
_OPERATORS = {"+": "x + y", "-": "x - y", "*": "x * y", "/": "x / y", "^": "x ** y", "minus": "-x"}
_BASIC = (
    "abs",
    "atan",
    "cos",
    "cosh",
    "erf",
    "exp",
    "gammaln",
    "log",
    "sign",
    "sin",
    "sinh",
    "sqrt",
    "tan",
    "tanh",
)
FUNCTIONS = {name: f"{name}(x)" for name in _BASIC} | {
    "acos": "pi/2 - atan(x/sqrt(1 - x**2))",
    "acosh": "log(x + sqrt(x**2 - 1))",
    "asin": "atan(x/sqrt(1 - x**2))",
    "asinh": "sign(x)*log(abs(x) + sqrt(x**2 + 1))",
    "atanh": "(log(1 + x) - log(1 - x))/2",
    "besseli": "exp(y + log_scaled_i(x, y))",
    "besselk": "exp(-y + log_scaled_k(x, y))",
    "beta": "exp(gammaln(x) + gammaln(y) - gammaln(x + y))",
    "cbrt": "sign(x)*abs(x)**(1/3)",
    "cot": "cos(x)/sin(x)",
    "coth": "1/tanh(x)",
    "csc": "1/sin(x)",
    "csch": "1/sinh(x)",
    "erfc": "1 - erf(x)",
    "expm1": "exp(x) - 1",
    "factorial": "exp(gammaln(x + 1))",
    "gamma": "exp(gammaln(x))",
    "heaviside": "when(x, 1)",
    "hypot": "sqrt(x**2 + y**2)",
    "i0": "exp(abs(x) + log_scaled_i(0, abs(x)))",
    "i1": "sign(x)*exp(abs(x) + log_scaled_i(1, abs(x)))",
    "k0": "exp(-x + log_scaled_k(0, x))",
    "k1": "exp(-x + log_scaled_k(1, x))",
    "log10": "log(x)/log(10)",
    "log1p": "log(1 + x)",
    "log2": "log(x)/log(2)",
    "max": "max(x, y)",
    "min": "min(x, y)",
    "normcdf": "(1 + erf(x/sqrt(2)))/2",
    "normpdf": "exp(-x**2/2)/sqrt(2*pi)",
    "pow": "x ** y",
    "sec": "1/cos(x)",
    "sech": "1/cosh(x)",
    "sigmoid": "1/(1 + exp(-x))",
    "sinc": "sin(pi*x)/(pi*x)",
    "square": "x**2",
    "where": "when(x, y) + when(-x, w)",
}
ALIASES = {
    **{f"arc{name[1:]}": name for name in ("acos", "acosh", "asin", "asinh", "atan", "atanh")},
    **dict.fromkeys(("absolute", "fabs"), "abs"),
    **dict.fromkeys(("lgamma", "loggamma"), "gammaln"),
    **dict.fromkeys(("ndtr", "pnorm"), "normcdf"),
    **dict.fromkeys(("expit", "logistic"), "sigmoid"),
    **{"dnorm": "normpdf", "ifelse": "where", "iv": "besseli", "kv": "besselk", "ln": "log"},
    **{"maximum": "max", "minimum": "min", "power": "pow", "sgn": "sign", "step": "heaviside"},
}
_TEMPLATES = {
    word: ast.parse(text, mode="eval").body for word, text in (CONDITIONS | _OPERATORS | FUNCTIONS).items()
}
_PLACES = ("x", "y", "w")
# Definitions repeat their operands, so nesting them multiplies the work.
_MOST_STEPS = 2000


def arity(function: str) -> int:
    return len(
        {each.id for each in ast.walk(_TEMPLATES[function]) if isinstance(each, ast.Name)} & {*_PLACES}
    )


def is_number(node: Node) -> bool:
    return node.word[0] in "0123456789."


def variables(node: Node) -> list[str]:
    if node.operands:
        return list(dict.fromkeys(name for each in node.operands for name in variables(each)))
    return [] if is_number(node) or node.word in CONSTANTS else [node.word]


def factors(node: Node) -> list[Node]:
    return [factor for each in node.operands for factor in factors(each)] if node.word == "*" else [node]


def spelt_out(node: Node) -> ast.expr:
    """In z and the basic functions. A condition switches off its whole product, defined there or not."""
    if not node.operands:
        if is_number(node):
            return ast.Constant(float(node.word))
        return ast.Name(node.word if node.word in CONSTANTS else "z")
    if switches := [each for each in factors(node) if each.word in CONDITIONS]:
        rest = [each for each in factors(node) if each.word not in CONDITIONS] or [Node("1")]
        margin = _margin(reduce(lambda one, other: Node("and", (one, other)), switches))
        product = spelt_out(reduce(lambda one, other: Node("*", (one, other)), rest))
        return ast.Call(ast.Name("when"), [margin, product], [])
    if node.word in ("besseli", "besselk") and variables(node.operands[0]):
        raise InputError(f"the order of {node.word} must be a number, and comes first")
    first = _margin if node.word == "where" else spelt_out
    return _filled(node.word, [first(node.operands[0]), *map(spelt_out, node.operands[1:])])


def _margin(node: Node) -> ast.expr:
    if node.word not in CONDITIONS:
        raise InputError("a condition compares two things, as in z > 0")
    return _filled(node.word, [(spelt_out if node.word in "<≤" else _margin)(each) for each in node.operands])


def _filled(word: str, operands: list[ast.expr]) -> ast.expr:
    def fill(template: ast.expr) -> ast.expr:
        match template:
            case ast.Name(id=name) if name in _PLACES:
                return operands[_PLACES.index(name)]
            case ast.UnaryOp(op=sign, operand=operand):
                return ast.UnaryOp(sign, fill(operand))
            case ast.BinOp(left=left, op=operator, right=right):
                return ast.BinOp(fill(left), operator, fill(right))
            case ast.Call(func=function, args=arguments):
                return ast.Call(function, list(map(fill, arguments)), [])
        return template

    tree = fill(_TEMPLATES[word])
    if sum(1 for _ in ast.walk(tree)) > _MOST_STEPS:
        raise InputError("the formula nests too many special functions")
    return tree
