import pytest

from mamba.errors import InputError
from mamba.pipeline import load_pipeline


@pytest.fixture
def load(tmp_path, tagger):
    def load(text):
        (tmp_path / "pipeline.yaml").write_text(text)
        return load_pipeline(tmp_path / "pipeline.yaml", tagger, state_dir=tmp_path / "state")

    return load


def test_built_in_and_imported_steps(load, tmp_path):
    (tmp_path / "mine.txt").write_text("stent\n")
    pipeline = load("""
steps:
  - sentences
  - entities: {types: [GENE]}
  - terms: {file: mine.txt, terms: [{name: wheeze, id: "S:1", type: SYMPTOM}]}
  - pairs: {types: [GENE, SYMPTOM]}
  - tests.pipeline.steps:Measure: {factor: 2}
""")
    document = pipeline.process("TP53, stent, wheeze, asthma")
    assert [mention[2] for mention in document.mentions()] == ["TP53", "stent", "wheeze"]
    assert len(document.layers["pairs"]) == 1
    assert document.layers["lengths"][0]["value"] == 54


def test_a_processor_is_found_by_entry_point(load, tmp_path, monkeypatch):
    package = tmp_path / "site" / "measuring-1.0.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Name: measuring\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text(
        "[mamba.processors]\nmeasure = tests.pipeline.steps:Measure\n"
    )
    monkeypatch.syspath_prepend(package.parent)
    assert load("steps: [measure]").process("abc").layers["lengths"][0]["value"] == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs the key `steps`"),
        ("steps: [", "line 1"),
        ("steps: [entities]\nsteps: [sentences]", "line 2: the key `steps` is repeated"),
        ("steps: [2024-13-01]", "month must be in"),
        ("steps: []", "steps: Expected `array` of length >= 1"),
        ("step: [entities]", "unknown key `step`"),
        ("version: 2\nsteps: [entities]\nnew: 1", "version 2, and this release reads 1"),
        ("steps: [entites]", "no processor has this name; use one of sentences, entities"),
        ("steps: [entities: {typs: [GENE]}]", "unknown option `typs`; it takes types, terms"),
        ("steps: [entities: {tagger: x}]", "unknown option `tagger`"),
        ("steps: [entities: {types: GENE}]", "types: Expected `array | null`, got `str`"),
        ("steps: [entities: {types: [GEN]}]", "step entities: unknown type 'GEN'"),
        ("steps:\n- entities:\n  types: [GENE]", "with its options under it"),
        ("steps: [terms: {terms: [NO]}]", "put it in quotes"),
        ("steps: [terms]", "there are no terms"),
        ("steps: [remote]", "the option `url` is missing"),
        ("steps: [remote: {url: 'ftp://x'}]", "must start with http"),
        ("steps: ['absent:Step']", "No module named 'absent'"),
        ("steps: ['collections:OrderedDict']", "OrderedDict"),
        ("steps: [pairs, sentences]", "must come after step sentences"),
    ],
)
def test_a_fault_is_named_with_its_file(load, text, cause):
    with pytest.raises(InputError, match=r"pipeline\.yaml") as refusal:
        load(text)
    assert cause in str(refusal.value)
    assert "\n" not in str(refusal.value)
