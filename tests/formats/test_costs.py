"""What readers and writers charge covers what they take."""

import io
import json
import tracemalloc
from collections import deque
from contextlib import suppress
from functools import partial

import pytest

from mamba.document import Document, entity
from mamba.errors import InputError, LimitError
from mamba.formats import READ_FORMATS, WRITE_FORMATS, get_writer, read
from mamba.mentions import Match
from mamba.pipeline import Pairs, Sentences
from tests.accounts import counting
from tests.formats.samples import written
from tests.hostile.requests import FILLERS
from tests.hostile.samples import sample

COUNT = 3000
# A parser's buffers, whatever the input.
SLACK = 600_000


def named(id_="1", type_="GENE", ids=("NCBIGene:7157",), name="TP53", count=COUNT):
    matches = [Match(4 * n, 4 * n + 3, "p53", type_, ids, name) for n in range(count)]
    return Document(id_, "p53 " * count + "😀"), matches


def paired(count=80, gap=" "):
    document = Document("1", f"p53{gap}" * count)
    starts = range(0, len(document.text), 3 + len(gap))
    document.add_layer("entities", [entity(n, n + 3, "GENE", [f"X:{n}"], "TP53") for n in starts])
    for step in (Sentences(), Pairs()):
        document.declare(*step.types)
        step.process(document)
    return document, None


SHAPES = {
    "names": named,
    "short strings": lambda: named(type_="T", ids=(), name=""),
    "long strings": lambda: named("&" * 1000, "<" * 500, ('"' * 500,), "\x01" * 500, count=300),
    "many ids": lambda: named(ids=tuple(map(chr, range(0x4E00, 0x4E64))), count=200),
    "escapes": lambda: (Document("1", '"\x01' * 40_000 + "😀"), []),
    "sections": lambda: (Document.from_sections("1", [("p", "a")] * 10_000), []),
    "metadata": lambda: (Document("1", "", (), {f"k{n}": [n] for n in range(10_000)}), []),
    "pairs": paired,
}


def taken_and_charged(work):
    with counting() as account:
        tracemalloc.start()
        try:
            work()
            return tracemalloc.get_traced_memory()[1], account.peak
        finally:
            tracemalloc.stop()


@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_a_writer_charges_what_it_takes(format):
    if format == "parquet":
        pytest.importorskip("pyarrow")
    writer = get_writer(format)
    for label, shape in SHAPES.items():
        document, matches = shape()
        taken, charged = taken_and_charged(partial(writer.encode, document, matches))
        assert taken <= charged + SLACK, label


@pytest.mark.parametrize("format", READ_FORMATS)
def test_a_reader_charges_what_it_takes(format):
    def read_all(data):
        with suppress(InputError):
            deque(read(io.BytesIO(data), format, on_error=lambda _: None), maxlen=0)

    read_all(sample(format, "TP53"))  # Imports the reader.
    for filler in FILLERS:
        data = sample(format, "😀" + filler * (20_000 // len(filler)))
        taken, charged = taken_and_charged(partial(read_all, data))
        assert taken <= charged + SLACK, filler


def test_an_id_that_every_row_would_repeat_is_limited():
    with pytest.raises(LimitError, match="over 1,000 characters"):
        get_writer("tsv").encode(*named("i" * 1001))


@pytest.mark.parametrize("format", sorted(set(WRITE_FORMATS) - {"parquet"}))
def test_output_does_not_grow_as_pairs_times_the_sentence(format):
    short, long = (written([paired(40, " " * gap)[0]], format) for gap in (1000, 4000))
    assert len(long) - len(short) < 4 * 40 * 3000


def test_a_pair_has_its_text_unless_that_is_long():
    pairs = json.loads(written([paired(3, " " * 600)[0]], "jsonl"))["layers"]["pairs"]
    assert [(pair["end"], pair["text"] and len(pair["text"])) for pair in pairs] == [
        (1209, None),
        (606, 606),
        (1209, 606),
    ]
