"""The page of Extract and ExtractPopup: the text, and a table of its entities."""

import base64
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from mamba.budget import escaped_cost, hold
from mamba.errors import InputError
from mamba.formats import defused, one_line
from mamba_jensenlab.matching import Candidate, Found
from mamba_jensenlab.render.markup import tagged_html
from mamba_jensenlab.styles import Styles

# The clipboard repeats the whole text in every row.
_MAX_CLIPBOARD_CHARACTERS = 20_000_000
_BYTES_PER_ROW = 3000
_COPIES_OF_THE_TEXT = 4
_LABELS = {
    -1: "Chemical compound",
    -2: "Organism",
    -21: "Biological process",
    -22: "Cellular component",
    -23: "Molecular function",
    -25: "Tissue",
    -26: "Disease",
    -27: "Environment",
    -36: "Phenotype",
}
# Texts often name a gene but not its organism.
_MODEL_ORGANISMS = {
    3702: "Arabidopsis thaliana",
    4896: "Schizosaccharomyces pombe",
    4932: "Saccharomyces cerevisiae",
    6239: "Caenorhabditis elegans",
    7227: "Drosophila melanogaster",
    7955: "Danio rerio",
    9606: "Homo sapiens",
    10090: "Mus musculus",
    10116: "Rattus norvegicus",
}
_OBO_PREFIXES = ("APO:", "BTO:", "CL:", "DOID:", "ENVO:", "FYPO:", "MP:", "NBO:", "UBERON:")

_CSS = """
body { font-family: system-ui, sans-serif; line-height: 1.5; color: #111; background: #fff }
h2 { font-size: 1.1em; margin: 1em 0 .3em }
p { margin: 0; overflow-wrap: anywhere }
.header { font-weight: bold }
.footer { margin-top: 1em; color: #555 }
.extract_match { border-radius: .2em; text-decoration: underline dotted }
table.data { border-collapse: collapse; width: 100%; margin-bottom: .8em }
th, td { text-align: left; padding: .2em .5em }
tr.odd { background: #f1f1f1 }
textarea.hidden { position: fixed; top: 0; left: -200vw }
#extract_save_to_file { margin-left: 1em }
"""
_PAGE_CSS = "body { max-width: 55em; margin: 2em auto; padding: 0 1em }"
_POPUP_CSS = "body { font-size: 13px; margin: .6em }"
# A cross-site frame may not use navigator.clipboard.
_SCRIPT = """
const rows = document.getElementById("clipboard");
document.getElementById("extract_copy_to_clipboard").onclick = (event) => {
  event.preventDefault();
  rows.select();
  event.target.textContent = document.execCommand("copy") ? "Copied" : "Copying failed";
  event.target.focus();
};
document.getElementById("extract_save_to_file").href =
  URL.createObjectURL(new Blob([rows.value], {type: "text/tab-separated-values"}));
"""
_SCRIPT_HASH = base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()
#: Lets the page's own script run, and any site frame it.
CONTENT_POLICY = (
    f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{_SCRIPT_HASH}'"
)


class _Row(NamedTuple):
    label: str
    name: str
    identifier: str
    texts: str
    link: str | None


def extract_page(
    text: str,
    mentions: Sequence[Found],
    document_id: str | None,
    styles: Styles,
    *,
    source_url: str,
    organisms: Mapping[int, str],
    popup: bool,
) -> Iterator[str]:
    """In pieces. `organisms` has the names of those that the text mentions, by taxon."""
    rows = _rows(text, mentions, {**organisms, **_MODEL_ORGANISMS})
    if len(rows) * len(text) > _MAX_CLIPBOARD_CHARACTERS:
        raise InputError(
            f"this page repeats the text for each of its {len(rows):,} entities, which is too "
            "much; select less text, or use GetEntities"
        )
    selected = tagged_html(
        text,
        mentions,
        document_id,
        styles,
        basename="extract",
        extra_classes=True,
        plain=True,
        ending="",
    )
    title, css = ("EXTRACT popup", _POPUP_CSS) if popup else ("EXTRACT", _PAGE_CSS)
    terms = _table(rows) if rows else "<p>No terms were identified in the selected text.</p>"
    yield (
        f'<!DOCTYPE html>\n<html lang="en"><head><title>{title}</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<style>{_CSS}{css}</style></head>"
        '<body><div class="header">EXTRACT</div><div class="content">'
        '<div class="ajax_table"><h2>Selected text</h2><p>'
    )
    yield from selected
    yield (
        f'</p></div><div class="ajax_table"><h2>Identified terms</h2>{terms}'
        '<textarea class="hidden" id="clipboard" readonly tabindex="-1" aria-label="The table">'
    )
    yield from _clipboard(rows, source_url, text)
    yield (
        '</textarea><a id="extract_copy_to_clipboard" href="#">Copy to clipboard</a> '
        '<a id="extract_save_to_file" href="#" download="entities.tsv">Save to file</a></div>'
        f'</div><div class="footer">Tagged by mamba-ner<script>{_SCRIPT}</script></div>'
        "</body></html>"
    )


def _rows(text: str, mentions: Sequence[Found], organisms: Mapping[int, str]) -> list[_Row]:
    entities: dict[tuple[int, str], tuple[Candidate, set[str]]] = {}
    for start, end, candidates in mentions:
        for candidate in candidates:
            if candidate[:2] not in entities:
                hold("the table of entities", _BYTES_PER_ROW)
            entities.setdefault(candidate[:2], (candidate, set()))[1].add(text[start:end])
    rows = [
        _Row(_label(each, organisms), _name(each), each[1], ";".join(sorted(texts)), _link(each))
        for each, texts in entities.values()
    ]
    return sorted(rows, key=lambda row: row[:3])


def _label(candidate: Candidate, organisms: Mapping[int, str]) -> str:
    number = candidate.type
    if number > 0:
        return f"{organisms.get(number) or f'Taxon {number}'} gene"
    return _LABELS.get(number) or candidate.entity.type.replace("_", " ").capitalize()


def _name(candidate: Candidate) -> str:
    name = candidate.entity.name.strip()
    if name in ("", candidate.identifier):
        return candidate.identifier
    return name[0].upper() + name[1:] if name.split()[0].islower() else name


def _link(candidate: Candidate) -> str | None:
    number, identifier = candidate.type, quote(candidate.identifier, safe=":")
    if identifier.startswith("GO:"):
        return f"https://www.ebi.ac.uk/QuickGO/term/{identifier}"
    if identifier.startswith(_OBO_PREFIXES):
        return f"http://purl.obolibrary.org/obo/{identifier.replace(':', '_')}"
    if ":" in identifier:
        return f"https://bioregistry.io/{identifier}"
    if number > 0:
        return f"https://string-db.org/network/{number}.{identifier}"
    if number == -1:
        return f"http://stitch.embl.de/interactions/{identifier}"
    if number == -2:
        return f"https://www.ncbi.nlm.nih.gov/Taxonomy/Browser/wwwtax.cgi?id={identifier}"
    return None


def _table(rows: Sequence[_Row]) -> str:
    lines = ['<table class="data"><tr><th>Type</th><th>Name</th><th>Identifier</th></tr>']
    for number, row in enumerate(rows, 1):
        identifier = escape(row.identifier)
        if row.link:
            identifier = f'<a href="{row.link}" target="_blank" rel="noreferrer">{identifier}</a>'
        lines.append(
            f'<tr class="{"odd" if number % 2 else "even"}">'
            f'<td class="type">{escape(row.label)}</td><td class="name">{escape(row.name)}</td>'
            f'<td class="identifier">{identifier}</td></tr>'
        )
    return "".join([*lines, "</table>"])


def _clipboard(rows: Sequence[_Row], source_url: str, text: str) -> Iterator[str]:
    def cells(*values: str) -> str:
        return escape("\t".join(defused(one_line(value)) for value in values), quote=False)

    if rows:
        hold("the clipboard", _COPIES_OF_THE_TEXT * escaped_cost(text))
        source = cells(source_url, text)
        for row in rows:
            yield from (cells(*row[:4]), "\t", source, "\n")
