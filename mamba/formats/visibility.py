"""What an HTML page shows, as far as its markup alone can tell. Tags are in lower case."""

import re
from collections.abc import Mapping

_NEVER_SHOWN = frozenset({
    "audio", "canvas", "datalist", "desc", "iframe", "metadata", "noembed", "noframes", "noscript",
    "rp", "script", "style", "template", "title", "video", "annotation", "annotation-xml",
})  # fmt: skip
# These hold nothing, though a parser from before HTML5 puts the text after some of them inside.
_VOID = frozenset({
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr",
})  # fmt: skip
# A browser runs an element that it does not know into the text around it.
_BLOCKS = frozenset({
    "address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd",
    "details", "dialog", "dir", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer",
    "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hgroup", "hr", "html", "legend", "li",
    "main", "menu", "nav", "ol", "optgroup", "option", "p", "pre", "section", "select", "summary",
    "table", "tbody", "td", "text", "textarea", "tfoot", "th", "thead", "tr", "ul",
})  # fmt: skip
_HIDING_STYLE = re.compile(
    r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*(hidden|collapse))\b", re.IGNORECASE
)
_RAISING_STYLE = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_RAISING_CLASSES = frozenset({"sup", "superscript"})


def is_hidden(tag: str, attributes: Mapping[str, str]) -> bool:
    """Whether an element shows none of the text within it."""
    return tag not in _VOID and (
        tag in _NEVER_SHOWN
        or "hidden" in attributes
        or (tag == "dialog" and "open" not in attributes)
        or bool(_HIDING_STYLE.search(attributes.get("style", "")))
    )


def is_block(tag: str) -> bool:
    """Whether an element's text stands apart from what is before and after it."""
    return tag in _BLOCKS


def is_raised(tag: str, attributes: Mapping[str, str]) -> bool:
    """Whether an element is a superscript. Some publishers use a class or a style for one."""
    return (
        tag == "sup"
        or not _RAISING_CLASSES.isdisjoint(attributes.get("class", "").split())
        or ("style" in attributes and bool(_RAISING_STYLE.search(attributes["style"])))
    )


def is_note_link(tag: str, attributes: Mapping[str, str]) -> bool:
    """Whether an element links to a place within a page, as a citation does."""
    return tag == "a" and "#" in attributes.get("href", "")
