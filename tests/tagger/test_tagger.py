"""The library's interface."""

import json
import pickle
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mamba.document import Document
from mamba.errors import InputError
from mamba.formats import get_writer
from mamba.mentions import Entity, Match
from mamba.tagger import IndexTagger, IndexWriter, fold, tokenize
from mamba.tagger.results import Meanings
from tests.tagger.building import build

AWKWARD = 'a"\\\0\x1f\ud800𝛼é'
TP53 = Match(0, 4, "TP53", "GENE", ("X:1",), "TP53")
ASTHMA = Match(8, 14, "asthma", "DISEASE", ("X:2",), "asthma")


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    terms = [
        ("TP53", "X:1", "GENE"),
        ("asthma", "X:2", "DISEASE"),
        (AWKWARD, 'X:"3\n', 'OWN "TYPE"'),
        (AWKWARD, "X:4", 'OWN "TYPE"'),
    ]
    return build(tmp_path_factory.mktemp("index") / "x.mdx", terms)


def test_matches_are_a_sequence(tagger):
    matches = tagger.tag("TP53 in asthma")
    assert isinstance(matches, Sequence)
    assert (len(matches), matches[0], matches[-1], matches[::-1]) == (
        2,
        TP53,
        ASTHMA,
        [ASTHMA, TP53],
    )
    assert matches == [TP53, ASTHMA] == pickle.loads(pickle.dumps(matches))
    assert ASTHMA in matches and matches.index(ASTHMA) == 1 and not tagger.tag("")
    assert repr(matches) == repr([TP53, ASTHMA])
    assert matches.entities(1) == (Entity("X:2", "DISEASE", "asthma"),)
    with pytest.raises(IndexError):
        matches[2]


def test_matches_outlive_their_tagger_and_its_file(tmp_path):
    matches = build(tmp_path / "x.mdx", [("TP53", "X:1", "GENE")]).tag("TP53")
    (tmp_path / "x.mdx").unlink()
    assert matches == [TP53]


@given(st.text(st.characters()), st.text(st.characters()))
def test_json_says_what_the_matches_say(tagger, before, after):
    matches = tagger.tag(f"{before} . {AWKWARD} . TP53 . {after}")
    assert len(matches) >= 2
    assert json.loads(matches.to_json().decode()) == json.loads(
        json.dumps([match.as_object() for match in matches])
    )


@pytest.mark.parametrize("threads", [1, 3])
def test_tag_many_keeps_the_order_and_reads_lazily(tagger, threads):
    texts = (" " * (number % 50) + "TP53" for number in count())
    starts = [matches[0].start for matches in islice(tagger.tag_many(texts, threads=threads), 5000)]
    assert starts == [number % 50 for number in range(5000)]


def test_threads_share_a_tagger(tagger):
    texts = ["TP53 in asthma. " * number for number in range(400)]
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda text: list(tagger.tag(text)), texts))
    assert results == [list(tagger.tag(text)) for text in texts]
    assert len(results[-1]) == 2 * 399


def test_a_tagger_can_be_sent_to_another_process(tagger):
    assert pickle.loads(pickle.dumps(tagger)).tag("TP53") == [TP53]


def test_types(tagger):
    assert tagger.types == ("GENE", "DISEASE", 'OWN "TYPE"')
    assert tagger.tag("TP53 in asthma", "gene") == [TP53]
    assert tagger.tag("TP53 in asthma", ["CHEMICAL"]) == []
    with pytest.raises(InputError, match="unknown type 'GENES'; the types are GENE, CHEMICAL"):
        tagger.tag_many([], ["GENES"])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda tagger: tagger.tag(b"TP53"), TypeError, "text must be str, not bytes"),
        (lambda tagger: tagger.tag_many("TP53"), TypeError, "use tag for one"),
        (lambda tagger: list(tagger.tag_many([None])), TypeError, "not NoneType"),
        (lambda tagger: tagger.tag_many([], threads=0), InputError, "at least 1"),
        (lambda tagger: tagger.tag("TP53", breaks=[5]), ValueError, "offsets into the text"),
        (lambda tagger: tagger.tag("TP53", breaks=[2, 1]), ValueError, "ascending"),
    ],
)
def test_misuse_is_named(tagger, call, error, message):
    with pytest.raises(error, match=message):
        call(tagger)


def test_lookup_takes_any_spelling_of_a_whole_name(tmp_path):
    with IndexWriter(tmp_path / "x.mdx") as writer:
        entity = Entity("X:1", "GENE", "Wiskott", ("HGNC:1", "Y:2"), 9606, 7, "a note")
        writer.add_name(writer.add_entity(*entity), "WAS")
        writer.block("WAS")
    tagger = IndexTagger(tmp_path / "x.mdx")
    assert tagger.lookup(" was ") == tagger.lookup("WAS") == [entity]
    assert tagger.lookup("WAS gene") == tagger.lookup("") == []


def test_fold_and_tokenize():
    assert fold("TNF‐α Sjögren’s") == "tnfalphasjogren's"
    assert tokenize(" IL-6,\n\nβ") == [
        (1, 3, "il", ""),
        (4, 5, "6", "-"),
        (5, 6, ",", ""),
        (8, 9, "beta", "\n"),
    ]


def test_a_tally_has_each_distinct_text_once(tagger):
    names = Meanings(lambda handles: [tagger.read_entity(each).id for each in handles])
    matches = tagger.tag("TP53 tp53 TP53 asthma")
    assert len(matches.spans(names)) == 4
    assert matches.tally(names) == (
        ["TP53", "tp53", "asthma"],
        [2, 1, 1],
        [["X:1"], ["X:1"], ["X:2"]],
    )
    assert tagger.tag("").tally(names) == ([], [], [])


def test_matches_that_a_loop_keeps_are_not_filled_again(tagger):
    matches = tagger.tag("TP53 asthma " * 400)
    kept = [match for number, match in enumerate(matches) if number % 3 == 0]
    assert kept == matches[::3]
    assert [hash(match) for match in matches] == [hash(tuple(match)) for match in matches[:]]


@given(
    st.lists(
        st.text("ab1=-' \\\té\u2028\x85\xa0\x7f😀", min_size=1, max_size=4), min_size=3, max_size=3
    )
)
@example(["a", "a", "a"])
def test_matches_write_the_same_tsv_as_the_format_does(tmp_path_factory, cells):
    name, id, document_id = cells
    terms = [(f"{name}x1", id, "GENE"), (f"{name}x1", "X:2", "GENE"), ("p53", "X:3", "DISEASE")]
    matches = build(tmp_path_factory.mktemp("tsv") / "x.mdx", terms).tag(f"α p53, {name}x1")
    document, writer = Document(document_id, matches.text), get_writer("tsv")
    assert writer.encode(document, matches) == writer.encode(document, list(matches))
    assert cells != ["a", "a", "a"] or matches.to_plain_tsv("a") == (
        b"a\t2\t5\tp53\tDISEASE\tX:3\tp53\na\t7\t10\tax1\tGENE\ta|X:2\tax1\n"
    )
