"""Compiling the shipped names once. Real processes, with a tiny names file in its place."""

import os
import subprocess
import sys

import pytest

from mamba.dictionary.names_file import write_names
from mamba.dictionary.records import Name, NamedEntity
from mamba.dictionary.relations_file import write_relations

PROGRAM = """
import pathlib, sys
from mamba.live import Tagger, starter
starter.NAMES = pathlib.Path(sys.argv[1])
starter.RELATIONS = starter.NAMES.with_name("r.xz")
print(*(match.name for match in Tagger().tag("asthma and gout")))
print("compiler" if "mamba.dictionary.compiler" in sys.modules else "no compiler")
"""


class Machine:
    def __init__(self, folder):
        self.names, self.cache, self.temporary = (folder / n for n in ("n.xz", "cache", "tmp"))
        self.temporary.mkdir()
        self.ship("asthma")
        write_relations(folder / "r.xz", [])

    def ship(self, name):
        write_names(self.names, [NamedEntity("X:1", "DISEASE", name, [Name(name)])], [])

    def start(self):
        environment = {"MAMBA_CACHE_DIR": str(self.cache), "TMPDIR": str(self.temporary)}
        return subprocess.Popen(
            [sys.executable, "-c", PROGRAM, self.names],
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self):
        return self.start().communicate()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_the_first_start_says_that_it_compiles_and_the_second_loads_no_compiler(machine):
    output, messages = machine.run()
    assert output == "asthma\ncompiler\n"
    assert messages.count("\n") == 1
    assert f"compiling the starter dictionary into {machine.cache}" in messages
    assert machine.run() == ("asthma\nno compiler\n", "")


def test_of_several_first_starts_one_compiles(machine):
    results = [process.communicate() for process in [machine.start() for _ in range(3)]]
    expected = ["asthma\ncompiler\n", *["asthma\nno compiler\n"] * 2]
    assert sorted(output for output, _ in results) == expected


def test_new_names_are_compiled_anew(machine):
    machine.run()
    machine.ship("gout")
    assert machine.run()[0] == "gout\ncompiler\n"


@pytest.mark.parametrize("kept", [0, 5, 200, -1])
def test_a_damaged_index_is_compiled_again(machine, kept):
    machine.run()
    (index,) = machine.cache.glob("*.mdx")
    index.write_bytes(index.read_bytes()[:kept])
    assert machine.run()[0] == "asthma\ncompiler\n"


def test_without_a_cache_a_private_temporary_folder_serves(machine):
    machine.cache.write_text("A file in the way stops even root.")
    output, messages = machine.run()
    assert output == "asthma\ncompiler\n"
    assert str(machine.cache) in messages
    (folder,) = machine.temporary.iterdir()
    assert folder.stat().st_mode & 0o077 == 0
    assert machine.run()[0] == "asthma\nno compiler\n"


def test_with_nowhere_to_write_the_error_names_the_setting(machine):
    machine.cache.write_text("")
    (machine.temporary / f"mamba-ner-{os.getuid()}").symlink_to(machine.temporary)
    output, messages = machine.run()
    assert output == ""
    assert "set MAMBA_CACHE_DIR to a writable folder" in messages


def test_a_compiled_cache_is_only_read(machine):
    machine.run()
    (machine.cache / "starter.lock").unlink()
    before = machine.cache.stat().st_mtime_ns
    assert machine.run() == ("asthma\nno compiler\n", "")
    assert machine.cache.stat().st_mtime_ns == before


def test_compiling_removes_only_leftovers_and_long_unused_starters(machine):
    machine.cache.mkdir()
    old, recent, mine = (machine.cache / n for n in ("starter-1.mdx", "starter-2.mdx", "my.mdx"))
    partial = machine.cache / ".starter-3.mdx.0000.partial"
    for path in (old, recent, mine, partial):
        path.touch()
    for path in (old, mine):
        os.utime(path, (0, 0))
    machine.run()
    assert [path.exists() for path in (old, recent, mine, partial)] == [False, True, True, False]
