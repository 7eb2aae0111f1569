"""The compiled dictionary, and the kernel that finds its names in text."""

from mamba.tagger._kernel import FORMAT_VERSION, key_of, prune_xml, token_lines, tokens_of
from mamba.tagger.grounding import LONGEST_GROUNDED_NAME, Candidate, Grounder
from mamba.tagger.index import DamagedIndexError, Index
from mamba.tagger.jensenlab import JensenLabOptions, is_stop_text
from mamba.tagger.layout import TYPES, NameRule, Section
from mamba.tagger.results import Matches, Meanings, within_limit
from mamba.tagger.search import Search
from mamba.tagger.tagger import IndexTagger
from mamba.tagger.words import is_english_word
from mamba.tagger.writer import IndexWriter

__all__ = [
    "FORMAT_VERSION",
    "LONGEST_GROUNDED_NAME",
    "TYPES",
    "Candidate",
    "DamagedIndexError",
    "Grounder",
    "Index",
    "IndexTagger",
    "IndexWriter",
    "JensenLabOptions",
    "Matches",
    "Meanings",
    "NameRule",
    "Search",
    "Section",
    "fold",
    "is_english_word",
    "is_stop_text",
    "prune_xml",
    "token_lines",
    "tokenize",
    "within_limit",
]


def fold(text: str) -> str:
    """The form in which names are compared: folded, and without spaces and hyphens."""
    return key_of(text).decode("utf-8", "surrogatepass")


def tokenize(text: str) -> list[tuple[int, int, str, str]]:
    """Each word and punctuation mark as its start, end, folded form and the gap before it.

    A gap is `""`, `"-"`, `" "`, or a line feed if it holds a blank line.
    """
    return tokens_of(text)
