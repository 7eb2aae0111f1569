"""The table that `make bench` prints."""

from collections.abc import Sequence
from typing import NamedTuple


class Row(NamedTuple):
    measure: str
    result: str
    baseline: str
    target: str


_HEAD = Row("Measure", "Result", "Against", "Target")


def judged(result: str, is_met: bool) -> str:
    return result if is_met else f"{result}, MISSED"


def rate_row(measure: str, rate: float, against: str, base: float, least: float = 0) -> Row:
    result = judged(f"{rate / base:.2f} ({rate:,.0f}/s)", rate / base >= least)
    return Row(measure, result, f"{against}, {base:,.0f}/s", f"{least:g}" if least else "")


def time_row(measure: str, seconds: float, against: str, base: float, most: float) -> Row:
    result = judged(f"{seconds / base:.2f} ({seconds:.2f} s)", seconds / base <= most)
    return Row(measure, result, f"{against}, {base:.2f} s", f"at most {most:g}")


def as_markdown(rows: Sequence[Row]) -> str:
    lines = [_HEAD, ["---"] * len(_HEAD), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
