"""The `becalm` plugin: an annotation server for the BeCalm (BioCreative V.5) protocol."""

from mamba.jobs import JobRunner
from mamba_becalm.handler import BeCalmRequest, BeCalmServices
from mamba_becalm.output import SaveAnnotations
from mamba_becalm.settings import BeCalmSettings

__all__ = ["BeCalm"]


class BeCalm(BeCalmServices):
    name = "becalm"
    handlers = (BeCalmRequest,)
    settings: BeCalmSettings

    def preload(self) -> None:
        self.runner = self.server.require("runner", JobRunner)
        self.runner.register(SaveAnnotations)
