"""A match, an entity and the tagging options: the one definition of each.

The routes, OpenAPI, the command line, YAML, spaCy, MTAP and fingerprints derive from these.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, NamedTuple, get_args, get_origin

import msgspec
from msgspec import Meta

from mamba.errors import InputError, LimitError

__all__ = [
    "MAX_ID_CHARACTERS",
    "TAG_OPTIONS",
    "UNTYPED",
    "Entity",
    "Match",
    "TagOption",
    "TagOptions",
    "Term",
    "comma_list",
    "match_object",
]

UNTYPED = "TERM"
#: Of a document, whose id a table repeats for every match.
MAX_ID_CHARACTERS = 1000
_LONGEST_LIST = 100_000


class Entity(NamedTuple):
    """A thing that names can mean."""

    id: str
    type: str
    name: str
    xrefs: tuple[str, ...] = ()
    organism: int = 0  # The taxon of a gene, or an organism's own; 0 if there is none.
    serial: int = 0  # Its number in a JensenLab dictionary.
    note: str = ""


class Match(NamedTuple):
    """A name in a text: `text[start:end]`."""

    start: Annotated[int, Meta(description="In code points.")]
    end: Annotated[int, Meta(description="Exclusive.")]
    text: str
    type: str
    ids: tuple[str, ...] = ()
    name: Annotated[str, Meta(description="The preferred name of the first id.")] = ""


def match_object(name: str, *, forbid_unknown_fields: bool = False, **defaults: Any) -> Any:
    """A `Struct` for a match as a JSON object. `defaults` make further fields optional."""
    defaults = Match._field_defaults | defaults
    fields = [
        (field, kind | None if defaults[field] is None else kind, defaults[field])
        if field in defaults
        else (field, kind)
        for field, kind in Match.__annotations__.items()
    ]
    return msgspec.defstruct(
        name, fields, kw_only=True, forbid_unknown_fields=forbid_unknown_fields, module=__name__
    )


class Term(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A name of the caller's own. Without an `id` it stands for itself."""

    name: str
    id: str = ""
    type: str = UNTYPED


class TagOptions(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How to tag. A request that takes these beside other fields is a subclass."""

    types: Annotated[
        tuple[str, ...] | None, Meta(description="The types to find. By default, all.")
    ] = None
    terms: Annotated[
        tuple[str | Term, ...],
        Meta(description="Names of your own to find as well.", extra={"may_hold_commas": True}),
    ] = ()
    overlaps: Annotated[bool, Meta(description="Also report names inside longer ones.")] = False
    abbreviations: Annotated[bool, Meta(description="Follow the text's own definitions.")] = True
    context: Annotated[bool, Meta(description="Let the text choose between meanings.")] = True
    organisms: Annotated[
        tuple[int | str, ...],
        Meta(description="Whose genes to find, as taxon numbers or names. By default the text's."),
    ] = ()

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults, as keywords for `tag`."""
        values = ((option, getattr(self, name)) for name, option in TAG_OPTIONS.items())
        return {option.name: value for option, value in values if value != option.default}

    @staticmethod
    def of(values: Mapping[str, Any], *, strict: bool = True) -> "TagOptions":
        """Check plain values. A list may be any iterable, or its one item."""
        given = {}
        for name, value in values.items():
            if name not in TAG_OPTIONS:
                raise InputError(f"unknown option `{name}`; there are {', '.join(TAG_OPTIONS)}")
            if value is not None:
                given[name] = TAG_OPTIONS[name].plain(value)
        try:
            return msgspec.convert(given, TagOptions, strict=strict)
        except msgspec.ValidationError as error:
            raise InputError(str(error).replace("`$.", "`")) from None

    @staticmethod
    def from_words(words: Mapping[str, Sequence[str]]) -> "TagOptions":
        """From a query string or a form, whose other parameters are passed over."""
        values = {name: TAG_OPTIONS[name].read(words[name]) for name in TAG_OPTIONS.keys() & words}
        return TagOptions.of(values, strict=False)


class TagOption(NamedTuple):
    """One field of `TagOptions`, for whatever has to list them."""

    name: str
    kind: Any
    default: Any
    description: str
    is_list: bool
    #: Whether a list's items are separated by commas, besides being repeated.
    splits: bool

    @property
    def hint(self) -> str:
        """The description, for where the value is typed as words."""
        how = " Separated by commas." if self.splits else " Repeatable." * self.is_list
        return self.description + how

    def read(self, words: Sequence[str]) -> Any:
        """The value that the words of a query string or a command line stand for."""
        if not self.is_list:
            return words[-1]
        return (comma_list(*words) if self.splits else list(words)) or None

    def plain(self, value: Any) -> Any:
        if self.is_list:
            is_many = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
            return tuple(value) if is_many else (value,)
        return bool(value) if isinstance(self.default, bool) and value in (0, 1) else value


def comma_list(*values: str) -> list[str]:
    """The items of an option such as `types=A,B`, which may be repeated."""
    joined = ",".join(values)
    if len(joined) > _LONGEST_LIST:
        raise LimitError(f"a list of options has at most {_LONGEST_LIST:,} characters")
    return [item.strip() for item in joined.split(",") if item.strip()]


def _described(field: msgspec.structs.FieldInfo) -> TagOption:
    kind, meta = field.type.__origin__, field.type.__metadata__[0]
    is_list = any(get_origin(each) is tuple for each in (kind, *get_args(kind)))
    splits = is_list and not (meta.extra or {}).get("may_hold_commas")
    return TagOption(field.name, kind, field.default, meta.description, is_list, splits)


TAG_OPTIONS = {field.name: _described(field) for field in msgspec.structs.fields(TagOptions)}
