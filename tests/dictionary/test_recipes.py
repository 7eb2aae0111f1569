import pytest

from mamba.dictionary.names_file import write_names
from mamba.dictionary.plan import SHIPPED, BuildPlan
from mamba.dictionary.records import Listed, Name, NamedEntity
from mamba.errors import InputError
from tests.dictionary.building import Recorder, built, found, write

TERMS = """name,id,type
tumor,D:1,DISEASE
syndrome,D:2,DISEASE
syndrome,T:2,TOPIC
NO,C:1,CHEMICAL
Notch,G:1,GENE
CFX,D:3,DISEASE
cystic fibrosis X,D:3,DISEASE
liver,U:1,TISSUE_AND_ORGAN
"""


@pytest.fixture
def cook(tmp_path):
    write(tmp_path / "recipes/terms.csv", TERMS)

    def build(text, *more, **options):
        return built(tmp_path, write(tmp_path / "recipes/r.yaml", text), *more, **options)

    return build


def test_respellings_are_on_unless_a_switch_says_otherwise(cook):
    assert found(cook("sources: [terms.csv]"), "tumours") == [("tumours", "D:1")]
    for tagger in (
        cook("sources: [terms.csv]", respell=False, name="a.mdx"),
        cook("sources: [terms.csv]\nvariants: false", name="b.mdx"),
        cook("sources: [{path: terms.csv, variants: false}]", name="c.mdx"),
    ):
        assert found(tagger, "tumours, tumor") == [("tumor", "D:1")]


def test_block_and_allow_compare_the_exact_text(cook, tmp_path):
    write(tmp_path / "recipes/block.txt", "# Too general\nTumor\ta heading\n\nliver\n")
    tagger = cook(
        "sources: [terms.csv]\nblock: [NO, {file: block.txt}]\n"
        "allow: [{names: [liver], document: 12}]"
    )
    text = "Tumor, tumor, NO, liver"
    assert found(tagger, text) == [("tumor", "D:1")]
    assert found(tagger, text, document_id="12") == [("tumor", "D:1"), ("liver", "U:1")]


def test_drop_removes_a_name_of_one_type_and_a_respelling(cook):
    tagger = cook("sources: [terms.csv]\ndrop: [tumors, {type: disease, names: [Syndrome]}]")
    assert found(tagger, "syndrome, tumors, tumor") == [("syndrome", "T:2"), ("tumor", "D:1")]


def test_a_recipe_drops_no_name_of_a_source_outside_it(cook, tmp_path):
    mine = write(tmp_path / "mine.csv", "name,id,type\ntumor,MY:1,DISEASE\n")
    assert found(cook("sources: [terms.csv]\ndrop: [tumor]", mine), "tumor") == [("tumor", "MY:1")]


def test_exact_case_and_defined_only(cook):
    tagger = cook("sources: [terms.csv]\nexact_case: [Notch]\ndefined_only: [CFX]")
    assert found(tagger, "a notch, Notch and CFX") == [("Notch", "G:1")]
    assert ("CFX", "D:3") in found(tagger, "cystic fibrosis X (CFX)")


def test_adjectives(cook):
    reporter = Recorder()
    tagger = cook(
        "sources: [terms.csv]\nadjectives: {'U:1': [hepatic], kidney: [renal]}", reporter=reporter
    )
    assert found(tagger, "hepatic and renal") == [("hepatic", "U:1")]
    assert reporter.warnings == ["adjectives: no entity has the id or preferred name 'kidney'"]


def test_adjectives_reach_the_entities_of_an_index(cook, tmp_path):
    cook("sources: [terms.csv]", name="old.mdx")
    tagger = cook("sources: [../old.mdx]\nadjectives: {liver: [hepatic]}")
    assert found(tagger, "hepatic") == [("hepatic", "U:1")]


def test_a_key_without_a_value_says_nothing(cook):
    tagger = cook("sources:\n- path: terms.csv\n  types:\nblock:\n# - liver\nadjectives:\n")
    assert found(tagger, "liver") == [("liver", "U:1")]


@pytest.mark.parametrize(
    "text",
    [
        "sources: [{path: terms.csv, types: [topic, organism, DISEAES]}]",
        "sources: [terms.csv]\ndrop: [{type: DISEAES, names: [tumor]}, {type: topic, names: [a]}]",
        "sources: [terms.csv]\nexact_case: [{type: DISEAES, names: [tumor]}]",
    ],
)
def test_a_misspelt_type_gets_a_warning(cook, text):
    reporter = Recorder()
    cook(text, reporter=reporter)
    [warning] = reporter.warnings
    assert warning.startswith("no source has the type DISEAES; the types are GENE")


def test_the_index_never_replaces_another_kind_of_file(cook, tmp_path):
    with pytest.raises(InputError, match="exists and is no index"):
        cook("sources: [terms.csv]", name="recipes/r.yaml")
    assert (tmp_path / "recipes/r.yaml").read_text() == "sources: [terms.csv]"


def test_filters_reach_into_an_included_recipe(cook, tmp_path):
    write(tmp_path / "recipes/inner/inner.yml", "sources: [../terms.csv]")
    tagger = cook(
        "sources:\n- recipe: inner/inner.yml\n  types: [disease]\n"
        "  max_name_length: 8\n  exclude_names: ^syn"
    )
    assert found(tagger, "tumor, syndrome, liver, cystic fibrosis X") == [("tumor", "D:1")]


def test_what_a_recipe_says_of_a_source_is_recorded(cook):
    tagger = cook("sources: [{path: terms.csv, name: Ours, version: 1.10, licence: CC0}]")
    [info] = tagger.index.info["sources"]
    assert (info["name"], info["version"], info["licence"]) == ("Ours", "1.10", "CC0")
    assert len(info["sha256"]) == 64


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sources: [terms.csv]\nblok: []", "unknown field `blok`"),
        ("description: x", "missing required field `sources`"),
        ("sources: [{path: terms.csv, scopes: [EXACT]}]", r"sources\[0\] \(table\).*`scopes`"),
        ("sources: [{url: 'http://127.0.0.1:1/a', format: obo, scopes: [X]}]", r"`scopes\[0\]`"),
        ("sources: [{path: terms.csv, variants: perhaps}]", "at `variants`"),
        ("sources: [{path: terms.csv, format: rtf}]", "unknown format 'rtf'"),
        ("sources: [{type: GENE}]", "needs one of `path`, `url` and `recipe`"),
        ("sources: [{path: terms.csv, exclude_names: '('}]", "`exclude_names` is no regular"),
        (f"sources: [{{path: terms.csv, sha256: {'0' * 64}}}]", "has the SHA-256 checksum"),
        ("sources: [terms.csv]\nblock: [a]\nblock: [b]", "line 3: the key `block` is repeated"),
        ("sources: [terms.csv\n", "r.yaml, line 2"),
        ("sources: [r.yaml]", "includes itself"),
        ("recipe_version: 2\nnew: 1", "recipe_version 2"),
        ("", "is not a recipe"),
        ("sources: terms.csv", "Expected a list.* at `sources`"),
        ("sources: [{recipe: starter, licence: CC0}]", "has no key `licence`"),
    ],
)
def test_a_faulty_recipe_names_the_cause(cook, text, cause):
    with pytest.raises(InputError, match=cause):
        cook(text)


@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_recipes_are_valid(name):
    assert BuildPlan([name]).sources


def test_adding_a_name_that_the_starter_blocks_warns_until_it_is_allowed(
    cook, tmp_path, monkeypatch
):
    write_names(
        tmp_path / "starter.xz", [Listed("liver"), NamedEntity("X:1", "X", "x", [Name("xx")])], []
    )
    monkeypatch.setattr(
        "mamba.dictionary.readers.starter.starter_names", lambda: tmp_path / "starter.xz"
    )
    monkeypatch.setattr("mamba.dictionary.readers.starter.read_relations", lambda path: ())
    reporter = Recorder()
    assert found(cook("sources: [starter, terms.csv]", reporter=reporter), "liver") == []
    tagger = cook("sources: [starter, terms.csv]\nallow: [liver]", reporter=reporter)
    assert found(tagger, "liver") == [("liver", "U:1")]
    [warning] = reporter.warnings
    assert "'liver' is blocked by another source" in warning
