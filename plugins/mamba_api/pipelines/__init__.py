"""The `pipelines` plugin: document formats, the operator's pipelines, and PubAnnotation."""

from pathlib import Path
from typing import Annotated, Any, cast

from msgspec import Meta, field

from mamba.dictionary.live import LiveDictionary
from mamba.jobs.sources import DocumentSources
from mamba.pipeline import Pipeline
from mamba.server import Plugin, Settings
from mamba.store import CheckpointStore
from mamba.tagger import IndexTagger
from mamba_api.pipelines.associations import Associations
from mamba_api.pipelines.columns import Columns
from mamba_api.pipelines.listing import ListPipelines
from mamba_api.pipelines.pubannotation import PubAnnotation
from mamba_api.pipelines.routes import Documents, RunPipeline

__all__ = ["Pipelines"]


class PipelineSettings(Settings, frozen=True):
    #: A pipeline's YAML file, by the name in its route.
    files: dict[Annotated[str, Meta(pattern=r"^[\w.-]+$")], Path] = field(default_factory=dict)
    max_output_bytes: Annotated[int, Meta(gt=0)] = 256 * 1024 * 1024


class Pipelines(Plugin):
    name = "pipelines"
    handlers = (Documents, Columns, Associations, ListPipelines, RunPipeline, PubAnnotation)
    settings: PipelineSettings

    def preload(self) -> None:
        self.dictionary = self.server.require("dictionary", LiveDictionary)
        self.pipelines = {name: self._load(path) for name, path in self.settings.files.items()}
        self.sources: DocumentSources | None = None
        if "jobs" not in self.server.config.disabled_plugins:
            self.sources = self.server.require("sources", DocumentSources)

    def _load(self, path: Path) -> Pipeline:
        from mamba.pipeline import Definition

        return Definition.read(path).build(
            lambda: cast(IndexTagger, _CurrentTagger(self.dictionary)),
            lambda: self.server.require("checkpoints", CheckpointStore),
        )


class _CurrentTagger:
    """A step keeps its tagger for good, while edits and reloads replace the server's."""

    def __init__(self, dictionary: LiveDictionary) -> None:
        self._dictionary = dictionary

    def __getattr__(self, name: str) -> Any:
        return getattr(self._dictionary.tagger, name)
