"""An MTAP processor. `python -m mamba.pipeline.mtap_processor --help` says how to host it."""

import argparse
import sys
from typing import Any

from mamba.dictionary.starter import Tagger
from mamba.errors import MambaError
from mamba.files import StrPath

try:
    import mtap
    from mtap.descriptors import label_property, labels, parameter
except ModuleNotFoundError as error:
    message = 'the MTAP processor needs mtap: pip install ".[mtap]" in a clone'
    raise (SystemExit if __name__ == "__main__" else ImportError)(message) from error

__all__ = ["MambaProcessor"]

_INDEX = "entities"
_SWITCHES = ("overlaps", "abbreviations", "context")


@mtap.processor(
    "mamba-ner",
    description="Finds biomedical names and links them to identifiers.",
    parameters=[
        parameter("types", data_type="list[str]", description="All types if absent."),
        parameter("index", data_type="str", description="The label index to write."),
        *(parameter(switch, data_type="bool") for switch in _SWITCHES),
    ],
    outputs=[
        labels(
            _INDEX,
            name_from_parameter="index",
            properties=[
                label_property("type", data_type="str"),
                label_property("ids", data_type="list[str]"),
                label_property("name", data_type="str"),
            ],
        )
    ],
)
class MambaProcessor(mtap.DocumentProcessor):  # type: ignore[misc]
    def __init__(self, dictionary: StrPath | None = None) -> None:
        self._tagger = Tagger(dictionary)

    def process_document(self, document: Any, params: dict[str, Any]) -> None:
        switches: dict[str, Any] = {key: bool(params[key]) for key in _SWITCHES if key in params}
        matches = self._tagger.tag(document.text, params.get("types"), **switches)
        with document.get_labeler(params.get("index", _INDEX)) as label:
            for match in matches:
                label(match.start, match.end, type=match.type, ids=list(match.ids), name=match.name)


def _main() -> None:
    parser = argparse.ArgumentParser(parents=[mtap.processor_parser()])
    parser.add_argument("--dictionary", metavar="INDEX", help="by default, the starter")
    options = parser.parse_args()
    try:
        processor = MambaProcessor(options.dictionary)
    except (MambaError, OSError) as error:
        sys.exit(str(error))
    mtap.run_processor(processor, options=options)


if __name__ == "__main__":
    _main()
