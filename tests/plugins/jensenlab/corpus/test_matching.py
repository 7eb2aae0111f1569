import gc
import weakref

import pytest

from mamba_jensenlab.corpus.dictionary import open_dictionary
from mamba_jensenlab.matching import find_matches, resolve_name
from tests.tagger.building import build


@pytest.fixture(params=["mamba", "jensenlab"])
def tagger(request, folder):
    if request.param == "jensenlab":
        return open_dictionary(entities="entities.tsv", names="names.tsv")
    terms = [
        ("ABC1", "NCBIGene:1", "GENE"),
        ("ABC1", "NCBIGene:2", "GENE"),
        ("gout", "DOID:1", "DISEASE"),
        ("lung cancer", "DOID:2", "DISEASE"),
        ("mouse", "NCBITaxon:10090", "ORGANISM"),
        ("HeLa", "CVCL:1", "CELL_LINE"),
    ]
    taxa = {"NCBIGene:1": 9606, "NCBIGene:2": 10090, "NCBITaxon:10090": 10090}
    return build(folder / "x.mdx", terms, organisms=taxa)


def found(tagger, text, types, *options, **keywords):
    matches = find_matches(tagger, text, None, types, *options, **keywords)
    return [(text[start:end], *(each.type for each in what)) for start, end, what in matches]


@pytest.mark.parametrize(
    ("types", "auto_detect", "expected"),
    [
        ([9606], False, [("ABC1", 9606)]),
        ([9606], True, [("ABC1", 9606, 10090)]),
        ([-26], True, [("ABC1", 10090), ("gout", -26)]),
        ([0], False, [("ABC1", 9606, 10090)]),
        ([-2, 4932, -77, 10**30], False, [("mouse", -2)]),
        ([], True, [("ABC1", 10090)]),
        (range(1, 10_000), False, [("ABC1", 9606)]),
    ],
)
def test_types(tagger, types, auto_detect, expected):
    assert found(tagger, "mouse ABC1 gout", types, auto_detect) == expected


@pytest.mark.parametrize("auto_detect", [False, True])
def test_no_type_at_all_means_every_numbered_one(tagger, auto_detect):
    assert found(tagger, "HeLa ABC1 gout", [], auto_detect) == [
        ("ABC1", 9606, 10090),
        ("gout", -26),
    ]


def test_identifiers_are_those_that_clients_expect(tagger):
    assert {each.identifier for each in resolve_name(tagger, "Mouse")} == {"10090"}


@pytest.mark.parametrize(
    "markup",
    [
        '<a title="1 > gout <b>" href=gout>',
        "<a title=it's gout>",
        "<!-- <b> gout -->",
        "<HEAD><title>gout</title></HEAD>",
        "<head>gout<body>",
        "<pre class=x>gout</pre>",
        "<script>gout</script >",
        "&gout;",
    ],
)
def test_markup_is_skipped_and_no_match_crosses_it(tagger, markup):
    assert found(tagger, f"Gout lung{markup}cancer GOUT", [-26]) == [("Gout", -26), ("GOUT", -26)]


def test_a_comparison_is_no_tag(tagger):
    assert found(tagger, "p < 0.05 in gout, n > 3 <header>gout", [-26]) == [("gout", -26)] * 2


@pytest.mark.parametrize("piece", ['<a "', "<a x='<a y=\"", "<a ", "<!-", "<pre ", "&a"])
def test_broken_markup_takes_linear_time(tagger, piece):
    assert found(tagger, "gout " + piece * 200_000, [-26]) == [("gout", -26)]


def test_a_replaced_tagger_is_not_kept_alive():
    tagger = open_dictionary(entities="entities.tsv", names="names.tsv")
    assert found(tagger, "gout", [-26])
    reference = weakref.ref(tagger)
    del tagger
    gc.collect()
    assert reference() is None
