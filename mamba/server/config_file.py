"""Reading a config file, or a shipped profile, into plain values."""

from collections.abc import Hashable
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from mamba.errors import InputError
from mamba.files import open_text


class _Loader(yaml.SafeLoader):
    """PyYAML would let the second of two equal keys silently undo the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key `{key.value}` is repeated"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def find_config(name: str) -> Path:
    """A file's path, or the name of a profile with or without `.yaml`."""
    if Path(name).exists() and not Path(name).is_dir():
        return Path(name).absolute()
    profiles = {path.stem: path for path in Path(str(files("mamba.profiles"))).glob("*.yaml")}
    if found := profiles.get(name.removesuffix(".yaml")):
        return found
    raise InputError(f"{name} is neither a file nor a profile ({', '.join(sorted(profiles))})")


def read_config(path: Path) -> dict[str, Any]:
    with open_text(path) as stream:
        text = stream.read()
    try:
        values = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: {error.problem}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not YAML: {str(error).splitlines()[0]}") from None
    if not isinstance(values, dict | None):
        raise InputError(f"{path} must hold `key: value` lines, such as `port: 8201`")
    return values or {}
