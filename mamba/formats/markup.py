"""Turning marked-up text into plain text, block by block."""

import re
from collections.abc import Iterator
from html import unescape
from html.entities import html5

from mamba.batching import search_in_windows
from mamba.formats.superscripts import CONTEXT, marks_around

# What may stand between two citations of one list.
_BETWEEN_CITATIONS = re.compile(r"\s?[,;\u2010-\u2015\u2212-]?\s?")
_LINKED_NUMBERS = re.compile(r"\d[\d\s,\u2010-\u2015-]{0,40}")
_REFERRED_TO = re.compile(
    r"\b(?:fig|figure|table|eq|eqn|equation|section|chapter|file|box|scheme|step|page)s?\.?\s*\Z",
    re.IGNORECASE,
)


def collapsed(text: str) -> str:
    """Only the white space of the markup: no-break and thin spaces are the author's."""
    for layout in "\t\r\n\f":
        text = text.replace(layout, " ")
    while "  " in text:  # Each round halves every run, and makes no object for each.
        text = text.replace("  ", " ")
    return text.strip()


class Line:
    """Joins inline text, and sets apart the superscripts and citations in it."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        # The first piece of each superscript or citation, the piece after it, and which it is.
        self._marked: list[tuple[int, int, bool]] = []
        self._raised_from = self._raised_depth = 0
        self._link_from: int | None = None
        self._is_linked = False

    def add(self, text: str | None) -> None:
        if text:
            self._pieces.append(text)

    def end_word(self) -> None:
        if self._pieces and self._pieces[-1][-1].isalnum():
            self._pieces.append(" ")

    def superscript(self, starts: bool) -> None:
        """A superscript starts or ends. One within another is part of it."""
        if starts and not self._raised_depth:
            self._raised_from = len(self._pieces)
            self._is_linked = self._link_from == self._raised_from
        elif not starts and self._raised_depth == 1:
            self._mark(self._raised_from, self._is_linked)
        self._raised_depth = max(0, self._raised_depth + (1 if starts else -1))

    def link(self, starts: bool) -> None:
        """A link starts or ends. It is a citation if it is raised, or holds only numbers."""
        first, self._link_from = self._link_from, len(self._pieces) if starts else None
        if self._raised_depth:
            self._is_linked |= starts
        elif starts or first is None or first == len(self._pieces):
            return
        elif self._marked and self._marked[-1][1] > first:
            return  # It holds a superscript.
        elif self._is_citation(first):
            self._mark(first, True)
        elif first and (self._pieces[first - 1][-1] + self._pieces[first][0]).isalnum():
            self._pieces[first - 1] += " "

    def take(self) -> str:
        """The text so far. The next starts afresh."""
        if self._raised_depth:
            self._mark(self._raised_from, self._is_linked)
        text = "".join(self._with_marks() if self._marked else self._pieces)
        self._pieces, self._marked, self._raised_depth, self._link_from = [], [], 0, None
        return text

    def _mark(self, first: int, is_link: bool) -> None:
        pieces = self._pieces
        if first == len(pieces):
            return
        if self._marked:  # Typesetters split `2+` and `1,2` over several elements.
            start, end, was_link = self._marked[-1]
            is_list = is_link and was_link and end + 1 == first
            if end == first or (is_list and _BETWEEN_CITATIONS.fullmatch(pieces[end])):
                # A citation after a charge or an allele is no part of it.
                unlinked = pieces[first] if was_link else pieces[start]
                if is_link == was_link or _BETWEEN_CITATIONS.fullmatch(unlinked):
                    self._marked[-1] = start, len(pieces), is_link or was_link
                    return
        self._marked.append((first, len(pieces), is_link))

    def _is_citation(self, first: int) -> bool:
        before = self._pieces[first - 1][-CONTEXT:] if first else ""
        linked = "".join(self._pieces[first:]).strip()
        return bool(_LINKED_NUMBERS.fullmatch(linked)) and not _REFERRED_TO.search(before)

    def _with_marks(self) -> Iterator[str]:
        pieces, position, before = self._pieces, 0, ""
        for first, end, is_link in self._marked:
            plain, inside = "".join(pieces[position:first]), "".join(pieces[first:end])
            raised = inside.strip()
            lead, _, trail = inside.partition(raised) if raised else (inside, "", "")
            before = (before + plain[-CONTEXT:] + lead)[-CONTEXT:]
            after = trail + "".join(piece[:CONTEXT] for piece in pieces[end : end + 3])
            opening, closing = marks_around(before, raised, after, is_link) if raised else ("", "")
            written = f"{opening}{raised}{closing}{trail}"
            yield from (plain, lead, written)
            position, before = end, before + written[-CONTEXT:]
        yield from pieces[position:]


class Blocks(Line):
    """Gathers lines into the named parts that `Document.from_sections` takes."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[tuple[str, str]] = []

    def end_block(self, name: str) -> None:
        if text := collapsed(self.take()):
            self.parts.append((name, text))


# Only known names are tags, as `Apc<Min>` is an allele and `a<b and c>d` a comparison.
INLINE_TAGS = frozenset({
    "a", "abbrev", "alternatives", "b", "big", "bold", "cite", "code", "em", "email", "emph",
    "ext-link", "font", "i", "inf", "inline-formula", "inline-graphic", "it", "ital", "italic",
    "math", "mfenced", "mfrac", "mi", "mn", "mo", "monospace", "mover", "mrow", "mspace", "msqrt",
    "mstyle", "msub", "msubsup", "msup", "mtext", "named-content", "overline", "ovl", "roman", "sc",
    "scp", "semantics", "small", "span", "strong", "styled-content", "sub", "subscript", "tt", "u",
    "underline", "uri",
})  # fmt: skip
_BLOCK_TAGS = frozenset({
    "abstract", "abstracttext", "blockquote", "body", "caption", "dd", "disp-formula", "div", "dl",
    "dt", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "html", "label", "li", "list", "list-item",
    "ol", "p", "para", "sec", "section", "table", "tbody", "td", "th", "thead", "title", "tr", "ul",
})  # fmt: skip
_SPACE_TAGS = frozenset({"br", "break", "img"})
_RAISING_TAGS = frozenset({"sup", "superscript", "xref"})
_FORMULA_SOURCES = frozenset({"annotation", "tex-math"})
_TAGS = INLINE_TAGS | _BLOCK_TAGS | _SPACE_TAGS | _RAISING_TAGS | _FORMULA_SOURCES
_REACH = 3000  # How far a closing tag is looked for.
# Publishers escape their markup once too often, so a tag may stand between `&lt;` and `&gt;`.
# One class comes first, as a search for that is several times as fast as one for alternatives.
_MARKUP = re.compile(
    r"""[<&] (?: (?:(?<=<)|(?<=&)(?:amp;)?lt;)
          (?P<closes>/?) (?P<prefix>[a-z]\w{0,9}:)? (?P<tag>[a-z][a-z\d-]{0,20}+)
          (?:\s{1,40}+[\w:-]{1,40}+=(?:"[^"<>]{0,300}+"|'[^'<>]{0,300}+'|[\w\#%.:-]{1,99}+)){0,9}+
          \s{0,40}+ (?P<empty>/?) (?:>|&(?:amp;)?gt;)
      | (?<=&) (?:amp;){0,2} (?P<reference>\#\d{1,7}|\#x[\da-f]{1,6}|[a-z][a-z\d]{1,30});
      | (?<=<) !--[^<>]{0,1000}--> )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def may_have_inline_markup(text: str) -> bool:
    return "&" in text or ("<" in text and ">" in text)


def without_inline_markup(text: str) -> str:
    """A title or abstract without the HTML or JATS that a database left in it.

    Blocks are set apart by a blank line. A text without markup is returned as it is.
    """
    if not may_have_inline_markup(text):
        return text
    line, blocks, position, is_source = Line(), [], 0, False
    for found, tag in known_markup(text):
        if not is_source:
            line.add(text[position : found.start()])
        position = found.end()
        if found["reference"]:
            line.add("" if is_source else unescape(f"&{found['reference']};"))
        elif tag in _BLOCK_TAGS:
            blocks.append(collapsed(line.take()))
        elif tag in _SPACE_TAGS:
            line.add(" ")
        elif found["empty"]:
            continue
        elif tag in _FORMULA_SOURCES:
            is_source = not found["closes"] and _repeats_formula(text, found)
        elif tag == "xref":
            line.link(not found["closes"])
        elif tag in _RAISING_TAGS:
            line.superscript(not found["closes"])
    if not position:
        return text
    line.add(text[position:])
    if not blocks:
        return line.take()
    return "\n\n".join(filter(None, [*blocks, collapsed(line.take())]))


def known_markup(text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each character reference, comment and known tag, with the name of the tag."""
    position = 0
    while found := search_in_windows(_MARKUP, text, position):
        position, tag = found.end(), (found["tag"] or "").lower()
        if reference := found["reference"]:
            is_known = reference[0] == "#" or f"{reference};" in html5
        elif tag in ("a", "b", "i", "u") and not found["closes"]:  # As in `if a<b>c`.
            is_known = _is_closed(text, found)
        else:
            is_known = not tag or tag in _TAGS or (found["prefix"] or "") in ("jats:", "mml:")
        if is_known:
            yield found, tag


def _repeats_formula(text: str, opening: re.Match[str]) -> bool:
    """Whether this is the TeX of a formula that is also there as MathML."""
    near = text[max(0, opening.start() - _REACH) : opening.end() + _REACH]
    return "mi>" in near and _is_closed(text, opening)


def _is_closed(text: str, opening: re.Match[str]) -> bool:
    name = f"/{opening['prefix'] or ''}{opening['tag']}"
    near = text[opening.end() : opening.end() + _REACH]
    return f"{name}>" in near or f"{name}&" in near
