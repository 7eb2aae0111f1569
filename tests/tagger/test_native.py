"""The kernel under ASan and UBSan, without vector instructions, and on the Pi's processors."""

import os
import random
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from mamba.tagger import IndexTagger
from mamba.tagger.clues import guide
from mamba.tagger.layout import PROFILES, TYPES
from mamba.tagger.rewriting import copy_with_model
from tests.shared_data import REPOSITORY
from tests.tagger import choosing
from tests.tagger.building import build
from tests.tagger.models import random_part
from tests.tagger.test_against_reference import GAPS, pieces, terms_of, written
from tests.tagger.test_rules import CASES
from tests.tagger.test_variants import VARIANTS
from tests.tools import program

KERNEL = REPOSITORY / "mamba" / "tagger" / "kernel"
SOURCES = sorted(KERNEL.rglob("*.c"))
STRICT = ["-std=c11", "-O1", "-Wall", "-Wextra", "-Werror"]
SANITIZED = ["-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
HOSTILE = [
    "",
    "(" * 3000,
    ")(" * 2000,
    "ab (AB) " * 1500,
    "a b c d e f g h (" * 300,
    "αβγδεζηθικλμ (ΑΒΓΔΕΖΗΘΙΚΛΜ) ψψψψψψψψψψ (ψΨψψψψψψψψ) ψΨψψψψψψψψs",
    "ﷺ" * 500,
    "\u0301" * 100 + "\u00ad" * 100 + "-" * 100,
    "x" * 70_000,
    "-p53-" * 200 + "a b c (ABC) ABC (" * 100 + "ABC",
    "\0\ud800\U0010ffff" * 300,
    "<a b='<' <!-- <script>p53</scr",
    *("p53 " * 32 + "x" * length for length in range(60, 68)),
]


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    plain = [corpus(tmp_path_factory, profile) for profile in PROFILES]
    # The second part's weights are so large that its sums saturate.
    model = random_part(0, ["GENE", "DEVICE"]), random_part(1, TYPES, spread=128)
    return plain + [corpus_with_priors(tmp_path_factory.mktemp("native"), m) for m in ((), model)]


def corpus_with_priors(folder, model):
    """The cases of the rules that read context, cut at every length and shuffled."""
    generator = random.Random(0)
    cases = [text for text, _ in choosing.CASES] + [text for text, _ in VARIANTS]
    words = [word for text in cases for word in re.findall(r"\w+|\W", text)]
    cut = [part for text in cases for at in range(len(text)) for part in (text[:at], text[at:])]
    shuffled = ["".join(generator.choices(words, k=300)) for _ in range(200)]
    repeated = [text * 100 for text in cases]
    tagger = choosing.build(folder / "x.mdx")
    if model:
        copy_with_model(tagger.index, model, folder / "x.mdx")
    return written_out(folder, IndexTagger(folder / "x.mdx"), cases, cut + shuffled + repeated)


def corpus(tmp_path_factory, profile):
    """An index that this machine built, a file of texts, and what the library finds in them."""
    generator, folder = random.Random(0), tmp_path_factory.mktemp("native")
    names = [written(generator, pieces(generator)) for _ in range(300)]
    terms = terms_of(generator, names)
    terms += [(name, f"{type}{id}", type) for case in CASES for name, id, type in case["terms"]]
    taxa = {id: generator.choice([0, 9606, 10090]) for _, id, *_ in terms}
    allowed = [(name, "7") for name in names[5:20]]
    tagger = build(folder / "x.mdx", terms, names[:9], allowed, taxa, profile)

    def noise():
        parts = [generator.choice(names), generator.choice(GAPS), generator.choice("()[];, ")]
        return "".join(generator.sample(parts, 3))

    ordinary = [case["text"] for case in CASES] + names[:20]
    ordinary += ["".join(noise() for _ in range(40)) for _ in range(12)]
    return written_out(folder, tagger, ordinary, [])


def written_out(folder, tagger, ordinary, more):
    if tagger.index.profile == "mamba":
        table, *types = guide(tagger.type_names, finds_variants="VARIANT" in tagger.types)
        (folder / "x.mdx.guide").write_bytes(table + bytes(types))
    for name, texts in (("ordinary", ordinary), ("all", ordinary + more + HOSTILE)):
        encoded = (text.encode("utf-32-le", "surrogatepass") + b"\0\0\x11\0" for text in texts)
        (folder / name).write_bytes(b"".join(encoded))
    lines = ("".join(printed(tagger, text)) for text in texts)
    expected = "\n".join(lines) + "\n"
    assert expected.count("\t") > 300
    return folder, expected


def printed(tagger, text):
    for start, end, _, type, ids, _, score in tagger.tag(text, unlinked=True):
        if score is not None:
            yield f"{start} {end} {tagger.type_names.index(type)} {round(score * 1000)}\t"
        yield from (f"{start} {end} {id}\t" for id in ids)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def compiled(folder, compiler, flags, kernel=SOURCES):
    main = Path(__file__).with_name("scan_files.c")
    run(program(compiler), *STRICT, *flags, "-I", KERNEL, main, *kernel, "-o", folder / "scan")
    return folder / "scan"


@pytest.fixture(scope="module")
def sanitized_kernel(tmp_path_factory):
    """As one object file, for a program or for Python's module."""
    path = tmp_path_factory.mktemp("sanitized") / "kernel.o"
    run(program("cc"), *STRICT, *SANITIZED, "-fPIC", "-r", *SOURCES, "-o", path)
    return path


def test_hostile_text_and_damaged_indexes_under_sanitizers(tmp_path, corpora, sanitized_kernel):
    scan = compiled(tmp_path, "cc", SANITIZED, [sanitized_kernel])
    for folder, expected in corpora:
        assert run(scan, folder / "x.mdx", folder / "all") == expected
        outcomes = run(scan, folder / "x.mdx", folder / "ordinary", "600")
        survived, refused = map(int, outcomes.split())
        assert survived > 100 and refused > 50


@pytest.mark.parametrize(
    ("compiler", "flags", "emulator"),
    [
        ("cc", ["-DMAMBA_PORTABLE"], None),
        ("aarch64-linux-gnu-gcc", ["-static"], "qemu-aarch64"),
        ("arm-linux-gnueabihf-gcc", ["-static"], "qemu-arm"),
        ("arm-linux-gnueabihf-gcc", ["-static", "-mfpu=neon"], "qemu-arm"),
    ],
    ids=["portable", "aarch64", "armhf", "armhf-neon"],
)
def test_other_processors_give_identical_results(tmp_path, corpora, compiler, flags, emulator):
    command = [*([program(emulator)] if emulator else []), compiled(tmp_path, compiler, flags)]
    for folder, expected in corpora:
        assert run(*command, folder / "x.mdx", folder / "all") == expected


@pytest.mark.skipif(sys.platform != "linux", reason="preloads GCC's sanitizer")
def test_the_binding_and_the_compiler_under_sanitizers(tmp_path, sanitized_kernel):
    shutil.copytree(REPOSITORY / "mamba", tmp_path / "mamba", ignore=shutil.ignore_patterns("*.so"))
    shutil.copytree(REPOSITORY / "tests", tmp_path / "tests")
    tagger, gcc = tmp_path / "mamba" / "tagger", program("cc")
    shared_library = ["-shared", "-fPIC", "-isystem", sysconfig.get_path("include")]
    run(
        gcc,
        "-std=c11",
        *SANITIZED,
        *shared_library,
        *(tagger / "binding").glob("*.c"),
        sanitized_kernel,
        "-o",
        tagger / "_kernel.so",
    )
    environment = {
        **os.environ,
        "LD_PRELOAD": run(gcc, "-print-file-name=libasan.so").strip(),
        "ASAN_OPTIONS": "detect_leaks=0",
        "PYTHONMALLOC": "malloc",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    script = (
        "import sys, pytest, mamba.tagger._kernel as kernel;"
        "assert kernel.__file__.endswith('/_kernel.so');"
        "sys.exit(pytest.main(['-q', '--noconftest', '-k', 'not json and not spills',"
        "'tests/tagger/test_tagger.py', 'tests/tagger/test_index.py',"
        "'tests/tagger/test_model.py', 'tests/formats/test_pubmed_runs.py',"
        "'tests/tagger/test_jensenlab_profile.py', 'tests/tagger/test_variants.py']))"
    )
    assert " passed" in run(sys.executable, "-c", script, cwd=tmp_path, env=environment)
