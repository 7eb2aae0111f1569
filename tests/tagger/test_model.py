"""What any model may and may not do, whatever its weights."""

import io
import json
import random
from itertools import pairwise

import pytest

from mamba.errors import InputError
from mamba.mentions import Term
from mamba.tagger import DamagedIndexError, Index, IndexTagger, IndexWriter, NameRule
from mamba.tagger.layout import Section
from tests.tagger.building import build
from tests.tagger.models import opinionated_part, random_part, with_model

TYPES = ["GENE", "DISEASE", "DEVICE"]
NAMES = [
    ("TP53", "G:1", "GENE"),
    ("BRCA1", "G:2", "GENE"),
    ("breast cancer", "D:1", "DISEASE"),
    ("cancer", "D:2", "DISEASE"),
    ("aspirin", "C:1", "CHEMICAL"),
    ("wobble fever", "MINE:1", "DISEASE", NameRule.OWN),
]
WORDS = [name for name, *_ in NAMES] + ["the", "of", "12", "(", ")", "α-actin", "Xy7", "rose."]
DOUBTER = opinionated_part(TYPES, verdict=-100)
# It takes every island for one name.
GRABBER = opinionated_part(["DISEASE"], begin=1, inside=4, end=1, single=-4, verdict=100)


@pytest.fixture
def plain(tmp_path):
    return build(tmp_path / "x.mdx", NAMES, block=["Xy7"])


@pytest.fixture(params=range(4))
def tagger(request, plain):
    parts = random_part(request.param, ["DEVICE"]), random_part(request.param + 9, TYPES)
    return with_model(plain, *parts[request.param % 2 :])


def texts(count=30, words=25):
    generator = random.Random(0)
    return [" ".join(generator.choices(WORDS, k=words)) for _ in range(count)]


def found(matches):
    return [(match.text, *match.ids) for match in matches]


def test_without_the_model_the_rules_alone_decide(plain, tagger):
    for text in texts():
        assert tagger.tag(text, model=False) == plain.tag(text)
    assert plain.tag("TP53")[0].score is None
    assert "score" not in json.loads(plain.tag("TP53").to_json())[0]


def test_unlinked_and_min_score_only_filter(tagger):
    unlinked = dropped = 0
    for text in texts():
        everything = tagger.tag(text, unlinked=True)
        assert tagger.tag(text) == [match for match in everything if match.ids]
        assert all(a.end <= b.start for a, b in pairwise(everything))
        for least in {match.score for match in everything[:3]}:
            kept = tagger.tag(text, unlinked=True, min_score=least)
            assert kept == [match for match in everything if match.score >= least]
            dropped += len(everything) - len(kept)
        unlinked += sum(not match.ids for match in everything)
    assert unlinked and dropped


def test_the_kernel_writes_what_python_would(tagger):
    for text in texts():
        matches = tagger.tag(text, unlinked=True)
        objects = [match.as_object() | {"ids": list(match.ids)} for match in matches]
        assert json.loads(matches.to_json()) == objects
        rows = (("d", *map(str, m[:4]), "|".join(m.ids), m.name, str(m.score)) for m in matches)
        assert matches.to_plain_tsv("d", True).decode() == "".join(
            "\t".join(r) + "\n" for r in rows
        )


def test_only_the_types_asked_for_are_found(tagger):
    types = {m.type for text in texts() for m in tagger.tag(text, ["GENE"], unlinked=True)}
    assert types == {"GENE"}


def test_a_model_drops_only_names_of_types_that_it_has_learned(plain):
    matches = with_model(plain, DOUBTER).tag("TP53, aspirin and breast cancer")
    assert found(matches) == [("aspirin", "C:1")]
    assert 0 <= matches[0].score < 0.5


@pytest.mark.parametrize("part", [DOUBTER, GRABBER])
def test_a_users_names_and_terms_stay_as_they_are(plain, part):
    tagger, terms = with_model(plain, part), [Term("odd cough", "T:1", "DISEASE")]
    for text, name in ("bad wobble fever again", "wobble fever"), ("an odd cough now", "odd cough"):
        [match] = tagger.tag(text, terms=terms, unlinked=True, min_score=1)
        assert (match.text, match.score) == (name, 1.0)


def test_a_name_is_not_extended_over_a_term(plain):
    tagger = with_model(plain, GRABBER)
    assert found(tagger.tag("odd breast cancer")) == [("odd breast cancer", "D:1")]
    assert found(tagger.tag("odd breast cancer", terms=["odd"])) == [
        ("odd", "odd"),
        ("breast cancer", "D:1"),
    ]


def test_a_term_uncovers_a_shorter_name_and_revives_no_dropped_one(plain):
    believer = opinionated_part(TYPES, begin=-4, single=-4, verdict=20)
    matches = with_model(plain, believer).tag("left breast cancer", terms=["left breast"])
    assert found(matches) == [("left breast", "left breast"), ("cancer", "D:2")]
    matches = with_model(plain, DOUBTER).tag("breast cancer, left", terms=["left"])
    assert found(matches) == [("left", "left")]


def test_two_listed_names_do_not_become_one(plain):
    matches = with_model(plain, GRABBER).tag("cancer breast cancer", unlinked=True)
    assert found(matches) == [("cancer", "D:2"), ("breast cancer", "D:1")]


def test_overlaps_keeps_the_inner_names(plain):
    assert found(with_model(plain, DOUBTER).tag("breast cancer", overlaps=True)) == [
        ("cancer", "D:2")
    ]


def test_no_name_is_found_over_a_break_or_where_one_is_blocked(plain):
    tagger = with_model(plain, GRABBER)
    for text, breaks in ("a1 b2 c3 d4", (6,)), ("a1 b2\n\nc3 d4", ()):
        assert found(tagger.tag(text, breaks=breaks, unlinked=True)) == [("a1 b2",), ("c3 d4",)]
    finder = with_model(plain, opinionated_part(["DEVICE"], single=4, verdict=100))
    assert found(finder.tag("Xy7 Xy8", unlinked=True)) == [("Xy8",)]


def test_a_long_text_loses_no_name_between_its_pieces(plain):
    tagger = with_model(plain, opinionated_part(TYPES, begin=-1, single=-1, verdict=20))
    for sentence in "TP53 and breast cancer rose. ", "breast cancer breast cancer x ":
        text = sentence * 9000
        assert [match[:6] for match in tagger.tag(text)] == [m[:6] for m in plain.tag(text)]


@pytest.mark.parametrize("value", [-0.1, 1.5, float("nan"), "high"])
def test_a_bad_min_score_is_refused(tagger, value):
    with pytest.raises(InputError, match="min_score"):
        tagger.tag("TP53", min_score=value)


def test_min_score_without_scores_is_refused(plain, tagger):
    with pytest.raises(InputError, match="this dictionary has none"):
        plain.tag("TP53", min_score=0.5)
    with pytest.raises(InputError, match="`model` is off"):
        tagger.tag("TP53", min_score=0.5, model=False)


def test_the_jensenlab_profile_takes_no_model():
    with IndexWriter(stream := io.BytesIO(), "jensenlab") as writer:
        writer.add_name(writer.add_entity("G:1", "GENE", "TP53"), "TP53")
        writer.add_model([DOUBTER])
    assert IndexTagger(Index(stream)).tag("TP53")[0].score is None


def test_a_damaged_model_is_noticed(plain):
    index = with_model(plain, DOUBTER).index
    data, start = bytearray(index.data), index.extents[Section.MODEL].offset
    data[start + 1000] ^= 1
    with pytest.raises(DamagedIndexError, match="checksum"):
        Index(io.BytesIO(data)).verify()
    data[start + 3] += 1  # The size of a table.
    with pytest.raises(DamagedIndexError):
        IndexTagger(Index(io.BytesIO(data)))


@pytest.mark.parametrize(
    ("type_", "text", "expected"),
    [
        ("DISEASE", "cancer of the breast", "D:1"),
        ("DISEASE", "breast (BR) cancer", "D:1"),
        ("DISEASE", "glaucomas", "D:3"),
        ("DISEASE", "glaucomatous", None),
        ("GENE", "TP53\n\nhTP53", "G:1"),
        ("GENE", "BRCA1\n\nhTP53", None),
        ("ORGANISM", "Bacillus\n\nB. fictus", "O:2"),
        ("ORGANISM", "Bacillus\n\nC. fictus", None),
    ],
)
def test_a_found_name_is_linked_if_a_rewording_is_listed(tmp_path, type_, text, expected):
    more = [("glaucoma", "D:3", "DISEASE"), ("Bacillus", "O:1", "ORGANISM")]
    plain = build(tmp_path / "x.mdx", [*NAMES, *more, ("Bacillus fictus", "O:2", "ORGANISM")])
    part = opinionated_part([type_], begin=2, inside=6, end=2, single=1, verdict=100)
    last = with_model(plain, part).tag(text, unlinked=True)[-1]
    assert (last.text, last.ids) == (text.split("\n")[-1], (expected,) if expected else ())
