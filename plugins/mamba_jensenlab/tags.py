"""Keeps a scan out of a page's tags, comments, character references and scripts."""

import re

# Quotes swap states and `<` ends a tag, so no stretch is searched more than a few times.
_MARKUP = re.compile(
    r"""<(?: !--.*?(?:-->|\Z)
           | head(?=[\s>]).*?(?:</head\s*>|(?=<body)|\Z)
           | (pre|script|style|textarea)(?=[\s>]).*?(?:</\1\s*>|\Z)
           | [/!?]?[a-z](?:(?:[^<>"']|"[^"]*+"|'[^']*+')*+|[^<>]*+)> )
      | &\#?[a-z0-9]{2,8};""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE | re.ASCII,
)
_TAG_START = re.compile("<[/!?a-zA-Z]")


def may_have_markup(text: str) -> bool:
    """Many an abstract has `p<0.05`, and the full pattern takes as long as the scan."""
    first = text.find("<")
    return "&" in text or (first >= 0 and _TAG_START.search(text, first) is not None)


def without_markup(text: str) -> tuple[str, list[int]]:
    """The text with spaces for its markup, and the offsets that no match may cross."""
    breaks = []

    def blank(markup: re.Match[str]) -> str:
        breaks.append(markup.start())
        return " " * len(markup[0])

    return _MARKUP.sub(blank, text) if may_have_markup(text) else text, breaks
