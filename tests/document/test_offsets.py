import pytest
from hypothesis import given
from hypothesis import strategies as st

from mamba.document import OffsetMap, OffsetUnit
from mamba.errors import InputError


@given(st.text(st.sampled_from("a\0\x7f\x80é\u07ff\u0800\ud800\uffff😀\U0010ffff")))
def test_offsets_agree_with_encoding_each_prefix(text):
    encodings = {
        OffsetUnit.CODE_POINTS: ("utf-32-le", 4),
        OffsetUnit.UTF8: ("utf-8", 1),
        OffsetUnit.UTF16: ("utf-16-le", 2),
    }
    for unit, (encoding, size) in encodings.items():
        offsets = OffsetMap(text, unit)
        for index in range(len(text) + 1):
            expected = len(text[:index].encode(encoding, "surrogatepass")) // size
            assert offsets.from_code_points(index) == expected
            assert offsets.to_code_points(expected) == index


def test_an_offset_inside_a_character_is_refused():
    with pytest.raises(InputError, match="offset 2 falls inside a character"):
        OffsetMap("a😀", OffsetUnit.UTF16).to_code_points(2)
