"""brat stand-off: a `.txt` and an `.ann` for each document, and one `annotation.conf`."""

import re
from collections.abc import Iterator
from itertools import count

from mamba.document import Document
from mamba.formats.characters import joined, one_line, utf8
from mamba.formats.folder import FolderWriter
from mamba.formats.standoff import Relation, Span, spans_and_relations

_NOT_IN_LABEL = re.compile(r"[^\w-]")
_FRAGMENT = re.compile("[^\x00-\x1f\x7f\x85\u2028\u2029]+")


class FormatWriter(FolderWriter):
    extension = ".ann"
    media_type = "application/zip"
    bytes_per_value = 110
    stands_alone = False

    def _files(self, document: Document) -> tuple[dict[str, bytes], list[str]]:
        spans, relations = spans_and_relations(document)
        lines = joined(_lines(document.text, spans, relations))
        facts = {f"entities {_label(span.match.type)}" for span in spans} | {
            f"relations {_label(relation.label)}\tArg1:<ENTITY>, Arg2:<ENTITY>"
            for relation in relations
        }
        return {".txt": utf8(document.text), ".ann": lines}, sorted(facts)

    def _common_files(self, facts: list[str]) -> dict[str, bytes]:
        facts = [*facts, "relations <OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"]
        lines = []
        for heading in ("entities", "relations", "events", "attributes"):
            lines.append(f"[{heading}]\n")
            lines += [f"{fact.partition(' ')[2]}\n" for fact in facts if fact.startswith(heading)]
        return {"annotation.conf": utf8("".join(lines))}


def _lines(text: str, spans: list[Span], relations: list[Relation]) -> Iterator[str]:
    references, notes, links = count(1), count(1), count(1)
    for span in spans:
        # brat wants a mention that runs over a line end given as fragments.
        fragments = [
            found.span() for found in _FRAGMENT.finditer(text, span.match.start, span.match.end)
        ]
        fragments = fragments or [(span.match.start, span.match.start)]
        offsets = ";".join(f"{start} {end}" for start, end in fragments)
        mention = " ".join(text[start:end] for start, end in fragments)
        yield f"{span.id}\t{_label(span.match.type)} {offsets}\t{mention}\n"
        for id_ in span.match.ids:
            reference = "_".join(one_line(id_ if ":" in id_ else f"id:{id_}").split())
            name = one_line(span.match.name) or mention
            yield f"N{next(references)}\tReference {span.id} {reference}\t{name}\n"
        if span.values:
            yield f"#{next(notes)}\tAnnotatorNotes {span.id}\t{_note(span.values)}\n"
    for relation in relations:
        (_, first), *others = relation.arguments
        for _, other in others:
            link = f"R{next(links)}"
            yield f"{link}\t{_label(relation.label)} Arg1:{first} Arg2:{other}\n"
            if relation.values:
                yield f"#{next(notes)}\tAnnotatorNotes {link}\t{_note(relation.values)}\n"


def _label(name: str) -> str:
    return _NOT_IN_LABEL.sub("_", name) or "Entity"


def _note(values: dict[str, str]) -> str:
    return one_line("; ".join(f"{name}={value}" for name, value in values.items()))
