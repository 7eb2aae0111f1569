"""The text that a BibTeX field prints.

Exports are seldom valid LaTeX: a parser would take the rest of "50% of" for a comment. So each
command is replaced by itself, and pylatexenc only says which character it stands for.
"""

import re
from functools import cache
from typing import Any
from unicodedata import normalize

_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdck",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328",
        strict=True,
    )
)
# Those that pylatexenc lacks or gives otherwise.
_SYMBOLS = {"textless": "<", "textgreater": ">", "-": "", "/": "", "\\": " ", ",": " ", " ": " "}
_TOKEN = re.compile(
    r"""\\(?P<accent>[`'^~=."]|[urHvdck](?![a-zA-Z]))\ ?\{?\\?(?P<letter>[a-zA-Z])\}?
      | (?:\\textsuperscript|\^)\{(?P<raised>(?:[^{}]|\{[^{}]{0,40}\}){0,80}+)\}
      | (?<=\$)\^(?P<one_raised>[\w+-]) | (?<=\$)_ | _(?=\{)
      | \\(?P<command>[a-zA-Z]{1,40}+|.)(?P<space>\ ?)
      | [{}] | (?P<dash>-{2,3}) | (?<=[\w.])(?P<tie>~)(?=\w)""",
    re.VERBOSE,
)
# Not the dollars of "$5 or $6".
_FORMULA = re.compile(r"(?<!\\)\$(?=[^$]{0,200}?[\\^_<>=])([^$\s][^$]{0,200}+)(?<![\\\s])\$")
_SCRIPT = re.compile(r"([_^])(\w|[+-])")


def without_latex(text: str) -> str:
    """Superscripts come as `<sup>`, for `without_inline_markup` to judge."""
    if "$" in text:
        text = _FORMULA.sub(lambda found: _SCRIPT.sub(r"\1{\2}", found[1]), text)
    return _TOKEN.sub(_printed, text)


def _printed(found: re.Match[str]) -> str:
    if found["accent"]:
        return normalize("NFC", found["letter"] + _ACCENTS[found["accent"]])
    if raised := found["raised"]:
        return f"<sup>{_TOKEN.sub(_printed, raised)}</sup>"
    if command := found["command"]:
        return _symbol(command) + found["space"]
    if found["dash"]:
        return "–" if len(found["dash"]) == 2 else "—"
    return " " if found["tie"] else ""


def _symbol(command: str) -> str:
    """A command such as `\\textit` prints nothing but its argument."""
    if command in _SYMBOLS or not command.isalpha():
        return _SYMBOLS.get(command, command)
    for name in (command, command.removeprefix("text"), command.removeprefix("up")):
        printed = getattr(_commands().get_macro_spec(name), "simplify_repl", None)
        if isinstance(printed, str) and "%" not in printed:
            return printed
    return ""


@cache
def _commands() -> Any:
    from pylatexenc.latex2text import get_default_latex_context_db

    return get_default_latex_context_db()
