"""Processors that add layers to documents, and pipelines of them (docs/pipelines.md)."""

from typing import TYPE_CHECKING

from mamba.exports import lazy_exports

if TYPE_CHECKING:
    from mamba.mentions import Term
    from mamba.pipeline.checkpoints import ReadCheckpoints, WriteCheckpoints
    from mamba.pipeline.definition import Definition, load_pipeline
    from mamba.pipeline.entities import Entities, Terms
    from mamba.pipeline.pairs import Pairs
    from mamba.pipeline.processor import Processor
    from mamba.pipeline.remote import MEDIA_TYPE, Remote
    from mamba.pipeline.runner import DocumentError, Pipeline
    from mamba.pipeline.sentences import Sentences
    from mamba.pipeline.timings import Timings

__all__ = [
    "MEDIA_TYPE",
    "Definition",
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
    "MEDIA_TYPE": ".remote",
    "Definition": ".definition",
    "Term": "mamba.mentions",
    "DocumentError": ".runner",
    "Entities": ".entities",
    "Pairs": ".pairs",
    "Pipeline": ".runner",
    "Processor": ".processor",
    "ReadCheckpoints": ".checkpoints",
    "Remote": ".remote",
    "Sentences": ".sentences",
    "Terms": ".entities",
    "Timings": ".timings",
    "WriteCheckpoints": ".checkpoints",
    "load_pipeline": ".definition",
}


__getattr__ = lazy_exports(__name__, _HOMES)
