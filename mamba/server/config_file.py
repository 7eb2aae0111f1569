"""Reading a config file, or a shipped profile, into plain values."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from mamba.errors import InputError
from mamba.yaml_file import read_yaml


def find_config(name: str) -> Path:
    """A file's path, or the name of a profile with or without `.yaml`."""
    if Path(name).exists() and not Path(name).is_dir():
        return Path(name).absolute()
    profiles = {path.stem: path for path in Path(str(files("mamba.profiles"))).glob("*.yaml")}
    if found := profiles.get(name.removesuffix(".yaml")):
        return found
    raise InputError(f"{name} is neither a file nor a profile ({', '.join(sorted(profiles))})")


def read_config(path: Path) -> dict[str, Any]:
    values = read_yaml(path)
    if not isinstance(values, dict | None):
        raise InputError(f"{path} must hold `key: value` lines, such as `port: 8201`")
    return values or {}
