"""Streaming the records of an XML file, and reading the text inside their inline markup."""

from collections.abc import Callable, Iterator
from html.entities import html5
from types import SimpleNamespace
from typing import Any

from lxml import etree

from mamba.budget import hold
from mamba.formats.cost import BYTES_PER_BYTE
from mamba.formats.detection import XML_ROOTS
from mamba.formats.markup import Line, collapsed
from mamba.formats.source import InputStream

# lxml's stubs know neither entity nodes nor source lines.
Element = Any
SAFE_PARSING: dict[str, Any] = {
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
    "huge_tree": True,
}


def records(source: InputStream, format: str, *tags: str) -> Iterator[Element]:
    """Each element with one of these names, freed once the next is asked for.

    Keep none of its descendants until then: lxml takes quadratic time to detach one in use.
    """

    def read(size: int) -> bytes:
        # lxml lets an undeclared entity stop the parser unseen, and then blames a later line.
        for fault in parser.error_log.filter_from_fatals():
            raise source.error(fault.line, f"broken XML: {collapsed(fault.message)}")
        return source.stream.read(size)

    stream: Any = SimpleNamespace(read=read)
    parser: Any = etree.iterparse(stream, tag=[f"{{*}}{tag}" for tag in tags], **SAFE_PARSING)
    element: Element
    try:
        for _, element in parser:
            ancestors = list(element.iterancestors())
            _check_root(source, format, ancestors[-1] if ancestors else element)
            if any(local_name(ancestor) in tags for ancestor in ancestors):
                continue
            yield element
            element.clear()
            for node in (element, *ancestors)[:-1]:
                while node.getprevious() is not None:
                    del node.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise source.error(error.lineno, f"broken XML: {collapsed(error.msg)}") from None
    _check_root(source, format, parser.root)


def _check_root(source: InputStream, format: str, root: Element) -> None:
    if format in XML_ROOTS and local_name(root) not in XML_ROOTS[format]:
        cause = f"the root element is <{local_name(root)}>, so this is not {format}"
        raise source.error(root.sourceline, cause)


def local_name(node: Element) -> str:
    """The tag without its namespace; empty for an entity reference."""
    return node.tag.rpartition("}")[2] if isinstance(node.tag, str) else ""


def walk(
    root: Element, is_skipped: Callable[[Element, str], bool] | None = None
) -> Iterator[tuple[str, Any]]:
    """("start", element), ("text", str) and ("end", element), in reading order."""
    # Not recursive, as a document may nest deeper than Python's stack.
    pending: list[tuple[str, Any]] = [("start", root)]
    formulas = 0
    entities: dict[str, str] | None = None
    while pending:
        event, node = pending.pop()
        if event == "text":
            # Inside MathML, white space between elements is indentation.
            yield event, node if not formulas else node.strip(" \t\r\n")
        elif event == "end":
            formulas -= local_name(node) == "math"
            yield event, node
        elif not (name := local_name(node)):
            entities = entities or _entities(root)
            text = entities.get(f"{node.name};", " ")
            hold("the XML's entities", len(text) * BYTES_PER_BYTE)
            yield "text", text
        elif (is_skipped and is_skipped(node, name)) or _repeats_formula(node, name):
            continue
        else:
            formulas += name == "math"
            yield event, node
            pending.append(("end", node))
            for child in reversed(node):
                if child.tail:
                    pending.append(("text", child.tail))
                pending.append(("start", child))
            if node.text:
                pending.append(("text", node.text))


def _repeats_formula(node: Element, name: str) -> bool:
    parent = node.getparent()
    if name in ("annotation", "annotation-xml"):
        return local_name(parent) == "semantics"
    return name == "tex-math" and local_name(parent) == "alternatives"


def _entities(node: Element) -> dict[str, str]:
    """Nothing external is loaded. The character entities of the NLM DTDs are those of HTML."""
    dtd = node.getroottree().docinfo.internalDTD
    declared = {f"{item.name};": item.content or " " for item in dtd.iterentities()}
    return html5 | declared if declared else html5


def raw_text(element: Element | None) -> str:
    """All the text within an element, with its white space as it is."""
    if element is None or len(element) == 0:
        return "" if element is None else element.text or ""
    return "".join(value for event, value in walk(element) if event == "text")


def inline_text(element: Element | None) -> str:
    """The text as it reads, with its superscripts set apart."""
    if element is None or len(element) == 0:
        return "" if element is None else collapsed(element.text or "")
    line = Line()
    for event, node in walk(element):
        if event == "text":
            line.add(node)
        elif is_superscript(node):
            line.superscript(event == "start")
    return collapsed(line.take())


def is_superscript(node: Element) -> bool:
    """In MathML, that is the last part of a formula with one."""
    if local_name(node) == "sup":
        return True
    parent = node.getparent() if node.getnext() is None else None
    return parent is not None and local_name(parent) in ("msup", "msubsup")
