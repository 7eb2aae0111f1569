import pytest
from hypothesis import given
from hypothesis import strategies as st

from mamba.document import Document
from mamba.errors import InputError
from mamba.pipeline import DocumentError, Entities, Pairs, Pipeline, Sentences, Term, Terms


def sentences(document):
    document = Pipeline([Sentences()]).process(document)
    return [document.covered(sentence) for sentence in document.layers["sentences"]]


@pytest.mark.parametrize(
    "marked",
    [
        "It rose.|It fell!|Why?|Nobody knows",
        "We grew E. coli and S. aureus in 0.5 mM salt.|p53 was lost.|mRNA fell.",
        "As Smith et al. (2003) showed in Fig. 2 and Fig. S1, it works.|Next came mice.",
        "Drugs, e.g. Aspirin, vs. Placebo were given by Dr. J. Smith.",
        "They lacked vitamin D.|The U.S. Food and Drug Administration agreed.",
        "It made NO.|Cells died.|β-catenin rose.",
        'He said "stop."|Then (it ended.)|Done.',
        "This was shown.12,13|Others disagree.",
        "Bacillus sp. strain 12 grew.|20 mice died.",
        "1. It fell in group B.|2. Deaths rose at 37 °C.|Growth was 12.|All done.",
        "第一。|第二。",
    ],
)
def test_sentences(marked):
    assert sentences(marked.replace("|", " ")) == marked.split("|")


def test_sections_and_blank_lines_end_sentences():
    document = Document.from_sections(
        "1", [("title", "A title"), ("abstract", "one\ntwo\r\n\r\nend")]
    )
    assert sentences(document) == ["A title", "one\ntwo", "end"]


@given(st.text(st.sampled_from(list('aB1 .!\n"(\u2029。\ud800'))))
def test_sentences_lose_only_white_space(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def pairs(tagger, text, *arguments, **options):
    document = Pipeline([Sentences(), Entities(tagger), Pairs(*arguments, **options)]).process(text)
    return [
        (document.covered(pair["first"]), document.covered(pair["second"]))
        for pair in document.layers["pairs"]
    ]


def test_pairs_share_a_sentence_and_are_of_two_entities(tagger):
    text = "In asthma, TP53 binds TP53 and BRCA1. Aspirin helps."
    assert set(pairs(tagger, text)) == {("asthma", "TP53"), ("asthma", "BRCA1"), ("TP53", "BRCA1")}
    assert set(pairs(tagger, text, ("gene", "DISEASE"))) == {
        ("TP53", "asthma"),
        ("BRCA1", "asthma"),
    }
    assert pairs(tagger, text, ("GENE", "GENE")) == [("TP53", "BRCA1")] * 2


def test_pairs_are_bounded(tagger):
    with pytest.raises(DocumentError, match="more than 10 pairs"):
        pairs(tagger, "TP53, asthma, " * 5, max_pairs=10)


def test_entities_keep_to_their_options_and_sections(tagger):
    document = Document.from_sections("1", [("title", "The breast"), ("abstract", "cancer, TP53")])
    step = Entities(tagger, ["DISEASE", "TISSUE_AND_ORGAN"], layer="found")
    assert [m[2] for m in Pipeline([step]).process(document).mentions("found")] == [
        "breast",
        "cancer",
    ]
    with pytest.raises(InputError, match="unknown type"):
        Entities(tagger, ["GENES"])


def test_terms_join_the_entities(tagger):
    terms = Terms(["severe asthma", Term("TP53", "mine:1", "GENE")])
    document = Pipeline([Entities(tagger), terms]).process("TP53 and BRCA1 in severe asthma")
    assert [m[2:5] for m in document.mentions()] == [
        ("TP53", "GENE", ("mine:1", "G:1")),
        ("BRCA1", "GENE", ("G:2",)),
        ("severe asthma", "TERM", ("severe asthma",)),
    ]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("terms.txt", "\ufeffstent\xa0\r\n\r\n", ("TERM", ("stent",))),
        ("terms.csv", "My terms\nID;Name;Type\nX:1;stent;device\n", ("DEVICE", ("X:1",))),
    ],
)
def test_terms_from_a_file(tmp_path, name, content, expected):
    (tmp_path / name).write_text(content)
    [mention] = Pipeline([Terms(file=tmp_path / name)]).process("a Stent").mentions()
    assert mention[3:5] == expected
