"""A small dictionary, and ways to run `mamba-ner tag` on it."""

import os
import subprocess
import sys
from pathlib import Path

from tests.tagger.building import build

TERMS = [
    ("TP53", "G:1", "GENE"),
    ("BRCA1", "G:2", "GENE"),
    ("tumor necrosis factor", "G:3", "GENE"),
    ("asthma", "D:1", "DISEASE"),
    ("breast cancer", "D:2", "DISEASE"),
    ("cancer", "D:3", "DISEASE"),
    ("breast", "T:1", "TISSUE_AND_ORGAN"),
    ("aspirin", "C:1", "CHEMICAL"),
]


def small_index(folder, terms=TERMS, name="small.mdx"):
    build(folder / name, terms)
    return folder / name


class TagCommand:
    """Runs in `folder`, where it also keeps its state."""

    def __init__(self, folder, index, name="tag"):
        self.name = name
        self.folder = folder
        self.index = index

    def start(self, *arguments, env=None, **options):
        command = [sys.executable, "-m", "mamba", self.name, "--dictionary", self.index]
        command += ["--state-dir", self.folder / "state", *arguments]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        # The tests' processors are imported by their path from the repository's root.
        root = str(Path(__file__).parents[2])
        return subprocess.Popen(
            [str(part) for part in command],
            cwd=self.folder,
            env={**os.environ, "PYTHONPATH": root, **(env or {})},
            **pipes | options,
        )

    def run(self, *arguments, stdin=b"", env=None):
        process = self.start(*arguments, env=env)
        output, errors = process.communicate(stdin.encode() if isinstance(stdin, str) else stdin)
        assert b"Traceback" not in errors, errors.decode()
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors.decode())

    def __call__(self, *arguments, **options):
        """The output of a run that must succeed."""
        result = self.run(*arguments, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout.decode()

    def refusal(self, *arguments, **options):
        """The one line of a run that must fail."""
        result = self.run(*arguments, **options)
        assert result.returncode != 0
        [line] = result.stderr.splitlines()
        return line


def rows(tsv):
    """(document, text) for each annotation."""
    return [(cells[0], cells[3]) for line in tsv.splitlines()[1:] for cells in [line.split("\t")]]


def pubmed_xml(*articles, deleted=()):
    ids = "".join(f'<PMID Version="1">{pmid}</PMID>' for pmid in deleted)
    deletion = f"<DeleteCitation>{ids}</DeleteCitation>" if ids else ""
    return f"<PubmedArticleSet>{''.join(articles)}{deletion}</PubmedArticleSet>"
