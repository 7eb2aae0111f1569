"""The reply of GetHTML: a page with its names in spans, and a tail that lists their entities."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape, unescape

from mamba_jensenlab.render import Candidate, Mentions
from mamba_jensenlab.styles import Styles

PAGE_END = "</body>\n</html>"

# Every repeat stops at the next angle bracket or cannot fail, so a search takes linear time.
_LEFTOVER = r"""
    <(?: (?P<kept> !--.*?(?:-->|\Z) | script(?=[\s>]).*?(?:</script|\Z) )
       | /(?:body|html)\s*+>
       | span\ class="{basename}_match[ "][^<>]*+> (?P<name>[^<]*+) </span>
       | div\ (?=[^<>]*?"(?:{basename}_(?:entities|entity_types|div_doi|user_settings)|reflect_v2)")
         [^<>]*+> (?:[^<]*+<span[^<>]*+>[^<]*+</span>)*+ [^<]*+</div> \n?(?:</body>\n</html>)? )
"""
_FLAGS = re.VERBOSE | re.DOTALL | re.IGNORECASE | re.ASCII
_HEAD = re.compile(r"<head(?:\s[^<>]*+)?>", re.IGNORECASE)
_HEAD_END = re.compile(r"</head\s*+>", re.IGNORECASE)
_BASE = re.compile(r"<base[\s>]", re.IGNORECASE)
_SITE = re.compile(r"https?://[^/?#]+", re.IGNORECASE)
_UNSAFE_IN_HOOK = re.compile("""[\\\\'"&<>\x00-\x1f\u2028\u2029]""")


def leftovers(text: str, basename: str = "reflect") -> Iterator[tuple[int, int]]:
    """The start and end of each piece to delete: an earlier run's markup, and the page's end."""
    pattern = _LEFTOVER.format(basename=f"(?:reflect|extract|tagger|{re.escape(basename)})")
    for found in re.finditer(pattern, text, _FLAGS):
        if found["name"] is not None:
            yield found.start(), found.start("name")
            yield found.end("name"), found.end()
        elif not found["kept"]:
            yield found.span()


def without_leftovers(text: str) -> str:
    if "<" not in text:
        return text
    return _spliced(text, [(start, end, "") for start, end in leftovers(text)], str)


def with_leftovers_masked(text: str) -> str:
    """Each becomes a tag of the same length, so offsets hold and nothing in it is matched."""
    masks = [(start, end, "<x>".ljust(end - start)) for start, end in leftovers(text)]
    return _spliced(text, masks, str)


def tagged_html(
    text: str,
    mentions: Mentions,
    document_id: str | None,
    styles: Styles,
    *,
    basename: str = "tagger",
    add_events: bool = False,
    extra_classes: bool = False,
    force_important: bool = False,
    html_footer: str = "",
    script: str = "",
    plain: bool = False,
    ending: str = PAGE_END,
) -> str:
    """`text` is markup and stays so, unless it is `plain`. `script` goes into its head."""
    shown = _escaped if plain else str
    changes = [] if plain else [(start, end, "") for start, end in leftovers(text, basename)]
    listed: dict[str, str] = {}
    types: dict[int, None] = {}
    for start, end, candidates in _apart(mentions, changes[:]):
        name = shown(text[start:end])
        entities = ";".join([f"{candidate[0]}.{candidate[1]}" for candidate in candidates])
        key = hashlib.md5(entities.encode(), usedforsecurity=False).hexdigest()
        listed[key] = entities
        own_types = dict.fromkeys([candidate[0] for candidate in candidates])
        types |= own_types
        style = styles.of(own_types)
        if force_important:
            style = style.replace(";", " !important;")
        classes = f"{basename}_match{_as_classes(candidates) if extra_classes else ''}"
        hooks = _hooks(key, name) if add_events else ""
        span = f'<span class="{classes}" style="{escape(style)}" {hooks}>{name}</span>'
        changes.append((start, end, span))
    page = _spliced(text, sorted(changes), shown)
    tail = _tail(basename, listed, types, document_id)
    return f"{_with_head(page, document_id, script)}{tail}{html_footer}{ending}"


def user_settings_div(settings: Mapping[str, object]) -> str:
    spans = "".join(
        f'  <span name="{escape(name)}">{escape(str(value))}</span>\n'
        for name, value in settings.items()
    )
    return f'<div class="reflect_user_settings" style="display: none;">\n{spans}</div>\n'


def _escaped(text: object) -> str:
    return escape(str(text), quote=False)


def _apart(
    mentions: Mentions, deletions: Sequence[tuple[int, int, str]]
) -> Iterator[tuple[int, int, Sequence[Candidate]]]:
    """The mentions that touch neither deleted markup nor an earlier mention."""
    reached = upcoming = 0
    for start, end, candidates in mentions:
        while upcoming < len(deletions) and deletions[upcoming][0] < end:
            reached = max(reached, deletions[upcoming][1])
            upcoming += 1
        if start >= reached:
            reached = end
            yield start, end, candidates


def _spliced(
    text: str, changes: Sequence[tuple[int, int, str]], shown: Callable[[object], str]
) -> str:
    pieces: list[str] = []
    position = 0
    for start, end, replacement in changes:
        pieces += shown(text[position:start]), replacement
        position = end
    return "".join([*pieces, shown(text[position:])])


def _as_classes(candidates: Sequence[Candidate]) -> str:
    return "".join(f" {escape(str(candidate[1]))}" for candidate in candidates)


def _hooks(key: str, markup: str) -> str:
    # Scrapers split `onclick` at apostrophes, so even an escaped one must not stay in the name.
    name = _UNSAFE_IN_HOOK.sub(lambda found: f"\\u{ord(found[0]):04x}", unescape(markup))
    return (
        f"onMouseOver=\"startReflectPopupTimer('{key}','{name}')\" "
        f"onMouseOut=\"stopReflectPopupTimer()\" onclick=\"showReflectPopup('{key}','{name}')\""
    )


def _tail(
    basename: str, listed: Mapping[str, str], types: Mapping[int, None], document_id: str | None
) -> str:
    entities = "".join(
        f'  <span name="{key}">{_escaped(value)}</span>\n' for key, value in listed.items()
    )
    numbers = "".join(f"  <span>{number}</span>\n" for number in types)
    return (
        f'<div class="{basename}_entities" style="display: none;">\n{entities}</div>\n'
        f'<div style="display: none;" class="{basename}_entity_types">\n{numbers}</div>\n'
        f'<div style="display: none;" id="{basename}_div_doi">{_escaped(document_id)}</div>\n'
        '<div name="reflect_v2" style="display: none;"></div>\n'
    )


def _with_head(page: str, document_id: str | None, script: str) -> str:
    head = _HEAD.search(page)
    if not head:
        return page
    if script not in page and (head_end := _HEAD_END.search(page, head.end())):
        page = f"{page[: head_end.start()]}{script}{page[head_end.start() :]}"
    site = _SITE.match(document_id or "")
    if site and not _BASE.search(page):
        page = f'{page[: head.end()]}<base href="{escape(site[0])}/" />{page[head.end() :]}'
    return page
