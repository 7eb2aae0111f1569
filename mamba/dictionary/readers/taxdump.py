"""NCBI Taxonomy's dump: the archive, its folder, or names.dmp with nodes.dmp beside it."""

from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from mamba.dictionary.readers import Options, Reader
from mamba.dictionary.readers.hierarchy import Hierarchy
from mamba.dictionary.records import Name, NamedEntity, is_taxon
from mamba.dictionary.source import Vocabulary
from mamba.errors import InputError
from mamba.tagger import NameRule, is_english_word

_SCIENTIFIC = "scientific name"
_OTHER_CLASSES = "names of other classes, such as authorities (see `name_classes`)"
# Nodes that hold the tree together and name no organism.
_BOOKKEEPING = ("root", "environmental samples", "unclassified", "unidentified", "other sequences")


class TaxdumpOptions(Options, frozen=True):
    name_classes: frozenset[str] = frozenset(
        {
            _SCIENTIFIC,
            "synonym",
            "genbank synonym",
            "equivalent name",
            "common name",
            "genbank common name",
            "acronym",
            "genbank acronym",
            "anamorph",
            "genbank anamorph",
            "teleomorph",
        }
    )
    ranks: frozenset[str] = frozenset()
    roots: frozenset[int] = frozenset()
    exclude_roots: frozenset[int] = frozenset()
    nodes: str | None = None


def _read(source: Vocabulary, options: TaxdumpOptions) -> Iterator[NamedEntity]:
    source.info["licence"] = "public domain"
    path = _names_file(source)
    is_wanted = _selection(source, path, options)
    for taxon, group in groupby(_rows(source, path, 4), itemgetter(0)):
        if not is_wanted(int(taxon)):
            source.leave_out("taxa outside the recipe's `ranks` and `roots`")
            continue
        rows = list(group)
        preferred = next((row[1] for row in rows if row[3] == _SCIENTIFIC), "")
        names = [_name(row[1], row[3]) for row in rows if row[3] in options.name_classes]
        if len(names) < len(rows):
            source.leave_out(_OTHER_CLASSES, len(rows) - len(names))
        if names and preferred not in _BOOKKEEPING:
            yield NamedEntity(
                f"NCBITaxon:{taxon}", "ORGANISM", preferred, names, organism=int(taxon)
            )


def _name(text: str, name_class: str) -> Name:
    # The genera Cancer and Data are not the words cancer and data, and have no plurals.
    is_word = name_class == _SCIENTIFIC and " " not in text and is_english_word(text)
    if is_word or name_class.endswith("acronym"):
        return Name(text, NameRule.EXACT_CASE, as_given=True)
    return Name(text)


def _names_file(source: Vocabulary) -> Path:
    if not source.content.is_dir():
        return source.content
    found = list(source.content.glob("*names*.dmp*"))
    if len(found) != 1:
        raise InputError(f"{source.where()} should hold one names.dmp, and holds {len(found)}")
    return source.fetch(str(found[0].absolute()))


def _selection(source: Vocabulary, names: Path, options: TaxdumpOptions) -> Callable[[int], bool]:
    if not (options.ranks or options.roots or options.exclude_roots):
        return lambda taxon: True
    beside = names.with_name(names.name.replace("names", "nodes"))
    if not options.nodes and (beside == names or not beside.exists()):
        raise InputError(f"{source.where()}: ranks and roots need nodes.dmp; name it with `nodes`")
    nodes = source.fetch(options.nodes or str(beside.absolute()))
    chosen = set()
    unseen = {*options.roots, *options.exclude_roots}

    def edges() -> Iterator[tuple[int, int]]:
        for taxon, parent, rank, *_ in _rows(source, nodes, 3):
            unseen.discard(int(taxon))
            if not options.ranks or rank in options.ranks:
                chosen.add(int(taxon))
            if is_taxon(parent):
                yield int(taxon), int(parent)

    hierarchy = Hierarchy(edges())
    if unseen:
        raise InputError(f"{source.where()} has no taxon {min(unseen)}, which is named as a root")
    if options.roots:
        chosen &= hierarchy.subtrees(options.roots)
    chosen -= hierarchy.subtrees(options.exclude_roots)
    return chosen.__contains__


def _rows(source: Vocabulary, path: Path, columns: int) -> Iterator[list[str]]:
    for line, cells in source.rows(path):
        cells = cells[::2]  # A column of "|" follows each one.
        if len(cells) >= columns and is_taxon(cells[0]):
            yield cells
        else:
            source.skip(f"row without a taxon id and {columns - 1} fields", line, path)


TAXDUMP = Reader(_read, TaxdumpOptions)
