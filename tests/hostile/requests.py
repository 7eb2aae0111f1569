"""Requests within the limits on bytes that try to become far more, for every route and format."""

import gzip
import json
import random
import re
from collections.abc import Callable
from functools import partial
from importlib.metadata import entry_points
from typing import NamedTuple
from urllib.parse import quote

from mamba.formats import READ_FORMATS, WRITE_FORMATS
from mamba.server import Plugin
from tests.hostile.samples import one_string_workbook, pdf_of, sample, tarred, workbook_of, zipped

JSON, FORM, PLAIN = "application/json", "application/x-www-form-urlencoded", "text/plain"
SERIALIZED = "application/vnd.mamba-ner.document+json"
#: The server under test has a pipeline of this name and these steps.
PIPELINE = "steps: [sentences, entities, pairs]"
PIPELINE_NAME = "pairs"
# Each is what some parser or writer makes an object, or an escape, of.
FILLERS = (
    "p53 ", "·", "a\n", "a\t", "ab,", "<a/>", "<p>ab", "<a ", "<a b ", "&amp;", '"', "[],", "{},",
    "\\u0001", "ab  ", "A. ", "<!--", "<a b='", "<div ", "\x01", "\ufdfa", "-", "%41", "\\ud800",
    "<p>p53</p>", "TP53 (TP) ", "\nAB  - a", "a|", "p53<sup>1</sup>", "p<sub>53</sub> &#x1F600;",
)  # fmt: skip
_TERMS = [{"name": "p53", "id": f"{n:0500}", "type": f"T{n:0499}"} for n in range(20)]
_FIELDS = {"/ResolveName": "names", "/GetPopup": "name"}
_SHORT_IDS = [{"name": "p53", "id": chr(0x4E00 + n)} for n in range(3000)]


class Hostile(NamedTuple):
    label: str
    path: str
    body: Callable[[], bytes]
    media_type: str = PLAIN


def _filled(filler, size):
    """One wide character makes Python store all the others as wide."""
    return "😀" + filler * (size // len(filler.encode()))


def _json(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def post_routes():
    """Of every installed plugin."""
    for entry in entry_points(group="mamba.plugins"):
        for kind in vars(entry.load()).values():
            if isinstance(kind, type) and issubclass(kind, Plugin) and kind.name == entry.name:
                for handler in kind.handlers:
                    if "POST" in handler.methods and (handler.path or handler.segment):
                        path = handler.path or f"/{handler.segment}"
                        yield re.sub(r"\{\w+\}", PIPELINE_NAME, path)


def reported(size):
    """Those that once took gigabytes, or the process. `size` is the largest body."""
    hits = "p53 " * 14000
    rows = "".join(f"{n}\tp53\n" for n in range(50000))
    doi = f"doi={'d' * 8000}&document={'TP53 ' * 100000}"
    lists = b'{"text":"a","x":[%b[]]}' % (b"[]," * (size // 3 - 9))
    sentence = f"TP53 {'x' * 28} asthma {'y' * 28} " * 300
    for label, path, media_type, body in (
        ("a long doi", "/OpenAnnotation", FORM, doi),
        ("a long id", "/v1/documents?from=tsv&to=tsv", None, f"{'i' * 50000}\t{'p53 ' * 20000}"),
        ("terms in marks", "/v1/annotate?terms=wheezing", PLAIN, "·" * (size // 2)),
        ("escapes in a form", "/v1/annotate", FORM, "text=" + "%41" * (size // 3)),
        ("long terms", "/v1/annotate", JSON, _json({"text": hits, "terms": _TERMS})),
        ("cas-json, dense", "/v1/documents?to=cas-json", None, "p53 " * 131000),
        ("cas-json, denser", "/v1/documents?to=cas-json", None, "p53 " * 497000),
        ("an unused key", "/v1/documents?from=jsonl", None, lists),
        ("open tags", "/GetEntities", FORM, "document=" + "<a " * (size // 3)),
        ("many names", "/v1/ground", JSON, _json({"names": ["p53"] * 10_000, "limit": 100})),
        ("too many names", "/v1/ground", JSON, _json({"names": [""] * (size // 4)})),
        ("names of many words", "/v1/ground", JSON, _json({"names": ["of p53 a " * 10] * 200})),
        ("many entities", "/v1/entities", JSON, _json({"ids": ["NCBIGene:7157"] * 10_000})),
        ("many sentences", "/v1/associations?between=GENE,DISEASE", None, "p53 asthma. " * 150000),
        ("many columns", "/v1/columns?from=csv", None, "text" + ",a" * (size // 3)),
        ("many rows", "/v1/documents?from=tsv", None, rows),
        ("one sentence", f"/v1/pipelines/{PIPELINE_NAME}", PLAIN, sentence),
    ):
        data = body.encode() if isinstance(body, str) else body
        yield Hostile(
            label, path, partial(bytes if media_type else _gzipped, data), media_type or PLAIN
        )


def _gzipped(data):
    return gzip.compress(data, 1)


def for_readers(size, fillers):
    for format in READ_FORMATS:
        for filler in fillers():
            yield Hostile(
                f"{format} of {filler!r}",
                f"/v1/documents?from={format}&on_error=skip",
                lambda f=format, x=filler: _gzipped(sample(f, _filled(x, size - 5000))),
            )
    entity = f'<!DOCTYPE article [<!ENTITY e "{"a " * (size // 8)}">]>'.encode()
    yield Hostile(
        "an XML entity", "/v1/documents?from=jats", lambda: entity + sample("jats", "&e;" * 9999)
    )


def packed(size):
    """Small files that unpack to far more than `size`, or to very many things."""
    text = "p53 " * (size // 5)
    heading = '<row><c t="str"><v>text</v></c></row>'
    far_cell = '<row><c r="XFD1"><v>1</v></c></row>'
    for label, body in {
        "many members": lambda: zipped(dict.fromkeys((f"{n}.txt" for n in range(9)), text)),
        "nested members": lambda: zipped(
            dict.fromkeys((f"{n}.tgz" for n in range(9)), _gzipped(tarred({"a.txt": text})))
        ),
        "refused members": lambda: zipped(
            dict.fromkeys((f"{n}.txt" for n in range(size // 2000)), "\0" * 20_000)
        ),
        "empty members": lambda: zipped(dict.fromkeys(map(str, range(size // 100)), "")),
        "a long header": lambda: _gzipped(tarred({"a" * (size // 2): ""})),
        "a shared string": lambda: one_string_workbook(text[:30_000], size // 100),
        "many strings": lambda: workbook_of("", "<si><t>ab</t></si>" * (size // 19)),
        "far cells": lambda: workbook_of(heading + far_cell * (size // 40), ""),
        "a dense page": lambda: pdf_of("(p53 )Tj " * 1_000_000),
    }.items():
        yield Hostile(label, "/v1/documents?on_error=skip", body)


def for_writers(size):
    most = min(size, 2_000_000) - 5000
    texts = {
        "names": lambda: "1\t" + "p53 " * (most // 4),
        "fewer names": lambda: "1\t" + "p53 " * (most // 24),
        "a long id": lambda: f"😀{'&' * 999}\t{'p53 ' * (most // 40)}",
        "escapes": lambda: "1\t" + _filled('"\x01', most),
    }
    for format in WRITE_FORMATS:
        for label, text in texts.items():
            path = f"/v1/documents?from=tsv&to={format}"
            yield Hostile(f"{label} to {format}", path, lambda t=text: t().encode())
        for label, document in _serialized(most).items():
            path = f"/v1/documents?to={format}"
            yield Hostile(f"{label} to {format}", path, lambda d=document: _json(d()), SERIALIZED)


def _serialized(size):
    def document(**fields):
        return {"version": 1, "id": "1", "text": "ab " * (size // 12), **fields}

    def span(number):
        return {"start": number, "end": size // 4 - number - 3, "type": "Entity"}

    def child(number):
        return {"name": f"T{number + 1}", "parent": f"T{number}", "features": {f"f{number}": "int"}}

    count = size // 200
    return {
        "nested spans": lambda: document(
            annotations=[*map(span, range(count))], layers={"x": [*range(count)]}
        ),
        "one span again and again": lambda: document(
            annotations=[span(0) | {"end": 1, "features": {"name": "n" * (size // 4)}}],
            layers={"x": [0] * count},
        ),
        "a line of types": lambda: document(types=[{"name": "T0"}, *map(child, range(count))]),
    }


def for_routes(size, fillers):
    size -= 1000
    for path in post_routes():
        is_form = not path.startswith("/v1/") and path != "/BeCalm"
        if is_form:
            for filler in fillers():
                key = _FIELDS.get(path, "document")
                text = filler.replace("&", "%26")
                yield Hostile(
                    f"{path} on {filler!r}",
                    f"{path}?entity_types=",
                    lambda k=key, x=text: f"{k}={_filled(x, size)}".encode(),
                    FORM,
                )
            continue
        path += "?routing_key=k" * (path == "/v1/checkpoints")
        path += "?between=GENE,GENE" * (path == "/v1/associations")
        bodies = {
            "lists": lambda: b'{"text":"a","x":[%b[]]}' % (b"[]," * (size // 3)),
            "documents": lambda: (
                b'{"documents":[%b{"text":""}]}' % (b'{"text":""},' * (size // 12))
            ),
            "half pairs": lambda: b'{"text":"%b"}' % (b"\\ud800" * (size // 6)),
            "many ids": lambda: _json({"text": "p53 " * 9000, "terms": _SHORT_IDS}),
            "long terms": lambda: _json(
                {"documents": [{"text": "p53 " * 99}] * 999, "terms": _TERMS}
            ),
        }
        for filler in fillers():
            bodies[repr(filler)] = lambda x=filler: _json(
                {"title": "t", "text": _filled(x, size * len(x.encode()) // (len(_json(x)) - 2))}
            )
        for label, body in bodies.items():
            yield Hostile(f"{path} on {label}", path, body, JSON)
        yield Hostile(
            f"{path} on a form",
            path,
            lambda: f"text={quote('😀')}{'%41' * (size // 3)}".encode(),
            FORM,
        )


def every_kind(size, fillers_each, seed=0):
    chance = random.Random(seed)

    def fillers():
        return chance.sample(FILLERS, fillers_each)

    yield from reported(size - 100)
    yield from for_readers(size, fillers)
    yield from packed(size)
    yield from for_writers(size)
    yield from for_routes(size, fillers)
