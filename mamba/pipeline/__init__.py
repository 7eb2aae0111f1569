"""Processors that add layers to documents, and pipelines of them (docs/pipelines.md)."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mamba.pipeline.checkpoints import ReadCheckpoints, WriteCheckpoints
    from mamba.pipeline.definition import load_pipeline
    from mamba.pipeline.entities import Entities, Terms
    from mamba.pipeline.pairs import Pairs
    from mamba.pipeline.processor import Processor
    from mamba.pipeline.remote import Remote
    from mamba.pipeline.runner import DocumentError, Pipeline
    from mamba.pipeline.sentences import Sentences
    from mamba.pipeline.terms import Term
    from mamba.pipeline.timings import Timings

__all__ = [
    "DocumentError",
    "Entities",
    "Pairs",
    "Pipeline",
    "Processor",
    "ReadCheckpoints",
    "Remote",
    "Sentences",
    "Term",
    "Terms",
    "Timings",
    "WriteCheckpoints",
    "load_pipeline",
]

# Imported on first use, so that a term list or a plain run loads no other step.
_HOMES = {
    "DocumentError": "runner",
    "Entities": "entities",
    "Pairs": "pairs",
    "Pipeline": "runner",
    "Processor": "processor",
    "ReadCheckpoints": "checkpoints",
    "Remote": "remote",
    "Sentences": "sentences",
    "Term": "terms",
    "Terms": "entities",
    "Timings": "timings",
    "WriteCheckpoints": "checkpoints",
    "load_pipeline": "definition",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
