"""The replies of the JensenLab tagger, as strings. Nothing here imports the server."""

from collections.abc import Sequence
from typing import Any

#: Begins with the numeric type and the identifier.
Candidate = Sequence[Any]
#: In text order: start, end and candidates. Offsets are code points, and the end is exclusive.
Mentions = Sequence[tuple[int, int, Sequence[Candidate]]]
