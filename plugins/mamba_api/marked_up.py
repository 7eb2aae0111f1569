"""A caller's text with markup in it: tagged as it reads, and answered in the caller's offsets."""

import json
from array import array
from itertools import accumulate

from mamba.budget import hold
from mamba.formats import Shown
from mamba.tagger import Matches, within_limit


class MatchesInPage:
    """As much of `Matches` as a reply needs."""

    def __init__(self, matches: Matches, shown: Shown) -> None:
        self._matches, self._shown = within_limit(matches), shown
        hold("the matches", 8 * len(matches))
        lengths = (end - start for start, end in (shown.in_page(m.start, m.end) for m in matches))
        self._totals = array("q", accumulate(lengths, initial=0))

    def __len__(self) -> int:
        return len(self._matches)

    def characters(self, start: int = 0, stop: int | None = None) -> int:
        """Each mention counts twice: as it was scanned, and with its markup."""
        start, stop, _ = slice(start, stop).indices(len(self))
        return self._matches.characters(start, stop) + self._totals[stop] - self._totals[start]

    def to_json(self, start: int = 0, stop: int | None = None) -> bytes:
        found = json.loads(self._matches.to_json(start, stop))
        for match in found:
            first, end = self._shown.in_page(match["start"], match["end"])
            match.update(start=first, end=end, text=self._shown.page[first:end])
        # A lone surrogate is written as its escape.
        text = json.dumps(found, ensure_ascii=False, separators=(",", ":"))
        return text.encode(errors="backslashreplace")
