import random

import pytest
from click.testing import CliRunner

from mamba import Tagger
from mamba.cli import main
from mamba.dictionary.build import build as build_index
from mamba.document import ENTITIES, Document, entity
from mamba.formats import write
from tests.tagger.building import build

pytest.importorskip("scipy")

NAMES = [("cold", "D:1", "DISEASE"), ("asthma", "D:2", "DISEASE"), ("TP53", "G:1", "GENE")]


def coined(generator):
    return "".join(generator.choice("bdfgklmnprstv") + generator.choice("aeiou") for _ in range(3))


def corpus(path, types, count=60):
    """Each file's texts have devices and diseases, and it marks only `types`."""
    generator, documents = random.Random(path.name), []
    for number in range(count):
        text, found = "", []
        for before, name, after, type_, ids in generator.sample(
            [
                ("We implanted a ", f"{coined(generator)} stent", " in each. ", "Device", []),
                ("They caught a ", "cold", " in spring. ", "Disease", ["D:1"]),
                ("Samples lay in ", "cold", " water overnight. ", None, []),
                ("Some had ", "asthma", " as well. ", "Disease", ["D:2"]),
                ("We thank ", coined(generator), " for help. ", None, []),
            ],
            4,
        ):
            start, text = len(text + before), text + before + name + after
            if type_ in types:
                found.append(entity(start, start + len(name), type_, ids))
        document = Document.from_sections(f"{path.stem}{number}", [("title", text.strip())])
        document.add_layer(ENTITIES, found)
        documents.append(document)
    write(documents, path, "bioc-xml" if path.suffix == ".xml" else "pubtator")
    return path


def train(*arguments):
    return CliRunner().invoke(main, ["train", *map(str, arguments)])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("train")
    build(folder / "names.mdx", NAMES)
    corpus(folder / "devices.xml", ["Device"])
    corpus(folder / "diseases.pubtator", ["Disease"])
    return folder


@pytest.fixture(scope="module")
def trained(folder):
    gold = folder / "devices.xml", folder / "diseases.pubtator"
    result = train(*gold, "--dictionary", folder / "names.mdx", "-o", folder / "both.mdx")
    assert result.exit_code == 0, result.output
    return result.stdout, Tagger(folder / "both.mdx")


TEXT = "We implanted a zorbex stent in each. Some had asthma as well. TP53 rose."
EXPECTED = [
    ("zorbex stent", "DEVICE", ()),
    ("asthma", "DISEASE", ("D:2",)),
    ("TP53", "GENE", ("G:1",)),
]


def found(tagger, text=TEXT):
    return [match[2:5] for match in tagger.tag(text, unlinked=True)]


def test_a_type_that_a_file_does_not_mark_is_not_learned_as_absent(trained):
    _, tagger = trained
    assert found(tagger) == EXPECTED
    assert all(
        match.score > 0.8 for match in tagger.tag(TEXT, ["DEVICE", "DISEASE"], unlinked=True)
    )


def test_a_false_hit_is_dropped(trained):
    _, tagger = trained
    assert found(tagger, "They caught a cold in spring.") == [("cold", "DISEASE", ("D:1",))]
    assert found(tagger, "Samples lay in cold water overnight.") == []


def test_held_out_scores_are_reported(trained):
    rows = {line[:38].strip(): line[38:].split() for line in trained[0].splitlines()}
    assert rows["DEVICE, exact span"][2:4] == ["100.0", "0.0"]
    assert float(rows["DISEASE, first id"][2]) > float(rows["DISEASE, first id"][3]) > 50


def test_a_second_training_keeps_what_the_first_learned(folder):
    steps = ("names", "diseases.pubtator", "first"), ("first", "devices.xml", "second")
    for base, gold, out in (*steps, ("second", "diseases.pubtator", "third")):
        result = train(
            folder / gold, "--dictionary", folder / f"{base}.mdx", "-o", folder / f"{out}.mdx"
        )
        assert result.exit_code == 0, result.output
    tagger = Tagger(folder / "third.mdx")
    assert found(tagger) == EXPECTED
    assert found(tagger, "Samples lay in cold water overnight.") == []


def test_the_same_seed_gives_the_same_index(folder):
    for name in "ab":
        train(folder / "devices.xml", "--dictionary", folder / "names.mdx", "-o", folder / name)
    assert (folder / "a").read_bytes() == (folder / "b").read_bytes()


def test_building_on_an_index_keeps_its_model(folder, trained):
    (folder / "mine.csv").write_text("name,id,type\nwobble fever,X:1,SYMPTOM\n")
    build_index([str(folder / "both.mdx"), str(folder / "mine.csv")], folder / "more.mdx")
    assert found(Tagger(folder / "more.mdx"), f"{TEXT} So did wobble fever.") == [
        *EXPECTED,
        ("wobble fever", "SYMPTOM", ("X:1",)),
    ]


def test_refusals_name_the_cause_and_spare_the_gold(folder):
    gold, base = folder / "devices.xml", ("--dictionary", folder / "names.mdx")
    (folder / "bare.txt").write_text("Nothing is marked here.")
    build(folder / "jensen.mdx", NAMES, profile="jensenlab")
    content, out = gold.read_bytes(), ("-o", folder / "no.mdx")
    for arguments, cause in [
        ((gold, *base, "-o", gold), "is no index"),
        ((folder / "bare.txt", *base, *out), "has no PubTator or BioC annotations"),
        ((gold, *base, *out, "--types", "GENE"), "the gold has no GENE"),
        ((gold, "--dictionary", folder / "jensen.mdx", *out), "JensenLab"),
    ]:
        result = train(*arguments)
        assert result.exit_code and cause in result.output
    assert gold.read_bytes() == content and not out[1].exists()


def test_a_tiny_corpus_trains_with_a_warning(folder):
    gold = corpus(folder / "tiny.pubtator", ["Device", "Disease"], count=2)
    result = train(gold, "--dictionary", folder / "names.mdx", "-o", folder / "tiny.mdx")
    assert result.exit_code == 0 and "has only" in result.stderr
