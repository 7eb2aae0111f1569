"""UIMA XMI: a file for each document, and one `TypeSystem.xml` for them all."""

from collections.abc import Iterator

import msgspec

from mamba.document import AnnotationType, Document, TypeSystem
from mamba.formats.characters import joined, xml_escaped
from mamba.formats.folder import FolderWriter
from mamba.formats.standoff import spelled
from mamba.formats.uima import FS_ARRAY, STRING, Structure, cas_content, cas_types

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


class FormatWriter(FolderWriter):
    extension = ".xmi"
    media_type = "application/vnd.xmi+xml"
    bytes_per_value = 200

    def _files(self, document: Document) -> tuple[dict[str, bytes], list[str]]:
        declarations = [msgspec.json.encode(declared).decode() for declared in document.types]
        return {self.extension: joined(_xmi(document))}, declarations

    def _common_files(self, facts: list[str]) -> dict[str, bytes]:
        types = TypeSystem(msgspec.json.decode(fact, type=AnnotationType) for fact in facts)
        return {"TypeSystem.xml": "".join(_descriptor(types)).encode()}


def _xmi(document: Document) -> Iterator[str]:
    views, structures = cas_content(document)
    packages = sorted({structure.type.rpartition(".")[0] for structure in structures})
    prefixes = {package: f"type{number}" for number, package in enumerate(packages)}
    yield _DECLARATION
    yield '<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"'
    for package, prefix in prefixes.items():
        yield f' xmlns:{prefix}="http:///{package.replace(".", "/")}.ecore"'
    yield ' xmi:version="2.0">\n<cas:NULL xmi:id="0"/>\n'
    for structure in structures:
        package, _, name = structure.type.rpartition(".")
        yield _element(f"{prefixes[package]}:{name}", structure)
    for view in views:
        yield (
            f'<cas:Sofa xmi:id="{view.sofa}" sofaNum="{view.sofa}" mimeType="text/plain"'
            f' sofaID="{xml_escaped(view.name)}" sofaString="{xml_escaped(view.text)}"/>\n'
        )
    for view in views:
        yield f'<cas:View sofa="{view.sofa}" members="{spelled(view.members, " ")}"/>\n'
    yield "</xmi:XMI>\n"


def _element(tag: str, structure: Structure) -> str:
    number, _, sofa, begin, end, values = structure
    attributes = f'xmi:id="{number}" sofa="{sofa}" begin="{begin}" end="{end}"'
    children = ""
    for (name, _, element), value in values:
        if element == STRING and value:
            children += "".join(f"<{name}>{xml_escaped(item)}</{name}>" for item in value)
        else:
            attributes += f' {name}="{xml_escaped(spelled(value, " "))}"'
    return f"<{tag} {attributes}>{children}</{tag}>\n" if children else f"<{tag} {attributes}/>\n"


def _descriptor(types: TypeSystem) -> Iterator[str]:
    yield _DECLARATION
    yield '<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">\n<types>\n'
    for name, parent, features in cas_types(types):
        yield f"<typeDescription><name>{name}</name><description/>"
        yield f"<supertypeName>{parent}</supertypeName><features>\n"
        for feature in features:
            yield f"<featureDescription><name>{feature.name}</name><description/>"
            yield f"<rangeTypeName>{feature.range}</rangeTypeName>"
            if feature.range == FS_ARRAY:
                yield f"<elementType>{feature.element}</elementType>"
            yield "</featureDescription>\n"
        yield "</features></typeDescription>\n"
    yield "</types>\n</typeSystemDescription>\n"
