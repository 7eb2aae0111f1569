"""Reading the YAML that users write: configs, recipes and pipelines."""

import re
from typing import Any

import yaml

from mamba.errors import InputError
from mamba.files import StrPath, open_text

# A line's indentation, dashes and key. Copied from a web page, they have no-break spaces.
_LAYOUT = re.compile(r"^(?:[ \xa0]|-(?=[ \xa0]))*(?:[\w.-]+:[ \xa0]+)?", re.MULTILINE)


class _Strict(yaml.composer.Composer):
    def compose_scalar_node(self, anchor: Any) -> yaml.ScalarNode:
        """In double quotes, the path "C:\\0ld" holds a NUL, which no file name can."""
        node = super().compose_scalar_node(anchor)
        if "\0" in node.value:
            raise yaml.MarkedYAMLError(problem="a value holds NUL", problem_mark=node.start_mark)
        return node

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        """PyYAML would let the second of two equal keys silently undo the first."""
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key `{key.value}` is repeated"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return node


class _TypedLoader(_Strict, yaml.SafeLoader):
    pass


class _TextLoader(_Strict, yaml.BaseLoader):
    pass


def read_yaml(path: StrPath, *, as_text: bool = False) -> Any:
    """`as_text` keeps every value a string: the chemical NO is not false, nor version 1.10 1.1."""
    with open_text(path) as stream:
        text = _LAYOUT.sub(lambda layout: layout[0].replace("\xa0", " "), stream.read())
    try:
        return yaml.load(text, _TextLoader if as_text else _TypedLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: {error.problem}") from None
    # A value such as the date 2024-13-01, or `!!bool x`, fails in Python's own ways.
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, RecursionError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{path} is not YAML: {cause}") from None
