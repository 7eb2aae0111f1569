"""tagcorpus against what the original wrote."""

import lzma
import re
import statistics
from itertools import accumulate
from pathlib import Path

from click.testing import CliRunner

from mamba.cli import main
from tests.bench_dictionary import bench_dictionary
from tests.shared_data import shared

NOT_ALPHANUMERIC = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())
LONGEST_NAME = 15  # in words


def reference(name):
    return lzma.decompress(shared(f"data/tagcorpus/{name}.tsv.xz").read_bytes())


def run(**flags):
    flags |= {
        "documents": shared("data/tagcorpus/documents.tsv.xz"),
        "stopwords": shared("data/vocab/jensenlab/all_global.tsv.xz"),
    }
    arguments = [f"--{name.replace('_', '-')}={value}" for name, value in flags.items()]
    result = CliRunner().invoke(main, ["tagcorpus", *arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.stderr


def assert_rows_agree(path, name):
    ours, theirs = set(Path(path).read_bytes().splitlines()), set(reference(name).splitlines())
    assert len(ours & theirs) >= 0.999 * max(len(ours), len(theirs))


def scores(table):
    rows = map(bytes.split, table.splitlines())
    return {(row[0], row[1]): float(row[2]) for row in rows}


def keep_names_in_documents(folder):
    """Only a name with the letters and digits of some run of words can match."""
    runs = set()
    for document in reference("documents").lower().splitlines():
        words = re.findall(rb"[a-z0-9]+", document)
        for start in range(len(words)):
            runs.update(accumulate(words[start : start + LONGEST_NAME]))
    with (folder / "names.tsv").open("rb") as rows:
        names = [
            row
            for row in rows
            if row[row.index(b"\t") :].translate(None, NOT_ALPHANUMERIC).lower() in runs
        ]
    Path("names.tsv").write_bytes(b"".join(names))
    serials = {row.partition(b"\t")[0] for row in names}
    with (folder / "entities.tsv").open("rb") as rows:
        kept = (row for row in rows if row.partition(b"\t")[0] in serials)
        Path("entities.tsv").write_bytes(b"".join(kept))


def test_lifestyle_factors_with_groups():
    Path("types.tsv").write_text("-20\n")
    kinds = ("entities", "names", "groups")
    files = {kind: shared(f"data/vocab/jensenlab/LSFC_{kind}.tsv.xz") for kind in kinds}
    run(**files, types="types.tsv", out_matches="matches.tsv", out_segments="segments.tsv")
    assert_rows_agree("matches.tsv", "lsfc_matches")
    assert_rows_agree("segments.tsv", "segments")


def test_benchmark_dictionary_with_pairs():
    shared("tools/make_bench_dictionary.py")
    folder = bench_dictionary()  # Made once, and kept for the benchmarks.
    keep_names_in_documents(folder)
    run(
        entities="entities.tsv",
        names="names.tsv",
        types=folder / "types.tsv",
        type_pairs=shared("data/tagcorpus/type_pairs.tsv"),
        out_matches="matches.tsv",
        out_pairs="pairs.tsv",
    )
    assert_rows_agree("matches.tsv", "bench_matches")
    ours, theirs = scores(Path("pairs.tsv").read_bytes()), scores(reference("bench_pairs"))
    either = list(ours | theirs)  # A pair that one side lacks scores zero there.
    columns = ([table.get(pair, 0) for pair in either] for table in (ours, theirs))
    assert statistics.correlation(*columns) >= 0.99
