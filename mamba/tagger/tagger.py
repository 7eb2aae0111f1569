"""Finds the names of a compiled index in text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Self

from mamba.errors import InputError, LimitError
from mamba.files import StrPath
from mamba.mentions import TAG_OPTIONS, Entity, Match, TagOptions
from mamba.tagger._kernel import FOLD_VERSION, Scanner
from mamba.tagger.clues import VARIANT, Guide, guide
from mamba.tagger.grounding import Candidate, Grounder
from mamba.tagger.hierarchy import Hierarchy
from mamba.tagger.index import Index
from mamba.tagger.jensenlab import JensenLabOptions
from mamba.tagger.layout import EDIT_LAYER, PATTERN_ENTITY, TERM_LAYER, TYPES, Section
from mamba.tagger.organisms import packed_taxa
from mamba.tagger.results import Matches
from mamba.tagger.search import Search, Text

if TYPE_CHECKING:
    from pandas import DataFrame

    from mamba.tagger.terms import TermTable

_REMEMBERED_SEARCHES, _SMALL = 256, 500
_REMEMBERED_TERM_LISTS = 4
_values_of = attrgetter(*TAG_OPTIONS)


class IndexTagger:
    """A tagger over one index. It never changes, so any number of threads may share it."""

    def __init__(self, dictionary: StrPath | Index) -> None:
        index = dictionary if isinstance(dictionary, Index) else Index(dictionary)
        if index.fold_version != FOLD_VERSION:
            raise InputError(
                f"{index.path} was folded with table {index.fold_version}, not {FOLD_VERSION}; "
                f"recompile it with `mamba-ner dict build {index.path} -o NEW.mdx`"
            )
        self._open((index,))

    def _open(self, layers: tuple[Index, ...]) -> None:
        self.index = layers[0]
        self.fingerprint: str = "+".join(layer.info["fingerprint"] for layer in layers)
        self.type_names = layers[-1].type_names
        present = {name for layer in layers for name in layer.info["types"]}
        present.update(name for plan in self.index.model_plans for name in plan.learned)
        self.types = tuple(name for name in self.type_names if name in present)
        self.read_entity = partial(_read_entity, layers)
        self._layers = layers
        self.hierarchy = Hierarchy(layers)
        self._scanner = self._new_scanner()
        self._all_types = b"\1" * len(self.type_names)
        self._searches: dict[object, Search] = {}
        self._term_searches: dict[TagOptions, Search] = {}
        self._plain_search = self.search(TagOptions())

    def _new_scanner(self, terms: "TermTable | None" = None) -> Scanner:
        return Scanner(
            tuple(layer.data for layer in self._layers),
            self.index.guard,
            terms.type_names if terms else self.type_names,
            partial(_read_term_or_entity, terms, self._layers) if terms else self.read_entity,
            partial(_explain, self.index),
            Match,
            Matches,
            (terms.entities, terms.rows, terms.longest_key, terms.find_keys) if terms else None,
            self._guide(),
        )

    def _guide(self) -> Guide | None:
        """An index of format 1 keeps the rules that it was built for."""
        info = self.index.info
        if info["format_version"] == 1 or self.index.profile != "mamba":
            return None
        return guide(self.type_names, finds_variants=VARIANT in info.get("patterns", ()))

    def with_edits(self, edits: Index) -> Self:
        """A tagger that also follows an index written with `IndexWriter(edits_to=self.index)`."""
        edited = object.__new__(type(self))
        edited._open((self.index, edits))
        return edited

    def __reduce__(self) -> tuple[Any, ...]:
        if self.fingerprint != self.index.info["fingerprint"]:
            raise TypeError("a tagger with live edits cannot be pickled")
        return type(self), (self.index.path.absolute(),)

    def tag(
        self,
        text: str,
        types: Iterable[str] | None = None,
        *,
        breaks: Sequence[int] = (),
        document_id: str | None = None,
        **options: Any,
    ) -> Matches:
        """The names in `text`. The options are the fields of `TagOptions`.

        No match runs over one of `breaks`, the offsets at which sections start.
        `document_id` selects the block and allow rules for that document.
        """
        return self._search_for(types, options).tag(text, breaks, document_id)

    def tag_many(
        self,
        texts: Iterable[Text],
        types: Iterable[str] | None = None,
        threads: int | None = None,
        **options: Any,
    ) -> Iterator[Matches]:
        """`tag` for each text, in order, reading only a little ahead. By default on every core.

        An item may also be a tuple: `(text, breaks, document_id)`.
        """
        return self._search_for(types, options).tag_many(texts, threads)

    def tag_column(
        self, column: Iterable[Any], types: Iterable[str] | None = None, **options: Any
    ) -> "DataFrame":
        """A row for each match in a pandas column, under the index of its cell."""
        from mamba.tagger.notebooks import frame_of

        return frame_of(column, partial(self.tag_many, types=types, **options))

    def search(self, options: TagOptions, jensenlab: JensenLabOptions | None = None) -> Search:
        """Check and prepare the options, for use on any number of texts."""
        if not self._are_small(options, jensenlab):
            return self._new_search(options, jensenlab)
        key = _values_of(options), jensenlab  # A request's options also hold its text.
        if (search := self._searches.get(key)) is None:
            if len(self._searches) >= _REMEMBERED_SEARCHES:
                self._searches.clear()
            search = self._searches[key] = self._new_search(options, jensenlab)
        return search

    def _are_small(self, options: TagOptions, jensenlab: JensenLabOptions | None) -> bool:
        """Whether they may be remembered, whoever has sent them."""
        types, taxa = () if options.types is None else options.types, jensenlab and jensenlab.taxa
        if not (
            isinstance(types, tuple) and options.terms == options.under == options.organisms == ()
        ):
            return False
        return len("".join(types[:_SMALL])) + len(types) + len(taxa or b"") < _SMALL

    def _new_search(self, options: TagOptions, jensenlab: JensenLabOptions | None) -> Search:
        scanner, types = self._scanner, options.types
        subtrees = self.hierarchy.subtrees(options.under) if options.under else None
        is_wanted: Callable[[int], bool] | None = None if subtrees is None else subtrees.__getitem__
        if options.terms:
            from mamba.tagger.terms import TermTable, checked_terms

            terms, asked = checked_terms(options.terms), None
            if types is not None:
                asked = {name.strip().upper() for name in types}
                foreign = {term.type for term in terms} - set(map(str.upper, self.type_names))
                types = tuple(name for name in types if name.strip().upper() not in foreign)
            table = TermTable(terms, self.type_names, asked)
            scanner = self._new_scanner(table)
            is_wanted = None if subtrees is None else subtrees.with_terms(table.entity_of)
        wanted = self._all_types if types is None else self._type_mask(types)
        taxa = packed_taxa(options.organisms, self.lookup)
        is_scored = self._scores(options)
        return Search(
            scanner, wanted, options, jensenlab, taxa, is_scored=is_scored, is_wanted=is_wanted
        )

    def _scores(self, options: TagOptions) -> bool:
        """Whether matches get a score under these options."""
        has_model = bool(self.index.model_plans)
        if options.min_score and not (has_model and options.model):
            cause = "`model` is off" if has_model else "this dictionary has none"
            raise InputError(f"`min_score` needs a model's scores, and {cause}")
        return has_model and options.model

    def study(
        self, text: str, breaks: Sequence[int], model: bytes, hidden: int, seed: int
    ) -> tuple[bytes, bytes, Matches]:
        """For training: see `Scanner.study`."""
        return self._scanner.study((text, tuple(breaks), 0), model, hidden, seed)

    def _search_for(self, types: Iterable[str] | None, options: dict[str, Any]) -> Search:
        if types is None and not options:
            return self._plain_search
        asked = TagOptions.of({"types": types, **options})
        if not asked.terms:
            return self.search(asked)
        if (search := self._term_searches.get(asked)) is None:
            if len(self._term_searches) >= _REMEMBERED_TERM_LISTS:
                self._term_searches.clear()
            search = self._term_searches[asked] = self.search(asked)
        return search

    def lookup(self, name: str) -> list[Entity]:
        """The entities that a name can mean, whether or not it is blocked."""
        return [self.read_entity(handle) for handle in self._scanner.lookup(name)]

    def entity(self, id: str) -> Entity | None:
        """The entity with this id or, failing that, with this cross-reference."""
        return next(map(self.read_entity, self.hierarchy.find(id)), None)

    def ancestors(self, id: str) -> list[Entity]:
        """All that the entity lies under, nearest first."""
        return list(map(self.read_entity, self.hierarchy.ancestors(self.hierarchy.require(id))))

    def descendants(self, id: str) -> list[Entity]:
        """All that lies under the entity, nearest first."""
        return list(map(self.read_entity, self.hierarchy.descendants(self.hierarchy.require(id))))

    def ortholog(self, id: str) -> Entity | None:
        """A gene's human ortholog."""
        genes = self.hierarchy.require(id)
        humans = (human for gene in genes for human in self.index.linked(Section.ORTHOLOGS, gene))
        return next(map(self.read_entity, humans), None)

    def ground(
        self,
        name: str,
        types: Iterable[str] | None = None,
        organisms: Iterable[int | str] | None = None,
        limit: int = 5,
    ) -> list[Candidate]:
        """What a name may mean, however it is spelt or worded, best first (docs/grounding.md)."""
        return self.grounder(types, organisms, limit).ground(name)

    def grounder(
        self,
        types: Iterable[str] | None = None,
        organisms: Iterable[int | str] | None = None,
        limit: int = 5,
    ) -> Grounder:
        """Check and prepare the options of `ground`, for use on any number of names."""
        wanted = self._all_types if types is None else self._type_mask(types)
        asked = TagOptions.of({"organisms": organisms}).organisms if organisms else ()
        taxa = packed_taxa(asked, self.lookup)
        return Grounder(self._scanner, self._layers, wanted, taxa, limit)

    def check_types(self, types: Iterable[str] | None) -> None:
        """Raise `InputError` if a type is neither built in nor in the dictionary."""
        if types is not None:
            self._type_mask(types)

    def _type_mask(self, types: Iterable[str]) -> bytes:
        asked = (types,) if isinstance(types, str) else types
        known = [name.upper() for name in self.type_names]
        wanted = {str(name).strip().upper(): name for name in asked}
        for upper, name in wanted.items():
            if upper not in known:
                choices = ", ".join(dict.fromkeys(TYPES + self.types))
                raise InputError(f"unknown type {name!r}; the types are {choices}")
        return bytes(name in wanted for name in known)


def _explain(index: Index, limit: str | None) -> Exception:
    return LimitError(limit) if limit else index.damaged()


def _read_term_or_entity(terms: "TermTable", layers: tuple[Index, ...], handle: int) -> Entity:
    is_term = TERM_LAYER <= handle < PATTERN_ENTITY
    return terms.entity_of[handle] if is_term else _read_entity(layers, handle)


def _read_entity(layers: tuple[Index, ...], handle: int) -> Entity:
    if handle == PATTERN_ENTITY:
        return Entity("", VARIANT, "")  # A match fills in the rest from its text.
    return layers[-1 if handle & EDIT_LAYER else 0].entity(handle)
