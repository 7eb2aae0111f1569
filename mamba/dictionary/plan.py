"""Turning a build's arguments, and the recipes among them, into one flat list of sources."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mamba.dictionary.adjectives import Adjectives
from mamba.dictionary.curation import Curation, Filter, NameSet
from mamba.dictionary.downloads import is_url
from mamba.dictionary.guards import starter_guards
from mamba.dictionary.readers import reader_for
from mamba.dictionary.recipe import NameList, Recipe, SourceSpec, TextList, load_recipe, validated
from mamba.dictionary.records import Dropped, Listed, standard_type
from mamba.errors import InputError
from mamba.files import open_text
from mamba.folders import shipped_dictionaries

SHIPPED = ("starter", "full", "jensenlab", "pi")
_FILE_KEYS = ("format", "encoding", "sha256", "name", "version", "licence")

# A path, a URL or a shipped recipe's name; or a mapping with the keys of a recipe's source.
SourceEntry = str | Path | Mapping[str, Any]


@dataclass(frozen=True)
class PlannedSource:
    spec: SourceSpec
    options: dict[str, Any]  # The format's own keys.
    folder: Path
    curation: Curation
    extend_only: bool
    where: str  # Its place in a recipe, for messages.


@dataclass(frozen=True)
class _Scope:
    """What the enclosing recipes impose on a source."""

    recipes: tuple[Path, ...] = ()
    filters: tuple[Filter, ...] = ()
    extend_only: bool = False


class BuildPlan:
    """Reads recipes and their lists, so that their faults show before anything is downloaded."""

    def __init__(self, entries: Iterable[SourceEntry], prefer: Iterable[str] = ()) -> None:
        self.sources: list[PlannedSource] = []
        self.prefer = list(prefer)
        self.listed: list[Listed] = []  # Later entries beat earlier ones.
        self.dropped: list[Dropped] = []
        self.adjectives = Adjectives()
        self.named_types: set[str] = set()  # Those that filters and lists select by.
        for number, entry in enumerate(entries, 1):
            self._add_source(entry, Path(), _Scope(), f"source {number}")

    def _add_source(self, entry: SourceEntry, folder: Path, outer: _Scope, where: str) -> None:
        keys = dict(entry) if isinstance(entry, Mapping) else source_keys(str(entry), folder)
        common = {key: keys.pop(key) for key in SourceSpec.__struct_encode_fields__ if key in keys}
        spec = validated(common, SourceSpec, where)
        scope = _Scope(
            outer.recipes, (_filter(spec), *outer.filters), outer.extend_only or spec.extend_only
        )
        self.named_types |= scope.filters[0].types
        if spec.recipe and (idle := [*keys, *(key for key in _FILE_KEYS if common.get(key))]):
            raise InputError(f"{where}: a `recipe` source has no key `{idle[0]}`")
        if spec.recipe == "starter":  # Its shipped names, not the packages that they came from.
            spec = SourceSpec(format="starter")
        if spec.recipe:
            shipped = shipped_dictionaries() / f"{spec.recipe}.yaml"
            self._add_recipe(shipped if spec.recipe in SHIPPED else folder / spec.recipe, scope)
            return
        if spec.format:
            validated(keys, reader_for(spec.format).options, where)
        curation = Curation(scope.filters)
        self.sources.append(PlannedSource(spec, keys, folder, curation, scope.extend_only, where))

    def _add_recipe(self, path: Path, outer: _Scope) -> None:
        if path.resolve() in outer.recipes:
            raise InputError(f"{path} includes itself")
        recipe, folder = load_recipe(path), path.parent
        dropped, exact_case, defined_only = (
            list(_typed_names(entries, folder))
            for entries in (recipe.drop, recipe.exact_case, recipe.defined_only)
        )
        self.named_types |= {name for _, name in (*dropped, *exact_case, *defined_only) if name}
        own = Filter(
            drop=NameSet(dropped) or None,
            exact_case=NameSet(exact_case) or None,
            defined_only=NameSet(defined_only) or None,
            as_given=not recipe.respell,
        )
        filters = (own, *self._guards(recipe), *outer.filters)
        scope = _Scope((*outer.recipes, path.resolve()), filters, outer.extend_only)
        self.prefer += recipe.prefer
        for number, entry in enumerate(recipe.sources):
            self._add_source(entry, folder, scope, f"{path}, sources[{number}]")
        self.dropped += [Dropped(*name) for name in dropped]
        self.listed += _listed(recipe.block, folder, blocked=True)
        self.listed += _listed(recipe.allow, folder, blocked=False)
        for entity, adjective in _adjectives(recipe, folder):
            self.adjectives.add(entity, adjective)

    def _guards(self, recipe: Recipe) -> list[Filter]:
        if not recipe.guards:
            return []
        guards = starter_guards()
        self.dropped += [each for each in guards.lists if isinstance(each, Dropped)]
        self.listed += [each for each in guards.lists if isinstance(each, Listed)]
        return [guards]


def source_keys(argument: str, folder: Path = Path()) -> dict[str, Any]:
    """What a bare word means as a source. A file beats a shipped recipe of the same name."""
    if is_url(argument):
        return {"url": argument}
    if argument in SHIPPED:
        return {"path": argument} if (folder / argument).exists() else {"recipe": argument}
    return {"recipe" if argument.lower().endswith((".yaml", ".yml")) else "path": argument}


def _filter(spec: SourceSpec) -> Filter:
    return Filter(
        type=standard_type(spec.type) if spec.type else None,
        types=frozenset(map(standard_type, spec.types)),
        exclude_names=re.compile(spec.exclude_names) if spec.exclude_names else None,
        max_name_length=spec.max_name_length,
        fallback=spec.fallback,
        as_given=not spec.respell,
    )


def _typed_names(entries: Iterable[str | NameList], folder: Path) -> Iterator[tuple[str, str]]:
    for entry in entries:
        names = NameList((entry,)) if isinstance(entry, str) else entry
        type_name = standard_type(names.type) if names.type else ""
        yield from ((text, type_name) for text in _texts(names, folder))


def _listed(entries: Iterable[str | TextList], folder: Path, *, blocked: bool) -> Iterator[Listed]:
    for entry in entries:
        texts = TextList((entry,)) if isinstance(entry, str) else entry
        yield from (Listed(text, blocked, texts.document) for text in _texts(texts, folder))


def _texts(entry: NameList | TextList, folder: Path) -> Iterator[str]:
    yield from entry.names
    if entry.file:
        yield from (cells[0] for _, cells in _list_rows(folder / entry.file) if cells[0])


def _adjectives(recipe: Recipe, folder: Path) -> Iterator[tuple[str, str]]:
    if isinstance(recipe.adjectives, str):
        path = folder / recipe.adjectives
        for line, cells in _list_rows(path):
            if len(cells) < 2 or not all(cells[:2]):
                raise InputError(f"{path}, line {line}: expected an id, a tab and an adjective")
            yield cells[0], cells[1]
    elif recipe.adjectives:
        for entity, adjectives in recipe.adjectives.items():
            yield from ((entity, adjective) for adjective in adjectives)


def _list_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    with open_text(path) as stream:
        for number, line in enumerate(stream, 1):
            if line.strip() and not line.startswith("#"):
                yield number, [cell.strip() for cell in line.split("\t")]
