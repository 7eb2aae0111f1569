import pytest

from mamba.errors import InputError
from mamba.yaml_file import read_yaml


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "a.yaml").write_text(text)
        return read_yaml(tmp_path / "a.yaml", **options)

    return read


def test_values_are_typed_or_kept_as_text(read):
    assert read("[NO, 1.10]") == [False, 1.1]
    assert read("[NO, 1.10]", as_text=True) == ["NO", "1.10"]


def test_a_key_may_override_a_merged_one(read):
    assert read("a: {b: &b {<<: {x: 1}, x: 2}}\nc: {<<: *b}")["c"] == {"x": 2}


@pytest.mark.parametrize("as_text", [False, True])
def test_a_repeated_key_is_refused_at_any_depth(read, as_text):
    with pytest.raises(InputError, match=r"a\.yaml, line 3: the key `x` is repeated"):
        read("a:\n- x: 1\n  'x': 2", as_text=as_text)


@pytest.mark.parametrize("text", ["2024-13-01", "!!bool x", "!!timestamp x", "\0", "- " * 2000])
def test_any_fault_is_one_line_that_names_the_file(read, text):
    with pytest.raises(InputError, match=r"\A.*a\.yaml.*\Z"):
        read(text)


def test_no_break_spaces_count_as_spaces_in_the_layout_only(read):
    pasted = "port:_0\nsteps:\n_ -_name: _vitamin_C\n__ _top:_2".replace("_", "\xa0")
    assert read(pasted) == {"port": 0, "steps": [{"name": "vitamin\xa0C", "top": 2}]}
