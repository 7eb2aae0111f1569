"""The CSS of a match, chosen by rules such as `x >= 0`. A rule is parsed, and never run."""

import ast
import operator
from collections.abc import Callable, Collection, Mapping

from mamba.errors import InputError

Rule = Callable[[int], bool]

_LONGEST_RULE = 1000
_COMPARISONS: dict[type[ast.cmpop], Callable[[int, int], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Styles:
    """`css` and `rules` are keyed by priority, lowest first. CSS without a rule always fits."""

    def __init__(
        self, css: Mapping[int, str] | None = None, rules: Mapping[int, str] | None = None
    ) -> None:
        parsed = {priority: parse_rule(rule) for priority, rule in (rules or {}).items()}
        self._choices = [
            (style, parsed.get(priority)) for priority, style in sorted((css or {}).items())
        ]

    def of(self, types: Collection[int]) -> str:
        for style, rule in self._choices:
            if rule is None or any(map(rule, types)):
                return style
        return ""


def parse_rule(text: str) -> Rule:
    try:
        if len(text) > _LONGEST_RULE:
            raise ValueError
        return _rule(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(
            f"the rule {text[:80]!r} is not understood; a rule compares x with whole numbers, "
            "as in `x == -1`, `-24 <= x <= -21` or `x > 0 or x in (-2, -3)`"
        ) from None


def _rule(node: ast.expr) -> Rule:
    match node:
        case ast.Constant(value=bool(truth)):
            return lambda x: truth
        case ast.UnaryOp(op=ast.Not()):
            negated = _rule(node.operand)
            return lambda x: not negated(x)
        case ast.BoolOp():
            join = all if isinstance(node.op, ast.And) else any
            parts = [_rule(value) for value in node.values]
            return lambda x: join(part(x) for part in parts)
        case ast.Compare():
            lefts = [node.left, *node.comparators]
            links = list(map(_comparison, lefts, node.ops, node.comparators))
            return lambda x: all(link(x) for link in links)
    raise ValueError


def _comparison(left: ast.expr, sign: ast.cmpop, right: ast.expr) -> Rule:
    value = _number(left)
    if isinstance(sign, ast.In | ast.NotIn) and isinstance(right, ast.Tuple | ast.List | ast.Set):
        members = [_number(member) for member in right.elts]
        wanted = isinstance(sign, ast.In)
        return lambda x: any(value(x) == member(x) for member in members) == wanted
    if compare := _COMPARISONS.get(type(sign)):
        other = _number(right)
        return lambda x: compare(value(x), other(x))
    raise ValueError


def _number(node: ast.expr) -> Callable[[int], int]:
    match node:
        case ast.Name(id="x"):
            return lambda x: x
        case ast.Constant(value=int(number)):
            return lambda x: number
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(number))):
            return lambda x: -number
    raise ValueError
