"""UIMA's JSON CAS: a file for each document, with its type system inside."""

from itertools import count
from typing import Any

from mamba.document import Document
from mamba.formats.characters import json_line
from mamba.formats.folder import FolderWriter
from mamba.formats.uima import CasType, cas_content, cas_types


class FormatWriter(FolderWriter):
    extension = ".json"
    media_type = "application/json"
    bytes_per_value = 250

    def _files(self, document: Document) -> tuple[dict[str, bytes], list[str]]:
        return {self.extension: json_line(_cas(document)) + b"\n"}, []


def _cas(document: Document) -> dict[str, Any]:
    views, structures = cas_content(document)
    written: list[dict[str, Any]] = [
        {
            "%ID": view.sofa,
            "%TYPE": "uima.cas.Sofa",
            "sofaNum": view.sofa,
            "sofaID": view.name,
            "mimeType": "text/plain",
            "sofaString": view.text,
        }
        for view in views
    ]
    array_ids = count(max(structure.id for structure in structures) + 1)
    for number, type_, sofa, begin, end, values in structures:
        fields = {"%ID": number, "%TYPE": type_, "@sofa": sofa, "begin": begin, "end": end}
        for feature, value in values:
            if feature.element:
                array = fields[f"@{feature.name}"] = next(array_ids)
                written.append({"%ID": array, "%TYPE": feature.range, "%ELEMENTS": value})
            else:
                fields[f"@{feature.name}" if feature.is_reference else feature.name] = value
        written.append(fields)
    return {
        "%TYPES": {type_.name: _declaration(type_) for type_ in cas_types(document.types)},
        "%FEATURE_STRUCTURES": written,
        "%VIEWS": {view.name: {"%SOFA": view.sofa, "%MEMBERS": view.members} for view in views},
    }


def _declaration(type_: CasType) -> dict[str, Any]:
    features = {
        name: {"%NAME": name, "%RANGE": f"{element}[]" if element else range_}
        for name, range_, element in type_.features
    }
    return {"%NAME": type_.name, "%SUPER_TYPE": type_.parent, **features}
