"""Sequence variants, whose ids are computed from the text."""

import json

import pytest

from mamba.mentions import Entity, Term
from tests.tagger.choosing import build, found

VARIANTS = [
    *((text, "HGVS:p.V600E") for text in ("V600E", "p.V600E", "Val600Glu", "p.(Val600Glu)")),
    *((text, "HGVS:p.R97*") for text in ("R97X", "p.Arg97Ter", "R97*")),
    *((text, "HGVS:p.R97fs") for text in ("R97fs", "p.Arg97ProfsTer23", "p.R97PfsX23")),
    *((text, "HGVS:p.F508del") for text in ("F508del", "ΔF508", "p.Phe508del", "deltaF508")),
    *((text, "HGVS:c.677C>T") for text in ("c.677C>T", "677C→T", "C677T", "c.677 C > T", "677C/T")),
    *((text, "HGVS:c.35del") for text in ("c.35delG", "35delG")),
    ("p.Asp46_Gln48delinsGlu", "HGVS:p.D46_Q48delinsE"),
    ("G12C", "HGVS:p.G12C"),
    ("A315T", "HGVS:p.A315T"),
    ("657del5", "HGVS:c.657del5"),
    ("185delAG", "HGVS:c.185del2"),
    ("c.68_69delAG", "HGVS:c.68_69del"),
    ("192Q/R", "HGVS:p.Q192R"),
    ("-1082(G/A)", "HGVS:c.-1082G>A"),
    ("p.M1V", "HGVS:p.M1V"),
    ("-31T>C", "HGVS:c.-31T>C"),
    ("c.88+1G>A", "HGVS:c.88+1G>A"),
    ("c.855 +1G>C", "HGVS:c.855+1G>C"),
    ("IVS3 + 18C > T", "HGVS:c.IVS3+18C>T"),
    ("+1858C>T", "HGVS:c.1858C>T"),
    ("G-395A", "HGVS:c.-395G>A"),
    ("c.G12A", "HGVS:c.12G>A"),
    ("1359 G/A", "HGVS:c.1359G>A"),
    *((text, "HGVS:p.C23S") for text in ("Cys 23 Ser", "Cys23→Ser", "Cys-23-Ser")),
    ("c.*5A>G", "HGVS:c.*5A>G"),
    ("m.3243A>G", "HGVS:m.3243A>G"),
    ("g.3455_3460del", "HGVS:g.3455_3460del"),
    ("5382insC", "HGVS:c.5382insC"),
    ("rs429358", "dbSNP:rs429358"),
]


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    return build(tmp_path_factory.mktemp("variants") / "x.mdx")


@pytest.mark.parametrize(("text", "id"), VARIANTS)
def test_each_spelling_has_the_normal_id(tagger, text, id):
    for options in ({}, {"context": False}, {"terms": ["carriers"], "types": ["VARIANT"]}):
        match = tagger.tag(f"In {text}, all is well.", **options)[0]
        assert match[2:6] == (text, "VARIANT", (id,), id.partition(":")[2])


@pytest.mark.parametrize(
    "text",
    ["H1N1", "E2F", "C57BL", "V600", "B12X", "A10A", "rs12", "50G/L", "5 A/C", "V600Ex", "p.m. 5",
     "Ser 473 Thr 308", "Asp-102-His-57"],
)  # fmt: skip
def test_what_only_looks_like_one(tagger, text):
    assert found(tagger.tag(text)) == ""


def test_a_variant_in_brackets_is_no_short_form(tagger):
    text = "Glycine-594-valine (Gly594Val) was rare, as Gly594Val is."
    assert found(tagger.tag(text)) == "HGVS:p.G594V HGVS:p.G594V"


def test_every_way_out_has_the_computed_id(tagger):
    matches = tagger.tag("Val600Glu and rs429358")
    assert json.loads(matches.to_json()) == [m.as_object() | {"ids": [*m.ids]} for m in matches]
    assert matches.to_plain_tsv("d").decode().splitlines() == [
        "d\t0\t9\tVal600Glu\tVARIANT\tHGVS:p.V600E\tp.V600E",
        "d\t14\t22\trs429358\tVARIANT\tdbSNP:rs429358\trs429358",
    ]
    assert matches.entities(1) == (Entity("dbSNP:rs429358", "VARIANT", "rs429358"),)
    assert matches.characters() == sum(len(m.text + m.type + m.ids[0] + m.name) for m in matches)


def test_a_short_form_does_not_take_a_variants_place(tagger):
    assert found(tagger.tag("Val600Glu (VG) or VG")) == "HGVS:p.V600E"
    assert found(tagger.tag("Val600Glu (V600E), V600E")) == " ".join(["HGVS:p.V600E"] * 3)


def test_a_callers_term_comes_before_the_pattern(tagger):
    [match] = tagger.tag("V600E", terms=[Term("V600E", "X:1", "VARIANT")])
    assert (match.ids, match.name) == (("X:1", "HGVS:p.V600E"), "V600E")
