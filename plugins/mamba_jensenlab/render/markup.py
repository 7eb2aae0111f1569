"""The reply of GetHTML: a page with its names in spans, and a tail that lists their entities."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from heapq import merge
from html import escape
from operator import itemgetter

from mamba.batching import search_in_windows
from mamba.budget import hold
from mamba.formats import spliced, splices, without_inline_markup
from mamba_jensenlab.render import Candidate, Mentions
from mamba_jensenlab.styles import Styles
from mamba_jensenlab.tags import COMMENT_END, FLAGS, end_of

PAGE_END = "</body>\n</html>"

_MAY_BE_LEFT = re.compile(r"<(?:(!--)|(script)(?=[\s>])|/body|/html|span\ class=|div\ )", FLAGS)
_SCRIPT_END = re.compile("</script", FLAGS)
# Every repeat is bounded, or stops at the next angle bracket without looking back.
_LEFTOVER = r"""
    <(?: /(?:body|html)\s{{0,1000}}+>
       | span\ class="{basename}_match[ "][^<>]{{0,1000000}}+>
         (?P<name>[^<]*+ (?:</?su[bp](?:\s[^<>]{{0,200}}+)?>[^<]*+){{0,40}}+) </span>
       | div\ (?=[^<>]{{0,200}}?
                 "(?:{basename}_(?:entities|entity_types|div_doi|user_settings)|reflect_v2)")
         [^<>]{{0,1000}}+> (?:[^<]*+<span[^<>]{{0,1000}}+>[^<]*+</span>)*+ [^<]*+</div>
         \n?(?:</body>\n</html>)? )
"""
_HEAD = re.compile(r"<head(?:\s[^<>]{0,1000}+)?>", re.IGNORECASE)
_HEAD_END = re.compile(r"</head\s{0,1000}+>", re.IGNORECASE)
_BASE = re.compile(r"<base[\s>]", re.IGNORECASE)
_BYTES_PER_CHANGE = 150
_SITE = re.compile(r"https?://[^/?#]+", re.IGNORECASE)
_UNSAFE_IN_HOOK = re.compile("""[\\\\'"&<>\x00-\x1f\u2028\u2029]""")


def leftovers(text: str, basename: str = "reflect") -> Iterator[tuple[int, int]]:
    """The start and end of each piece to delete: an earlier run's markup, and the page's end."""
    names = f"(?:reflect|extract|tagger|{re.escape(basename)})"
    pattern, position = re.compile(_LEFTOVER.format(basename=names), FLAGS), 0
    while start := search_in_windows(_MAY_BE_LEFT, text, position):
        position = start.end()
        if start[1] or start[2]:  # What a comment or a script holds is kept.
            position = end_of(COMMENT_END if start[1] else _SCRIPT_END, text, position)
        elif found := pattern.match(text, start.start()):
            position = found.end()
            if found.start("name") >= 0:
                yield found.start(), found.start("name")
                yield found.end("name"), found.end()
            else:
                yield found.span()


def without_leftovers(text: str) -> str:
    if "<" not in text:
        return text
    return spliced(text, ((start, end, "") for start, end in leftovers(text)))


def with_leftovers_masked(text: str) -> str:
    """Each becomes a tag of the same length, so offsets hold and nothing in it is matched."""
    return spliced(text, ((start, end, "<x>".ljust(end - start)) for start, end in leftovers(text)))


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
) -> Iterator[str]:
    """In pieces. `text` is markup and stays so, unless it is `plain`. `script` goes in its head."""
    shown = _escaped if plain else str
    deletions = []
    for start, end in () if plain else leftovers(text, basename):
        hold("the markup", _BYTES_PER_CHANGE)
        deletions.append((start, end, ""))
    listed: dict[str, str] = {}
    types: dict[int, None] = {}

    def spans() -> Iterator[tuple[int, int, str]]:
        for start, end, candidates in _apart(mentions, deletions):
            name = shown(text[start:end])
            entities = ";".join([f"{candidate[0]}.{candidate[1]}" for candidate in candidates])
            key = hashlib.md5(entities.encode(), usedforsecurity=False).hexdigest()
            if key not in listed:
                hold("the list of entities", _BYTES_PER_CHANGE + len(entities))
                listed[key] = entities
            own_types = dict.fromkeys([candidate[0] for candidate in candidates])
            types.update(own_types)
            style = styles.of(own_types)
            if force_important:
                style = style.replace(";", " !important;")
            classes = f"{basename}_match{_as_classes(candidates) if extra_classes else ''}"
            hooks = _hooks(key, name) if add_events else ""
            yield (
                start,
                end,
                f'<span class="{classes}" style="{escape(style)}" {hooks}>{name}</span>',
            )

    in_head = [] if plain else _head_additions(text, document_id, script)
    yield from splices(text, merge(deletions, in_head, spans(), key=itemgetter(0, 1)), shown)
    yield from _tail(basename, listed, types, document_id)
    yield f"{html_footer}{ending}"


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


def _as_classes(candidates: Sequence[Candidate]) -> str:
    return "".join(f" {escape(str(candidate[1]))}" for candidate in candidates)


def _hooks(key: str, markup: str) -> str:
    # Scrapers split `onclick` at apostrophes, so even an escaped one must not stay in the name.
    name = _UNSAFE_IN_HOOK.sub(
        lambda found: f"\\u{ord(found[0]):04x}", without_inline_markup(markup)
    )
    return (
        f"onMouseOver=\"startReflectPopupTimer('{key}','{name}')\" "
        f"onMouseOut=\"stopReflectPopupTimer()\" onclick=\"showReflectPopup('{key}','{name}')\""
    )


def _tail(
    basename: str, listed: Mapping[str, str], types: Mapping[int, None], document_id: str | None
) -> Iterator[str]:
    yield f'<div class="{basename}_entities" style="display: none;">\n'
    yield from (f'  <span name="{key}">{_escaped(ids)}</span>\n' for key, ids in listed.items())
    numbers = "".join(f"  <span>{number}</span>\n" for number in types)
    yield (
        f'</div>\n<div style="display: none;" class="{basename}_entity_types">\n{numbers}</div>\n'
        f'<div style="display: none;" id="{basename}_div_doi">{_escaped(document_id)}</div>\n'
        '<div name="reflect_v2" style="display: none;"></div>\n'
    )


def _head_additions(page: str, document_id: str | None, script: str) -> list[tuple[int, int, str]]:
    additions = []
    if head := search_in_windows(_HEAD, page):
        site = _SITE.match(document_id or "")
        if site and not (search_in_windows(_BASE, page) or _BASE.search(script)):
            additions.append((head.end(), head.end(), f'<base href="{escape(site[0])}/" />'))
        if script not in page and (head_end := search_in_windows(_HEAD_END, page, head.end())):
            additions.append((head_end.start(), head_end.start(), script))
    return additions
