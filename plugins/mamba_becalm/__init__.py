"""The `becalm` plugin: an annotation server for the BeCalm (BioCreative V.5) protocol."""

from mamba.jobs.runner import JobRunner
from mamba.server import Plugin
from mamba_becalm.handler import BeCalmRequest
from mamba_becalm.output import SaveAnnotations
from mamba_becalm.settings import BeCalmSettings

__all__ = ["BeCalm"]


class BeCalm(Plugin):
    name = "becalm"
    handlers = (BeCalmRequest,)
    settings: BeCalmSettings

    def preload(self) -> None:
        self.runner = self.server.require("runner", JobRunner)
        self.runner.register(SaveAnnotations)
