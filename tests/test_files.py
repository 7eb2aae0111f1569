import pytest

from mamba.errors import InputError
from mamba.files import open_text
from mamba.yaml_file import read_yaml


@pytest.mark.parametrize("name", ["a.gz", "a.bz2", "a.xz"])
def test_a_file_that_is_not_compressed_as_its_name_says(tmp_path, name):
    (tmp_path / name).write_text("plain text, and enough of it")
    with (
        pytest.raises(InputError, match=f"{name} cannot be decompressed"),
        open_text(tmp_path / name) as file,
    ):
        file.read()


def test_a_missing_file_is_not_called_damaged(tmp_path):
    with pytest.raises(FileNotFoundError), open_text(tmp_path / "a.bz2"):
        pass


def test_a_nul_in_yaml_is_refused_with_its_line(tmp_path):
    (tmp_path / "a.yaml").write_text('a: 1\npath: "x\\0y"')
    with pytest.raises(InputError, match="line 2: a value holds NUL"):
        read_yaml(tmp_path / "a.yaml")
