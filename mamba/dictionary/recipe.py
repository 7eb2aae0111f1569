"""The YAML of a recipe."""

import re
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from mamba.errors import InputError
from mamba.files import check_encoding
from mamba.yaml_file import read_yaml

_FORMAT_VERSION = 1
_PLAINER = {
    "`$.": "`",
    "Expected `array`, got `str`": "Expected a list, such as [one, two]",
    "Expected `bool`, got `str`": "Expected true or false",
}
T = TypeVar("T")


class NameList(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    names: tuple[str, ...] = ()
    file: str | None = None
    type: str | None = None


class TextList(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    names: tuple[str, ...] = ()
    file: str | None = None
    document: str | None = None


class SourceSpec(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """The keys of every source. Its other keys are its format's."""

    path: str | None = None
    url: str | None = None
    recipe: str | None = None
    format: str | None = None
    encoding: str | None = None
    sha256: Annotated[str, msgspec.Meta(pattern="^[0-9a-fA-F]{64}$")] | None = None
    name: str | None = None
    version: str | None = None
    licence: str | None = None
    type: str | None = None
    types: tuple[str, ...] = ()
    respell: bool = msgspec.field(default=True, name="variants")
    fallback: bool = False
    extend_only: bool = False
    exclude_names: str | None = None
    max_name_length: Annotated[int, msgspec.Meta(ge=1)] | None = None

    def __post_init__(self) -> None:
        places = [place for place in (self.path, self.url, self.recipe) if place]
        if len(places) > 1 or not (places or self.format):
            raise ValueError("a source needs one of `path`, `url` and `recipe`")
        if self.encoding:
            check_encoding(self.encoding)
        try:
            re.compile(self.exclude_names or "")
        except re.error as error:
            raise ValueError(f"`exclude_names` is no regular expression: {error}") from None


class Recipe(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    sources: Annotated[list[str | dict[str, Any]], msgspec.Meta(min_length=1)]
    recipe_version: int = _FORMAT_VERSION
    description: str = ""
    prefer: tuple[str, ...] = ()
    respell: bool = msgspec.field(default=True, name="variants")
    guards: bool = False
    block: tuple[str | TextList, ...] = ()
    allow: tuple[str | TextList, ...] = ()
    drop: tuple[str | NameList, ...] = ()
    exact_case: tuple[str | NameList, ...] = ()
    defined_only: tuple[str | NameList, ...] = ()
    adjectives: str | dict[str, tuple[str, ...]] | None = None


def load_recipe(path: Path) -> Recipe:
    content = read_yaml(path, as_text=True)
    if not isinstance(content, dict):
        raise InputError(f"{path} is not a recipe: it needs the key `sources`")
    version = content.get("recipe_version", str(_FORMAT_VERSION))
    if version != str(_FORMAT_VERSION):
        raise InputError(
            f"{path} has recipe_version {version}, and this release reads {_FORMAT_VERSION}"
        )
    return validated(content, Recipe, str(path))


def validated(content: dict[str, Any], kind: type[T], where: str) -> T:
    # A key with nothing after it, as when its items are commented out, says nothing.
    given = {key: value for key, value in content.items() if value != ""}
    try:
        return msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError as error:
        cause = str(error)
        for words, plainer in _PLAINER.items():
            cause = cause.replace(words, plainer)
        raise InputError(f"{where}: {cause}") from None
