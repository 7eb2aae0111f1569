"""Scores and unlinked names in every output."""

import io
import json

import pytest

from mamba.document import ENTITIES, Annotation, AnnotationType, Document, entities_of
from mamba.document.serialization import deserialize, serialize
from mamba.formats import WRITE_FORMATS, get_writer, read, write
from mamba.mentions import Match
from tests.pipeline.samples import TagCommand
from tests.tagger.building import build
from tests.tagger.models import opinionated_part, with_model

MATCHES = [
    Match(0, 4, "TP53", "GENE", ("G:1",), "TP53", 0.875),
    Match(8, 14, "zorbia", "DISEASE", (), "", 0.5),
]


def document(matches=MATCHES):
    made = Document.from_sections("7", [("title", "TP53 in zorbia")])
    made.add_layer(ENTITIES, entities_of(matches))
    return made


def written(format, *documents):
    write(documents, stream := io.BytesIO(), format)
    return stream.getvalue()


@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_every_writer_takes_them(format):
    if format == "parquet":
        pytest.importorskip("pyarrow")
    assert written(format, document()) != written(format, document(MATCHES[:1]))


@pytest.mark.parametrize("format", ["jsonl", "bioc-xml", "bioc-json"])
def test_they_are_read_back(format):
    [back] = read(io.BytesIO(written(format, document())), format)
    assert back.matches() == MATCHES


@pytest.mark.parametrize("format", ["pubannotation", "html"])
def test_other_formats_show_the_score(format):
    assert b"0.875" in written(format, document())


@pytest.mark.parametrize(("format", "mark"), [("tsv", "\t"), ("csv", ",")])
def test_a_table_has_the_column_only_with_scores(format, mark):
    lines = written(format, document([]), document()).decode().splitlines()
    assert [line.split(mark)[-3:] for line in lines] == [
        ["ids", "name", "score"],
        ["G:1", "TP53", "0.875"],
        ["", "", "0.5"],
    ]
    plain = written(format, document([Match(*match[:6]) for match in MATCHES]))
    assert plain.decode().splitlines() == [line.rpartition(mark)[0] for line in lines]
    for output in plain, written(format, document()):
        assert get_writer(format).recognises(io.BytesIO(output))


def test_parquet_has_a_column_of_numbers():
    parquet = pytest.importorskip("pyarrow.parquet")
    table = parquet.read_table(io.BytesIO(written("parquet", document())))
    assert table.column("score").to_pylist() == [0.875, 0.5]


def test_a_document_keeps_scores_and_its_mentions_stay_six_long():
    back = deserialize(serialize(document()))
    assert back.matches() == MATCHES
    assert back.mentions() == [match[:6] for match in MATCHES]


def test_a_stored_type_may_have_a_score_of_its_own():
    made = Document("1", "TP53")
    made.declare(AnnotationType("Graded", {"score": "str"}, "Entity"))
    made.add_layer(ENTITIES, [Annotation(0, 4, "Graded", {"class": "GENE", "score": "high"})])
    back = deserialize(serialize(made))
    assert back.layers[ENTITIES][0]["score"] == "high" and back.matches()[0].score is None
    assert b'"score":"high"' in written("cas-json", back)


def test_the_command_line_adds_the_column_with_a_model(tmp_path):
    plain = build(tmp_path / "x.mdx", [("TP53", "G:1", "GENE")])
    tagger = with_model(plain, opinionated_part(["GENE"], begin=-1, single=-1, verdict=20))
    tag, score = TagCommand(tmp_path, tagger.index.path), tagger.tag("TP53")[0].score
    (tmp_path / "a.txt").write_text("TP53")
    (tmp_path / "steps.yaml").write_text("steps: [entities]")
    for arguments in (), ("--pipeline", "steps.yaml", "--to", "tsv"):
        header, row = tag.run("a.txt", *arguments).stdout.decode().splitlines()
        assert header.endswith("\tname\tscore") and row.endswith(f"\tG:1\tTP53\t{score}")
    header, row = tag.run("a.txt", "--no-model").stdout.decode().splitlines()
    assert header.endswith("\tname") and row.endswith("\tG:1\tTP53")
    line = tag.run("a.txt", "--to", "jsonl", "--min-score", "1").stdout
    assert json.loads(line)["annotations"] == []
