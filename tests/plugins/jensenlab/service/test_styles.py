import pytest

from mamba.errors import InputError
from mamba_jensenlab.styles import Styles, parse_rule

TYPES = [9606, 0, -1, -21, -24, -25]


@pytest.mark.parametrize(
    ("rule", "holds_for"),
    [
        ("x >= 0", [9606, 0]),
        (" x==-1 ", [-1]),
        ("-24 <= x <= -21", [-21, -24]),
        ("x > 0 or x in (-1, -25)", [9606, -1, -25]),
        ("not (x < -1) and x not in [0]", [9606, -1]),
        ("True", TYPES),
    ],
)
def test_rules(rule, holds_for):
    assert list(filter(parse_rule(rule), TYPES)) == holds_for


@pytest.mark.parametrize(
    "rule",
    ["open('f')", "x.real == 1", "y == 1", "x == 9**9**9", "x = 1", "x in 1", "(" * 900, "\0", ""],
    ids=lambda rule: repr(rule[:12]),
)
def test_anything_but_comparisons_is_refused(rule):
    with pytest.raises(InputError, match="compares x with whole numbers"):
        parse_rule(rule)


def test_the_lowest_number_that_fits_any_type_wins():
    styles = Styles({10: "rest", 9: "disease", 2: "gene"}, {9: "x == -26", 2: "x > 0"})
    assert [styles.of(types) for types in ([-26, 9606], [-26], [-1])] == ["gene", "disease", "rest"]
    assert Styles({1: "gene"}, {1: "x > 0"}).of([-1]) == ""
