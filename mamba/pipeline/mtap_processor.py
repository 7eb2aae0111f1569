"""An MTAP processor. `python -m mamba.pipeline.mtap_processor --help` says how to host it."""

import argparse
import sys
from typing import Annotated, Any, get_args, get_origin

from mamba.errors import MambaError
from mamba.files import StrPath
from mamba.live import Tagger
from mamba.mentions import TAG_OPTIONS, Match

try:
    import mtap
    from mtap.descriptors import label_property, labels, parameter
except ModuleNotFoundError as error:
    message = 'the MTAP processor needs mtap: pip install ".[mtap]" in a clone'
    raise (SystemExit if __name__ == "__main__" else ImportError)(message) from error

__all__ = ["MambaProcessor"]

_INDEX = "entities"
_PROPERTIES = [name for name in Match._fields if name not in ("start", "end", "text")]


def _data_type(kind: Any) -> str:
    """As MTAP spells a type."""
    kind = getattr(kind, "__origin__", kind) if get_origin(kind) is Annotated else kind
    if get_origin(kind) is tuple:
        return f"list[{_data_type(get_args(kind)[0])}]"
    return _data_type(get_args(kind)[0]) if get_args(kind) else kind.__name__


@mtap.processor(
    "mamba-ner",
    description="Finds biomedical names and links them to identifiers.",
    parameters=[
        parameter("index", data_type="str", description="The label index to write."),
        *(
            parameter(name, data_type=_data_type(option.kind), description=option.description)
            for name, option in TAG_OPTIONS.items()
        ),
    ],
    outputs=[
        labels(
            _INDEX,
            name_from_parameter="index",
            properties=[
                label_property(name, data_type=_data_type(Match.__annotations__[name]))
                for name in _PROPERTIES
            ],
        )
    ],
)
class MambaProcessor(mtap.DocumentProcessor):  # type: ignore[misc]
    def __init__(self, dictionary: StrPath | None = None) -> None:
        self._tagger = Tagger(dictionary)

    def process_document(self, document: Any, params: dict[str, Any]) -> None:
        options = {name: params[name] for name in TAG_OPTIONS if name in params}
        matches = self._tagger.tag(document.text, **options)
        with document.get_labeler(params.get("index", _INDEX)) as label:
            for match in matches:
                values = {k: v for k, v in match.as_object().items() if k in _PROPERTIES}
                label(match.start, match.end, **values | {"ids": list(match.ids)})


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
