"""The index file: writing it, reading it back, and refusing a damaged one."""

import contextlib
import random
import zlib

import pytest

from mamba.dictionary.build import build as build_index
from mamba.errors import InputError, MambaError
from mamba.mentions import Entity
from mamba.tagger import DamagedIndexError, Index, IndexTagger, IndexWriter, NameRule, index
from mamba.tagger.layout import CRC, PREAMBLE, SECTION_ROW, Section, header_size
from tests.stored.test_released_formats import unpack
from tests.tagger.building import build

HEADER_SIZE = header_size(len(Section))
TERMS = [("TP53", "X:1", "GENE"), ("p53", "X:1", "GENE"), ("breast cancer", "X:2", "DISEASE")]


@pytest.fixture
def path(tmp_path):
    return build(tmp_path / "x.mdx", TERMS, block=["P53"]).index.path


def changed(path, at, value):
    data = bytearray(path.read_bytes())
    data[at] = value
    other = path.with_name("changed.mdx")
    other.unlink(missing_ok=True)
    other.write_bytes(data)
    return other


def sign(data):
    end = header_size(PREAMBLE.unpack_from(data)[4]) - CRC.size
    CRC.pack_into(data, end, zlib.crc32(data[:end]))


def retagged(path, section, tag):
    data = bytearray(path.read_bytes())
    at = data.index(section, PREAMBLE.size)
    assert (at + len(tag) - PREAMBLE.size) % SECTION_ROW.size == 0
    data[at : at + len(tag)] = tag
    sign(data)
    path.write_bytes(data)
    return path


def test_an_unknown_section_is_passed_over_and_an_absent_one_is_empty(path):
    tagger = IndexTagger(retagged(path, Section.LISTS, b"next"))
    tagger.index.verify()
    assert tagger.index.lists() == []
    assert [match.text for match in tagger.tag("TP53 P53")] == ["TP53"]


def test_an_unknown_section_that_must_be_understood(path):
    with pytest.raises(InputError, match=r"section 'Next'.* upgrade mamba-ner"):
        Index(retagged(path, Section.LISTS, b"Next"))


@pytest.mark.parametrize("recipe", [{}, {"types": ["GENE"]}])
def test_recompiling_keeps_rules_and_priors(tmp_path, recipe):
    old = build(tmp_path / "x.mdx", [("TP53", "X:1", "GENE", NameRule.OWN, 9)])
    assert [match.ids for match in old.tag("tp53")] == [("X:1",)]
    build_index([{"path": str(old.index.path), **recipe}], tmp_path / "new.mdx")
    assert list(Index(tmp_path / "new.mdx").names()) == [(0, "TP53", NameRule.OWN, 9)]


def test_format_1_opens_and_recompiles(tmp_path):
    unpack("runs-version-1.tar.xz", tmp_path)
    old = IndexTagger(tmp_path / "small.mdx")
    old.index.verify()
    build_index([old.index.path], tmp_path / "new.mdx")
    new = IndexTagger(tmp_path / "new.mdx")
    assert [each.index.info["format_version"] for each in (old, new)] == [1, 2]
    # As the release that wrote format 1 gave them.
    assert old.fingerprint == "028fd6a34ff62c8d2363b6022a1c0092"
    assert new.fingerprint == "4b7c6492d6bbbc21fc6638884d18d7ec"
    assert old.tag("TP53 and asthma") == new.tag("TP53 and asthma") != []


def test_an_index_gives_back_all_that_it_was_built_from(tmp_path):
    entities = [Entity("X:1", "GENE", "TNF", ("Y:1",), 9606, 4), Entity("X:2", "OWN", "é")]
    with IndexWriter(tmp_path / "x.mdx") as writer:
        first, second = (writer.add_entity(*entity) for entity in entities)
        writer.add_name(first, "TNF-α", NameRule.EXACT_CASE)
        writer.add_name(first, "TNF-α", NameRule.EXACT_CASE)
        writer.add_name(second, " two\nwords ", NameRule.OWN, prior=15)
        assert not writer.add_name(second, "(+)") and not writer.add_name(second, "x" * 65_536)
        writer.add_group(second, first)
        writer.block("TNF")
        writer.allow("TNF", "7")
        writer.info["sources"] = [{"name": "mine"}]
    opened = Index(tmp_path / "x.mdx")
    opened.verify()
    assert list(opened.entities()) == list(zip([first, second], entities, strict=True))
    assert sorted(opened.names()) == [
        (first, "TNF-α", NameRule.EXACT_CASE, 0),
        (second, "two words", NameRule.OWN, 15),
    ]
    assert list(opened.groups()) == [(second, first)]
    assert (opened.parents(second), opened.parents(first)) == ([first], [])
    assert opened.lists() == [("TNF", True, None), ("TNF", False, "7")]
    assert list(opened.find_entities({"Y:1", "absent"})) == [(first, entities[0])]
    assert opened.info["names"] == 2
    assert opened.info["sources"] == [{"name": "mine"}]


def test_every_name_of_a_dictionary_that_spills_to_disk_is_found(tmp_path):
    names = [f"name{number}x" * (1 + number % 3) for number in range(250_000)]
    with IndexWriter(tmp_path / "x.mdx") as writer:
        handle = writer.add_entity("X:1", "GENE", "many")
        for name in names:
            writer.add_name(handle, name)
    assert [match.text for match in IndexTagger(tmp_path / "x.mdx").tag(", ".join(names))] == names


def test_an_empty_dictionary_finds_nothing(tmp_path):
    assert build(tmp_path / "x.mdx", []).tag("TP53 (a b)") == []


def test_the_same_content_gives_the_same_file_and_other_content_another_fingerprint(path):
    again = build(path.with_name("again.mdx"), TERMS, block=["P53"])
    assert again.index.path.read_bytes() == path.read_bytes()
    assert build(path.with_name("other.mdx"), TERMS).fingerprint != again.fingerprint


def test_a_failed_build_leaves_the_old_index_and_nothing_else(path):
    before = path.read_bytes()
    with pytest.raises(InputError, match="exceed 65,535 bytes"), IndexWriter(path) as writer:
        writer.add_entity("X:1", "GENE", "x" * 70_000)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("content", [b"", b"name,id,type\n" * 100])
def test_a_file_that_is_no_index(tmp_path, content):
    (tmp_path / "x.mdx").write_bytes(content)
    with pytest.raises(InputError, match=r"x\.mdx is not a compiled index"):
        IndexTagger(tmp_path / "x.mdx")


@pytest.mark.parametrize("size", [8, 40, HEADER_SIZE - 1, HEADER_SIZE, 5000, -1])
def test_a_truncated_index(path, size):
    path.with_name("cut.mdx").write_bytes(path.read_bytes()[:size])
    with pytest.raises(DamagedIndexError, match=r"cut\.mdx is damaged"):
        IndexTagger(path.with_name("cut.mdx"))


def test_a_later_format(path):
    with pytest.raises(InputError, match=r"index format 3 .* upgrade mamba-ner"):
        IndexTagger(changed(path, 8, 3))


def test_an_index_of_another_fold_table_can_be_read_but_not_scanned(path):
    data = bytearray(changed(path, 12, 0).read_bytes())
    sign(data)
    path.with_name("old.mdx").write_bytes(data)
    assert len(list(Index(path.with_name("old.mdx")).names())) == len(TERMS)
    with pytest.raises(InputError, match="recompile it with `mamba-ner dict build"):
        IndexTagger(path.with_name("old.mdx"))


def test_an_index_too_large_for_a_32_bit_process(path, monkeypatch):
    monkeypatch.setattr(index, "LARGEST_MAPPING", 1000)
    with pytest.raises(InputError, match="a 32-bit process can map only 1,000"):
        Index(path)


def test_verify_sees_any_changed_byte_and_scanning_survives_it(path):
    data, generator = path.read_bytes(), random.Random(0)
    words = Index(path).extents[Section.WORDS]
    outside_words = [*range(words.offset + 1), *range(words.offset + words.size - 1, len(data))]
    for at in outside_words[::2]:
        damaged = changed(path, at, data[at] ^ generator.randrange(1, 256))
        with pytest.raises(MambaError):
            Index(damaged).verify()
        with contextlib.suppress(MambaError):
            matches = IndexTagger(damaged).tag("TP53, p53 and P53 in breast cancer (BC)")
            matches.to_json(), list(matches), [matches.entities(i) for i in range(len(matches))]
