"""Building a pipeline from YAML. A definition can name code to import, so it must be trusted."""

import inspect
import os
import pkgutil
import sys
from collections.abc import Callable, Mapping
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import msgspec

from mamba.errors import InputError, MambaError
from mamba.files import StrPath
from mamba.folders import default_state_dir
from mamba.mentions import TAG_OPTIONS
from mamba.pipeline.runner import Pipeline
from mamba.store import CheckpointStore
from mamba.tagger import IndexTagger
from mamba.yaml_file import read_yaml

_VERSION = 1
_ENTRY_POINTS = "mamba.processors"
_BUILT_IN = {
    "sentences": "mamba.pipeline:Sentences",
    "entities": "mamba.pipeline:Entities",
    "terms": "mamba.pipeline:Terms",
    "pairs": "mamba.pipeline:Pairs",
    "remote": "mamba.pipeline:Remote",
    "read_checkpoints": "mamba.pipeline:ReadCheckpoints",
    "write_checkpoints": "mamba.pipeline:WriteCheckpoints",
}


class _Content(msgspec.Struct, forbid_unknown_fields=True):
    steps: Annotated[list[str | dict[str, Any]], msgspec.Meta(min_length=1)]
    given: list[str] = []
    reuse: bool = False
    version: int = _VERSION


def load_pipeline(
    path: StrPath, tagger: IndexTagger | None = None, *, state_dir: StrPath | None = None
) -> Pipeline:
    """The pipeline of a YAML file. The defaults are the starter and the server's state folder."""
    from mamba.live import Tagger

    return Definition.read(path).build(cache(lambda: tagger or Tagger()), store_in(state_dir))


def store_in(state_dir: StrPath | None) -> Callable[[], CheckpointStore]:
    """Opens the checkpoint store once a step needs it."""
    return cache(lambda: CheckpointStore(state_dir or default_state_dir()))


class Definition:
    """Plain values, which can be sent to another process. Paths in them start at `folder`."""

    def __init__(self, values: object, folder: Path, name: str) -> None:
        self.values = values
        self._folder = folder
        self._name = name
        #: The files that its steps' options name, once it has been built.
        self.files: set[Path] = set()

    @classmethod
    def read(cls, path: StrPath) -> "Definition":
        return cls(read_yaml(path), Path(path).absolute().parent, os.fspath(path))

    def build(
        self, tagger: Callable[[], IndexTagger], store: Callable[[], CheckpointStore]
    ) -> Pipeline:
        """A step whose constructor takes a `tagger` or a `store` is given it."""
        try:
            content = self._content()
            steps = [self._step(step, {"tagger": tagger, "store": store}) for step in content.steps]
            return Pipeline(steps, given=content.given, reuse=content.reuse)
        except InputError as error:
            raise InputError(f"{self._name}: {error}") from error

    def _content(self) -> _Content:
        values = {"steps": self.values} if isinstance(self.values, list) else self.values
        if not isinstance(values, dict):
            raise InputError("a pipeline needs the key `steps`, with a list such as [entities]")
        if (version := values.get("version", _VERSION)) != _VERSION:
            raise InputError(f"it has version {version!r}, and this release reads {_VERSION}")
        content: _Content = self._converted(values, _Content)
        return content

    def _step(self, entry: str | dict[str, Any], supplies: Mapping[str, Callable[[], Any]]) -> Any:
        entry = {entry: None} if isinstance(entry, str) else entry
        name, options = next(iter(entry.items()), ("", None))
        if len(entry) != 1 or not isinstance(options, dict | None):
            raise InputError(
                f"write the step {name} with its options under it: `- {name}: {{...}}`"
            )
        try:
            factory = self._find(name)
            return factory(**self._arguments(factory, options or {}, supplies))
        except InputError as error:
            raise InputError(f"step {name}: {error}") from error
        except (MambaError, OSError):
            raise
        except Exception as error:  # A user's code.
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            raise InputError(f"step {name} cannot be loaded: {cause}") from error

    def _find(self, name: str) -> Any:
        if name in _BUILT_IN:
            return pkgutil.resolve_name(_BUILT_IN[name])
        if ":" in name or "." in name:
            # Last, so that a file beside the pipeline can shadow no installed module.
            if str(self._folder) not in sys.path:
                sys.path.append(str(self._folder))
            return pkgutil.resolve_name(name)
        installed = entry_points(group=_ENTRY_POINTS)
        if name not in installed.names:
            known = ", ".join([*_BUILT_IN, *sorted(installed.names)])
            raise InputError(f"no processor has this name; use one of {known}, or module:Class")
        return installed[name].load()

    def _arguments(
        self, factory: Any, options: dict[str, Any], supplies: Mapping[str, Callable[[], Any]]
    ) -> dict[str, Any]:
        parameters = inspect.signature(factory).parameters
        named = {
            key for key, p in parameters.items() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
        }
        takes_any = any(p.kind == p.VAR_KEYWORD for p in parameters.values())
        known = [key for key in parameters if key in named and key not in supplies]
        hints = get_type_hints(factory.__init__ if inspect.isclass(factory) else factory)
        required = [key for key in known if parameters[key].default is inspect.Parameter.empty]
        if getattr(factory, "takes_tag_options", False):
            known, takes_any = list(dict.fromkeys([*TAG_OPTIONS, *known])), False
            hints |= {name: option.kind for name, option in TAG_OPTIONS.items()}
        for key in options:
            if key not in known and not takes_any:
                raise InputError(f"unknown option `{key}`; it takes {', '.join(known) or 'none'}")
        for key in required:
            if key not in options:
                raise InputError(f"the option `{key}` is missing")
        arguments = {
            key: self._converted(value, hints.get(key, Any), key) for key, value in options.items()
        }
        return arguments | {key: supply() for key, supply in supplies.items() if key in named}

    def _converted(self, value: object, kind: Any, key: str = "") -> Any:
        try:
            return msgspec.convert(value, kind, dec_hook=self._path)
        except msgspec.ValidationError as error:
            cause, _, where = str(error).partition(" - at `$")
            place = f"{key}{where.rstrip('`')}".lstrip(".")
            cause = cause.replace("Object contains unknown field", "unknown key")
            if "`str" in cause and cause.endswith(("got `bool`", "got `int`", "got `float`")):
                cause += "; put it in quotes"  # YAML reads the chemical NO as false.
            raise InputError(f"{place}: {cause}" if place else cause) from None

    def _path(self, kind: type, value: object) -> Path:
        if kind is not Path or not isinstance(value, str):
            raise TypeError(f"Expected a {kind.__name__}, got `{type(value).__name__}`")
        path = self._folder / os.path.expanduser(value)  # noqa: PTH111 (pathlib's can raise)
        self.files.add(path)
        return path
