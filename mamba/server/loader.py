"""Finding plugins, and preloading each after those whose services it requires."""

import sys
import traceback
from collections.abc import Iterator
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import get_type_hints

from mamba.errors import InputError, MambaError
from mamba.server.config import Config, Settings, parse_section
from mamba.server.context import Server
from mamba.server.handler import Handler
from mamba.server.plugin import Plugin


class PluginSet:
    def __init__(self) -> None:
        self._all: list[Plugin] = []
        self._loading: list[Plugin] = []
        #: In the order in which their `preload` ended.
        self.loaded: list[Plugin] = []

    def load(self, server: Server, folder: Path) -> None:
        """Check every plugin's settings, and only then preload. Paths start at `folder`."""
        config = server.config
        for name, kind in _find_plugins(config).items():
            shape = get_type_hints(kind)["settings"]
            if not (isinstance(shape, type) and issubclass(shape, Settings)):
                shape = Settings
            settings = parse_section(config.plugins.get(name), shape, folder, f"plugins.{name}")
            self._all.append(kind(server, settings))
        for plugin in self._all:
            self._preload(plugin)

    @property
    def handlers(self) -> list[type[Handler]]:
        return [handler for plugin in self.loaded for handler in plugin.handlers]

    def service(self, name: str) -> object:
        for plugin in self._all:
            if name in plugin.offers:
                self._preload(plugin)
                return getattr(plugin, name)
        asker = f"the plugin {self._loading[-1].name}" if self._loading else "a plugin"
        raise MambaError(
            f"{asker} needs the service {name!r}, which no plugin offers; see disabled_plugins"
        )

    def _preload(self, plugin: Plugin) -> None:
        if plugin in self.loaded:
            return
        if plugin in self._loading:
            circle = " -> ".join(each.name for each in (*self._loading, plugin))
            raise MambaError(f"plugins require each other in a circle: {circle}")
        self._loading.append(plugin)
        plugin.preload()
        self.loaded.append(self._loading.pop())


def _find_plugins(config: Config) -> dict[str, type[Plugin]]:
    found: dict[str, type[Plugin]] = {}
    installed = entry_points(group="mamba.plugins")
    # A disabled entry point is not even imported, so a broken one can be switched off.
    names = [entry.module for entry in installed if entry.name not in config.disabled_plugins]
    for module in map(_import, [*names, *_folder_modules(config)]):
        for kind in vars(module).values():
            is_plugin = isinstance(kind, type) and issubclass(kind, Plugin) and kind.name
            if is_plugin and found.setdefault(kind.name, kind) is not kind:
                raise MambaError(
                    f"{found[kind.name].__module__} and {kind.__module__} "
                    f"both have a plugin named {kind.name!r}"
                )
    known = sorted({*found, *installed.names})
    for key in ("plugins", "disabled_plugins"):
        for name in getattr(config, key):
            if name not in known:
                raise InputError(
                    f"config: {key}: no plugin is named `{name}`; there are {', '.join(known)}"
                )
    return {name: kind for name, kind in found.items() if name not in config.disabled_plugins}


def _folder_modules(config: Config) -> Iterator[str]:
    """Each folder becomes a package, so that a file in it can shadow no other module."""
    for number, folder in enumerate(config.plugin_folders):
        if not folder.is_dir():
            raise InputError(f"config: plugin_folders: {folder} is not a folder")
        package = ModuleType(f"mamba_plugin_folder_{number}")
        package.__path__ = [str(folder)]
        sys.modules[package.__name__] = package
        for path in sorted(folder.glob("[!_.]*")):
            if path.suffix == ".py" or (path / "__init__.py").is_file():
                yield f"{package.__name__}.{path.stem}"


def _import(name: str) -> ModuleType:
    try:
        return import_module(name)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        cause = f"{type(error).__name__}: {error}"
        if frames[-1].name == "<module>":
            cause += f" ({frames[-1].filename}, line {frames[-1].lineno})"
        raise MambaError(f"the plugin module {name} cannot be imported: {cause}") from error
