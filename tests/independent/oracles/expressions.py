"""Integer expressions, as the manual defines them."""

import math
import operator
import re
from collections.abc import Callable

from oracles.effort import Refused

Names = dict[str, int]
Expression = Callable[[Names], int]

TOKEN = re.compile(r"\s*(\d+(?:e\d+)?|[a-z]+|==|!=|<=|>=|&&|\|\||[-+*/%^(),<>!])")
TESTS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
         ">": operator.gt, ">=": operator.ge}
SUMS = {"+": operator.add, "-": operator.sub}


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise Refused("a negative exponent")
    return int(base**exponent)


def binomial(top: int, k: int) -> int:
    """As in PARI/GP, the top may be negative."""
    return math.prod(range(top - k + 1, top + 1)) // math.factorial(k) if k >= 0 else 0


FUNCTIONS: dict[str, tuple[int, Callable[..., int]]] = {
    "abs": (1, abs), "min": (2, min), "max": (2, max), "binomial": (2, binomial)}


def applied(function: Callable[..., int], *parts: Expression) -> Expression:
    return lambda names: int(function(*(part(names) for part in parts)))


def chosen(test: Expression, yes: Expression, no: Expression) -> Expression:
    return lambda names: yes(names) if test(names) else no(names)


class Parser:
    """Recursive descent, from the loosest operator to the tightest."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[str] = TOKEN.findall(text)
        if "".join(self.tokens) != "".join(text.split()):
            raise Refused(f"cannot read {text!r}")

    def peek(self) -> str:
        return self.tokens[0] if self.tokens else ""

    def take(self, expected: str | None = None) -> str:
        if not self.tokens or expected not in (None, self.tokens[0]):
            raise Refused(f"cannot read {self.text!r}")
        return self.tokens.pop(0)

    def logic(self) -> Expression:
        # READING: C and PARI/GP rank && and || differently, so a bare mixture is refused.
        left, first = self.test(), self.peek()
        while self.peek() in ("&&", "||"):
            self.take(first)
            right = applied(bool, self.test())
            left = chosen(left, right, lambda _: 0) if first == "&&" else chosen(left, lambda _: 1, right)
        return left

    def test(self) -> Expression:
        # READING: a<b<c is refused.
        left = self.sum()
        return applied(TESTS[self.take()], left, self.sum()) if self.peek() in TESTS else left

    def sum(self) -> Expression:
        left = self.product()
        while self.peek() in SUMS:
            left = applied(SUMS[self.take()], left, self.product())
        return left

    def product(self) -> Expression:
        # READING: 2n and 2(n-1) are products, and rank with *.
        left = self.signed()
        while self.peek() in ("*", "%", "(") or self.peek().isalpha():
            if self.peek() in ("*", "%") and self.take() == "%":
                left = applied(lambda a, b: a % abs(b), left, self.signed())
            else:
                left = applied(operator.mul, left, self.signed())
        return left

    def signed(self) -> Expression:
        if self.peek() == "-":
            self.take()
            return applied(operator.neg, self.signed())
        base = self.atom()
        if self.peek() != "^":
            return base
        self.take()
        return applied(power, base, self.signed())

    def atom(self) -> Expression:
        token = self.take()
        if token[0].isdigit():
            digits, _, exponent = token.partition("e")
            return lambda _: int(digits) * power(10, int(exponent or 0))
        if token == "!":  # As in PARI/GP, it binds tighter than ^.
            return applied(operator.not_, self.atom())
        if token == "(":
            inner = self.logic()
            self.take(")")
            return inner
        if token in ("floor", "ceil"):
            # READING: only a product may stand above the stroke: floor(n+1/2) is refused.
            self.take("(")
            top = self.product()
            self.take("/")
            bottom = self.signed()
            self.take(")")
            return applied(operator.floordiv if token == "floor" else lambda a, b: -(-a // b), top, bottom)
        if token == "if":
            return chosen(*self.arguments(3))
        if token in FUNCTIONS:
            arity, function = FUNCTIONS[token]
            return applied(function, *self.arguments(arity))

        def variable(names: Names) -> int:
            if token not in names:
                raise Refused(f"{token!r} has no value in {self.text!r}")
            return names[token]

        return variable

    def arguments(self, arity: int) -> list[Expression]:
        found = []
        for opening in "(" + "," * (arity - 1):
            self.take(opening)
            found.append(self.logic())
        self.take(")")
        return found


def expression(text: str) -> Expression:
    parser = Parser(text)
    parsed = parser.logic()
    if parser.tokens:
        raise Refused(f"cannot read {text!r}")
    return parsed


def split(text: str, separator: str) -> list[str]:
    """Splits outside parentheses. READING: the x of `max(` separates nothing either."""
    parts, depth = [""], 0
    for at, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        in_max = at >= 2 and text.startswith("max(", at - 2)
        if character == separator and depth == 0 and not in_max:
            parts.append("")
        else:
            parts[-1] += character
    return parts


def values(text: str, separator: str, names: Names) -> list[int]:
    return [expression(part)(names) for part in split(text, separator)]
