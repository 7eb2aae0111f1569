"""Matches as a pandas table, and as highlighted text."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING, Any

from mamba.errors import InputError
from mamba.mentions import Match
from mamba.tagger.layout import TYPES

if TYPE_CHECKING:
    from pandas import DataFrame

_LONGEST_SHOWN = 100_000
_HUES = (215, 290, 130, 0, 45, 180)


def frame_of(
    column: Any, tag_many: Callable[[Iterable[str]], Iterable[Sequence[Match]]]
) -> "DataFrame":
    import pandas as pd

    if isinstance(column, str | pd.DataFrame):
        raise InputError('give one column, such as frame["abstract"]')
    column = column if isinstance(column, pd.Series) else pd.Series(list(column), dtype=object)
    cells = zip(column, column.isna(), strict=True)
    texts = ("" if is_empty else str(cell) for cell, is_empty in cells)
    rows: list[int] = []
    found: list[Match] = []
    for row, matches in enumerate(tag_many(texts)):
        found += matches
        rows += [row] * len(matches)
    frame = pd.DataFrame(found, index=column.index.take(rows), columns=Match._fields)
    frame.insert(4, "id", [match.ids[0] if match.ids else None for match in found])
    return frame.astype({"start": int, "end": int, "score": float})


def highlighted(text: str, matches: Iterable[Match]) -> str:
    pieces: list[str] = []
    position = 0
    for (start, end), same_span in groupby(matches, lambda match: match[:2]):
        if position <= start and end <= _LONGEST_SHOWN:
            pieces += escape(text[position:start]), _mark(list(same_span))
            position = end
    pieces += escape(text[position:_LONGEST_SHOWN]), " …" * (len(text) > _LONGEST_SHOWN)
    # The classes keep a notebook from reading dollar signs as formulas.
    opening = '<div class="tex2jax_ignore mathjax_ignore" style="white-space: pre-wrap">'
    return f"{opening}{''.join(pieces)}</div>"


def _mark(matches: list[Match]) -> str:
    kind = matches[0].type
    hue = _HUES[TYPES.index(kind)] if kind in TYPES else zlib.crc32(ascii(kind).encode()) % 360
    title = "\n".join(f"{match.type} {' '.join(match.ids[:4])} {match.name}" for match in matches)
    return (
        f'<mark title="{escape(title)}" style="background: hsl({hue} 80% 85%); color: black">'
        f"{escape(matches[0].text)}</mark>"
    )
