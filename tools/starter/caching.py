"""Keeping the results of slow steps, so that a rebuild repeats only what has changed."""

import hashlib
import inspect
import pickle
import sys
from collections.abc import Callable
from types import ModuleType
from typing import TypeVar

from mamba.files import atomic_write
from tools.starter.pinned import Packages

T = TypeVar("T")


def cached(step: Callable[[Packages], T], packages: Packages) -> T:
    """The step's result, which lasts until a pin changes or a module that the step uses does."""
    digest = hashlib.sha256(" ".join(pin.sha256 for pin in packages.pins.values()).encode())
    for module in sorted(_used(sys.modules[step.__module__], set()), key=lambda m: m.__name__):
        digest.update(inspect.getsource(module).encode())
    folder = packages.cache / "steps"
    path = folder / f"{step.__name__}-{digest.hexdigest()[:16]}.pickle"
    if path.exists():
        kept: T = pickle.loads(path.read_bytes())
        return kept
    result = step(packages)
    folder.mkdir(parents=True, exist_ok=True)
    for outdated in folder.glob(f"{step.__name__}-*.pickle"):
        outdated.unlink()
    with atomic_write(path) as stream:
        pickle.dump(result, stream)
    return result


def _used(module: ModuleType, seen: set[ModuleType]) -> set[ModuleType]:
    """The module, and those of this tool and of the respellings that it imports from."""
    seen.add(module)
    for value in vars(module).values():
        home = inspect.getmodule(value)
        ours = home and home.__name__.startswith(("tools.starter.", "mamba.dictionary.respellings"))
        if home and ours and home not in seen:
            _used(home, seen)
    return seen
