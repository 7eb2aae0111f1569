"""The kernel agrees with the plain matcher, on generated dictionaries and on real text."""

import gzip
import random
import unicodedata
from itertools import islice

import pytest

from mamba.tagger import TYPES, NameRule, tokenize
from tests.shared_data import REPOSITORY, shared
from tests.tagger import reference
from tests.tagger.building import build
from tools import make_fold_table

WORDS = (
    "a as at in no go act was WAS AIDS mg µl IL il CD NF kB TNF alpha α Α β 1 2 4 45 6 b E T ALL "
    "coli anti thrombin Sjögren Sjo\u0308gren ﬁbrosis fibrosis İ ß 𝛼 ２ ² 肝 я Я ½ p53 "
    "phosphatidylinositol hydroxymethylglutarylcoenzyme"
)
MARKS = [*"()[].,+/'’™!_\0", "\ud800"]
GAPS = [" "] * 9 + [""] * 4 + [*"--‐–−\n\t\u00a0\u00ad\u200b\u0301", " - ", "\r\n", "\n\n", "\r \r"]
RULES = [NameRule.NONE] * 6 + [NameRule.EXACT_CASE, NameRule.DEFINED_ONLY]


def pieces(generator):
    count = generator.choice([1, 1, 1, 2, 2, 2, 3, 4, 12])
    return [generator.choice(WORDS.split() * 2 + MARKS) for _ in range(count)]


def written(generator, parts):
    case = generator.choice([str, str, str, str.upper, str.lower, str.title])
    return case(parts[0] + "".join(generator.choice(GAPS) + part for part in parts[1:]))


def found(tagger, text, **options):
    matches = tagger.tag(text, abbreviations=False, context=False, **options)
    assert all(text[match.start : match.end] == match.text for match in matches)
    return [(match.start, match.end, match.type, match.ids) for match in matches]


def terms_of(generator, names):
    numbers = [generator.randrange(len(names)) for _ in names]
    return [
        (name, f"X:{number}", TYPES[number % 3], generator.choice(RULES))
        for name, number in zip(names, numbers, strict=True)
    ]


@pytest.mark.parametrize("seed", range(20))
def test_generated_dictionaries_and_texts(tmp_path, seed):
    generator = random.Random(seed)
    phrases = [pieces(generator) for _ in range(120)]
    names = [written(generator, generator.choice(phrases)) for _ in range(200)]
    terms = terms_of(generator, names)
    lists = {kind: generator.sample(names, 15) for kind in ("block", "allow")}
    tagger, plain = build(tmp_path / "x.mdx", terms, **lists), reference.Reference(terms, **lists)

    total = 0
    for length in [0, 1, 3, 10, 10, 30, 30, 30, 30, 300]:
        text = "".join(
            generator.choice(
                [generator.choice(names), written(generator, generator.choice(phrases))]
            )
            + generator.choice(GAPS)
            for _ in range(length)
        )
        options = {"types": generator.sample(TYPES[:3], 2), "overlaps": generator.random() < 0.5}
        expected = plain.tag(text, **options)
        assert found(tagger, text, **options) == expected
        total += len(expected)
    assert total > 30


def test_real_abstracts(tmp_path):
    with gzip.open(shared("data/abstracts.tsv.gz"), "rt", encoding="utf-8") as lines:
        texts = list(islice(lines, 600))
    texts = texts[:40] + [text for text in texts if not text.isascii()]
    generator = random.Random(0)
    names = []
    for text in texts:
        tokens = tokenize(text)
        for _ in range(40):
            span = tokens[
                (first := generator.randrange(len(tokens))) : first + generator.randint(1, 4)
            ]
            name = text[span[0][0] : span[-1][1]]
            names.append(
                generator.choice(
                    [name, name.upper(), name.replace(" ", ""), name.replace("-", " ")]
                )
            )
    terms = terms_of(generator, names)
    tagger, plain = build(tmp_path / "x.mdx", terms), reference.Reference(terms)
    for text in texts:
        expected = plain.tag(text)
        assert expected
        assert found(tagger, text) == expected


@pytest.mark.skipif(
    unicodedata.unidata_version != make_fold_table.UNICODE_VERSION, reason="another Unicode"
)
def test_the_committed_fold_table_is_what_its_generator_prints():
    assert (
        REPOSITORY / "mamba/tagger/kernel/fold_table.inc"
    ).read_text() == make_fold_table.table()


def test_every_character_of_the_common_scripts_folds_as_in_python():
    codes = [*range(0x3400), *range(0xFB00, 0x10000), *range(0x1D400, 0x1D800), 0x10FFFF]
    text = " ".join(f"x{chr(code)}y" for code in codes if unicodedata.category(chr(code)) != "Cn")
    if unicodedata.unidata_version != make_fold_table.UNICODE_VERSION:
        pytest.skip("another Unicode")
    assert [
        (start, end, key.encode(errors="surrogatepass")) for start, end, key, _ in tokenize(text)
    ] == [(token.start, token.end, token.key) for token in reference.tokenize(text)]
