import re

import pytest

from mamba.formats import READ_FORMATS, WRITE_FORMATS
from tests.shared_data import REPOSITORY


def page(name):
    return (REPOSITORY / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["documents.md", "formats.md"])
def test_the_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", page(name), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})


def test_every_format_is_described():
    reading, writing = page("formats.md").split("\n## Writing\n")
    assert [name for name in READ_FORMATS if f"`{name}`" not in reading] == []
    assert [name for name in WRITE_FORMATS if f"`{name}`" not in writing] == []
