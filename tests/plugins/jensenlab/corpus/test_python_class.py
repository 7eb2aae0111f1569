import json
import subprocess
import sys
from pathlib import Path

import pytest

from mamba_jensenlab.tagger import Tagger

GOUT, HUMAN, MOUSE = (-26, "DOID:1"), (9606, "ENSP1"), (10090, "ENSMUSP1")


def loaded(**options):
    tagger = Tagger(**options)
    tagger.load_names("entities.tsv", "names.tsv")
    return tagger


@pytest.fixture
def tagger():
    return loaded()


def texts(tagger, text, document_id=0, types=(-26,), **options):
    matches = tagger.get_matches(text, document_id, types, **options)
    return [text[start : end + 1] for start, end, entities in matches if entities]


def test_importing_it_loads_no_server():
    script = "import sys, mamba_jensenlab.tagger; sys.exit('mamba.server' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_offsets_are_inclusive_bytes(tagger):
    assert tagger.get_matches("ABC1", 0, [9606]) == [(0, 3, (HUMAN,))]
    for document in ("α😀 gout", "α😀 gout".encode()):
        assert tagger.get_matches(document, 0, [-26]) == [(7, 10, (GOUT,))]
        assert tagger.get_matches(document, 0, [-26], utf8_coordinates=True) == [(3, 6, (GOUT,))]
    assert tagger.get_matches(b"caf\xe9 \0 gout", 0, iter([-26])) == [(7, 10, (GOUT,))]


def test_options(tagger):
    tagger.add_name("lung", "-25", "BTO:1")
    tagger.add_name("AR", -26, "DOID:9")
    assert tagger.get_matches("mouse ABC1", 0, [-26]) == [(6, 9, (MOUSE,))]
    assert tagger.get_matches("mouse ABC1", 0, [-26], False) == []
    assert texts(tagger, "lung cancer", 0, [-25, -26], allow_overlap=True) == [
        "lung cancer",
        "lung",
    ]
    assert texts(tagger, "<a href='gout'>Gout</a>", protect_tags=False) == ["gout", "Gout"]
    assert texts(tagger, "lung cancer gout", max_tokens=1) == ["gout"]
    assert texts(tagger, "gouty", tokenize_characters=True) == ["gout"]
    tagger.block_name("gout", 0)
    assert texts(tagger, "AR gout") == []
    assert texts(tagger, "AR gout", ignore_blacklist=True) == ["AR", "gout"]


def test_names_without_any_file():
    tagger = Tagger()
    assert tagger.get_matches("gout", 0, [-26]) == []
    assert not tagger.check_name("gout", *GOUT)
    tagger.add_name("gout", *GOUT)
    assert tagger.check_name("GOUT", "-26", "DOID:1")
    assert not tagger.check_name("gout", -26, "DOID:2")
    assert tagger.get_matches("gout", 0, [-26]) == [(0, 3, (GOUT,))]


def test_adding_to_loaded_names(tagger):
    assert tagger.check_name("gout", *GOUT)
    tagger.add_name("gout", *GOUT)
    tagger.add_name("Ab", -99, "X:1", document_id=7)
    assert tagger.resolve_name("Gout") == (GOUT,)
    assert tagger.resolve_name("unknown") == ()
    assert texts(tagger, "Ab gout", "7") == ["Ab", "gout"]
    assert texts(tagger, "Ab gout", 8, [-99]) == []


def test_a_second_dictionary_adds_to_the_first(tagger):
    Path("e2.tsv").write_text("1\t-25\tBTO:1\n")
    Path("n2.tsv").write_text("1\tliver\n")
    tagger.load_names("e2.tsv", "n2.tsv")
    assert texts(tagger, "liver gout", 0, [-25, -26]) == ["liver", "gout"]


def test_lists(tagger, caplog):
    Path("global.tsv").write_bytes(b"\xef\xbb\xbfgout\tt\r\n\r\nAR\tf\r\n")
    Path("local.tsv").write_text("gout\t7\tf\n")
    tagger.load_global("global.tsv")
    tagger.load_local("local.tsv")
    assert [texts(tagger, "gout Gout", id) for id in (1, 7)] == [["Gout"], ["gout", "Gout"]]
    asked = [("gout", 1), ("gout", 7), ("AR", 1), ("Ar", 1), ("Gout", 1)]
    assert [tagger.is_blocked(*each) for each in asked] == [True, False, False, True, False]
    tagger.load_local("global.tsv")
    assert "global.tsv, line 1: skipped a row without 3" in caplog.text


def test_a_missing_file_is_an_io_error(tagger):
    for load in (tagger.load_global, tagger.load_local, lambda path: tagger.load_names(path, path)):
        with pytest.raises(IOError, match="absent"):
            load("absent.tsv")


def test_a_name_blocked_in_five_documents_is_blocked_everywhere(tagger):
    for document_id in range(5):
        assert texts(tagger, "gout", 9) == ["gout"]
        tagger.block_name("gout", document_id)
    assert texts(tagger, "gout", 9) == []
    tagger.allow_name("gout", 9)
    assert texts(tagger, "gout", 9) == ["gout"]


def test_the_changelog_is_replayed_and_appended_to(tagger):
    tagger.load_changelog("changes.log")
    tagger.add_name("flu", -26, "DOID:9")
    tagger.block_name("gout", 7)
    later = loaded()
    later.load_changelog("changes.log")
    assert texts(later, "flu gout", 7) == ["flu"]
    assert len(Path("changes.log").read_text().splitlines()) == 2


def test_an_edit_is_not_glued_to_a_last_line_without_an_ending(tagger):
    Path("changes.log").write_text("24122015 10:00:00.000000\tAddName\tflu\t-26\tDOID:9")
    tagger.load_changelog("changes.log")
    tagger.block_name("gout", 7)
    later = loaded()
    later.load_changelog("changes.log")
    assert later.get_matches("flu gout", 7, [-26]) == [(0, 2, ((-26, "DOID:9"),))]


def test_a_stop_pattern_of_ones_own():
    tagger = loaded(re_stop="^(.* .*|mouse)$")
    tagger.add_name("AR", *GOUT)
    tagger.add_name("cancer", *GOUT)
    assert texts(tagger, "AR, lung cancer, mouse ABC1") == ["AR", "cancer"]
    tagger.allow_name("lung cancer", 0)
    assert texts(tagger, "lung cancer, Mouse ABC1") == ["lung cancer", "ABC1"]


def test_serials_only():
    tagger = loaded(serials_only=True)
    tagger.add_name("gout", -26, 3)
    tagger.add_name("flu", -26, 99)
    assert tagger.get_matches("gout flu", 0, [-26]) == [(0, 3, ((-26, 3),)), (5, 7, ((-26, 99),))]
    assert tagger.check_name("podagra", -26, 4)
    with pytest.raises(ValueError, match="serial"):
        tagger.add_name("flu", *GOUT)


def test_entities_and_json_ld(tagger):
    assert tagger.get_entities("gout gout", 0, [-26], format="tsv") == "gout\t-26\tDOID:1"
    assert '<count xsi:type="xsd:int">2</count>' in tagger.get_entities("gout gout", 0, [-26])
    graph = json.loads(tagger.get_jsonld("é gout".encode("latin-1"), "latin-1", None, None, [-26]))
    assert [each["target"] for each in graph["@graph"]] == ["_:#char=2,6"]
    assert json.loads(tagger.get_jsonld("α gout", None, "d", 0, [-26]))["target"] == "d#char=2,6"


def test_html_can_be_tagged_twice(tagger):
    tagger.add_name("DOID", -26, "DOID:9")
    tagger.set_styles({1: "color: red;", 2: "color: blue;"}, {1: "x > 0"})
    tagger.load_headers("http://example.org/popup.js")
    page = "<html><head></head><body>α gout</body></html>"
    once = tagger.get_html(page, 7, [-26])
    assert 'α <span class="tagger_match" style="color: blue;" >gout</span>' in once
    assert 'src="http://example.org/popup.js"></script></head>' in once
    assert tagger.get_html(once, 7, [-26]) == once
    assert tagger.get_entities(once, 7, [-26], format="csv") == "gout,-26,DOID:1"

    matches = tagger.get_matches(page, 7, [-26])
    assert matches == [(32, 38, None), (39, 45, None), (28, 31, (GOUT,))]
    assert tagger.create_html(page, 7, matches[::-1]) == once


def test_a_document_is_text_or_bytes(tagger):
    assert tagger.get_matches(bytearray(b"a gout"), 0, [-26]) == [(2, 5, (GOUT,))]
    with pytest.raises(TypeError, match="not float"):
        tagger.get_matches(float("nan"), 0, [-26])


def test_types_in_a_string_are_not_read_digit_by_digit(tagger):
    with pytest.raises(ValueError, match="is a list"):
        tagger.get_matches("ABC1", 0, "9606")


def test_a_refused_name_does_not_spoil_later_calls(tagger):
    with pytest.raises(ValueError, match="no entity type"):
        tagger.add_name("chiragra", 2**40, "X")
    assert texts(tagger, "gout") == ["gout"]


def test_a_name_resolves_alike_before_and_after_the_edits_are_compiled(tagger):
    tagger.add_name("Gout", -1, "CIDs7")
    tagger.add_name("gout", *GOUT)
    tagger.add_name("go,ut", -1, "CIDs8")
    before = tagger.resolve_name("GOUT")
    tagger.get_matches("", 0, [-26])
    assert sorted(before) == sorted(tagger.resolve_name("GOUT")) == [GOUT, (-1, "CIDs7")]
