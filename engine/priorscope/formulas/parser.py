"""Reads a formula by recursive descent. Nothing is ever run, and a spelling with two readings is refused."""

import difflib
from functools import reduce
from typing import NoReturn

from priorscope.errors import InputError
from priorscope.formulas.definitions import CONDITIONS, FUNCTIONS, Node, arity, variables
from priorscope.formulas.spelling import KEYWORDS, words

LONGEST = 500
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_CONNECTIVES = set(KEYWORDS) - {"frac", "root"}
_TURNED = {">": "<", "≥": "≤"}


def parse(text: str) -> Node:
    if not isinstance(text, str) or len(text) > LONGEST:
        raise InputError(f"a formula must be text of at most {LONGEST} characters")
    try:
        return _Parser(words(text)).formula()
    except RecursionError:
        raise InputError("the formula is nested too deeply") from None


def _node(word: str, *operands: Node) -> Node:
    return Node(word, operands)


class _Parser:
    """Each method reads one level of precedence, from the loosest to the tightest."""

    def __init__(self, words: list[str]) -> None:
        self._words, self._at = words, 0
        self._closer = ""

    @property
    def _next(self) -> str:
        return self._words[self._at] if self._at < len(self._words) else ""

    def _take(self, *expected: str) -> str:
        word = self._next if self._next in expected else ""
        self._at += bool(word)
        return word

    def _since(self, start: int) -> str:
        return "".join(self._words[start : self._at])

    def formula(self) -> Node:
        node = self._choice()
        while self._take(",", "for"):
            self._take("for", "if")
            if (condition := self._either()).word not in CONDITIONS:
                raise InputError("only a condition, such as z > 0, may follow a comma; decimals take a point")
            node = _node("*", node, condition)
        if self._next:
            self._refuse()
        names = variables(node)
        if len(names) > 1 and sorted(names) != ["x", "z"]:
            self._refuse_names(names)
        return node

    def _choice(self) -> Node:
        node = self._either()
        if not self._take("if"):
            return node
        condition = self._either()
        return (
            _node("where", condition, node, self._choice())
            if self._take("else")
            else _node("*", node, condition)
        )

    def _either(self) -> Node:
        node = self._both()
        while self._take("or") or (self._is_or(node) and self._take("|")):
            self._take("|")
            node = _node("or", node, self._both())
        return node

    def _is_or(self, left: Node) -> bool:
        return self._next == "|" and self._closer != "|" and left.word in CONDITIONS

    def _both(self) -> Node:
        node = self._comparison()
        while self._take("and"):
            node = _node("and", node, self._comparison())
        return node

    def _comparison(self) -> Node:
        if self._take("not"):
            return _node("not", self._comparison())
        left, links = self._sum(), []
        while sign := self._take("<", "≤", *_TURNED):
            right = self._sum()
            links.append(_node(_TURNED[sign], right, left) if sign in _TURNED else _node(sign, left, right))
            left = right
        return reduce(lambda one, other: _node("and", one, other), links) if links else left

    def _sum(self) -> Node:
        node = self._product()
        while sign := self._take("+", "-"):
            node = _node(sign, node, self._product())
        return node

    def _product(self) -> Node:
        first, node, divisor, start = self._at, self._signed(), None, 0
        while True:
            if sign := self._take("*", "/"):
                start, right = self._at, self._signed()
                node, divisor = _node(sign, node, right), right if sign == "/" else None
            elif self._starts_factor() and not self._is_or(node):
                below, middle, is_exponential = self._since(start), self._at, self._next in ("exp", "e")
                node = _node("*", node, self._power())
                # Nobody means to divide by the exponential in 1/sqrt(2pi) exp(-z^2/2).
                if divisor and (variables(divisor) or not is_exponential):
                    above, after = "".join(self._words[first:start]), self._since(middle)
                    _two_readings(
                        self._since(first), f"({above}{below})*{after}", f"{above}({below}*{after})"
                    )
                divisor = None
            else:
                return node

    def _starts_factor(self) -> bool:
        word = self._next
        if word[:1].isalpha():
            return word not in _CONNECTIVES
        is_indicator = word == "1" and self._words[self._at + 1 : self._at + 2] in (["("], ["["], ["{"])
        return word in _BRACKETS or is_indicator or (word == "|" and self._closer != "|")

    def _signed(self) -> Node:
        if sign := self._take("+", "-"):
            return _node("minus", self._signed()) if sign == "-" else self._signed()
        return self._power()

    def _power(self) -> Node:
        first, node = self._at, self._atom()
        if self._take("!"):
            node = _node("factorial", node)
        base = self._since(first)
        if not self._take("^"):
            return node
        start, is_bracketed = self._at, self._next in _BRACKETS
        exponent = self._signed()
        is_open = not (is_bracketed or variables(node) or variables(exponent))
        if is_open and self._starts_factor() and self._next not in (*FUNCTIONS, "e", "frac"):
            above, middle, after = self._since(start), self._at, self._power()
            if variables(after):
                rest = self._since(middle)
                _two_readings(f"{base}^{above}{rest}", f"{base}^({above}*{rest})", f"({base}^{above})*{rest}")
            self._at = middle
        return _node("exp", exponent) if node == Node("e") else _node("^", node, exponent)

    def _atom(self) -> Node:
        word = self._next
        if word in _BRACKETS or word == "|":
            return self._single(self._enclosed(), word)
        if not word.lstrip(".")[:1].isalnum() or word in _CONNECTIVES:
            self._refuse()
        self._at += 1
        if word == "frac":
            return _node("/", self._atom(), self._atom())
        if word == "root":
            degree = self._atom()
            return _node("^", self._atom(), _node("/", Node("1"), degree))
        if word in FUNCTIONS:
            return self._call(word)
        return self._atom() if word == "1" and self._holds_condition() else Node(word)

    def _holds_condition(self) -> bool:
        """Whether the 1 just read is that of an indicator, 1{z > 0}."""
        closer = _BRACKETS.get(self._next)
        rest = self._words[self._at :]
        return closer in rest and bool({"<", "≤", *_TURNED} & {*rest[: rest.index(closer)]})

    def _enclosed(self) -> list[Node]:
        opener, outer = self._next, self._closer
        self._at, self._closer = self._at + 1, _BRACKETS.get(opener, "|")
        nodes = [self._choice()]
        while self._take(","):
            nodes.append(self._choice())
        if not self._take(self._closer):
            self._refuse()
        self._closer = outer
        return nodes

    def _single(self, nodes: list[Node], opener: str) -> Node:
        if len(nodes) > 1:
            raise InputError("a comma stands where no function takes two values; decimals take a point")
        if opener == "|" and not variables(nodes[0]) and self._starts_factor():
            raise InputError("these bars can pair up in two ways; write the outer ones as abs(…)")
        return _node("abs", *nodes) if opener == "|" else nodes[0]

    def _call(self, function: str) -> Node:
        power = self._signed_atom() if self._take("^") else None
        if power and power.word == "minus":
            _two_readings(f"{function}^-1", f"1/{function}(…)", f"the inverse function, a{function}(…)")
        operands = self._enclosed() if self._next in _BRACKETS else [self._bare_argument(function)]
        if function in ("max", "min") and len(operands) > 2:
            operands = [reduce(lambda one, other: _node(function, one, other), operands[:-1]), operands[-1]]
        if len(operands) != arity(function):
            hint = "; decimals take a point" if len(operands) > arity(function) else ""
            count = ("one value", "two values", "three values")[arity(function) - 1]
            raise InputError(f"{function} takes {count}, and not {len(operands)}{hint}")
        node = _node(function, *operands)
        return _node("^", node, power) if power else node

    def _signed_atom(self) -> Node:
        return _node("minus", self._atom()) if self._take("-") else self._atom()

    def _bare_argument(self, function: str) -> Node:
        """As in cos 2z and √z."""
        start, node = self._at, self._power()
        while function != "sqrt" and not variables(node) and self._starts_factor():
            node = _node("*", node, self._power())
        follows = self._next == "/" or (self._starts_factor() and self._next not in (*FUNCTIONS, "e"))
        if follows and (function != "sqrt" or not variables(node)):
            given = self._since(start)
            _two_readings(
                f"{function} {given}{self._next}…",
                f"{function}({given}){self._next}…",
                f"{function}({given}{self._next}…)",
            )
        return node

    def _refuse(self) -> NoReturn:
        before = "".join(self._words[max(self._at - 6, 0) : self._at])
        if not self._next:
            missing = f"a closing {self._closer}" if self._closer and before[-1] not in "+-*/^" else "its end"
            raise InputError(f"the formula lacks {missing}" if before else "the formula is empty")
        hint = "; put * or ^ before a number" if self._next[0].isdigit() else ""
        place = f"after {before}" if before else "first"
        raise InputError(f"the formula is not arithmetic: {self._next!r} cannot stand {place}{hint}")

    def _refuse_names(self, names: list[str]) -> NoReturn:
        for name, after in zip(self._words, self._words[1:], strict=False):
            if name in names and after == "(" and len(name) > 1:
                close = difflib.get_close_matches(name, FUNCTIONS, n=1)
                hint = (
                    f"did you mean {close[0]}?"
                    if close
                    else f"a formula knows {', '.join(sorted(FUNCTIONS))}"
                )
                raise InputError(f"{name[:40]!r} is not a known function; {hint}")
        named = " and ".join(names[:4])
        raise InputError(f"a formula has one variable, but this names {named}; put in each parameter's value")


def _two_readings(typed: str, one: str, other: str) -> NoReturn:
    raise InputError(f"{typed} has two readings: write {one} or {other}")
