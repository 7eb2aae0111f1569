"""The config of jobs: the section `plugins.jobs`."""

from typing import Annotated

from msgspec import Meta, field

from mamba.server import Settings
from mamba.sources.settings import Retries, SourceSettings
from mamba.store import DiskLimits

Count = Annotated[int, Meta(gt=0)]
Seconds = Annotated[float, Meta(gt=0, le=1e6)]


class OutboundSettings(Settings, frozen=True):
    timeout: Seconds = 30
    max_bytes: Count = 32_000_000


class CallbackSettings(Retries, frozen=True):
    attempts: Annotated[int, Meta(gt=0, le=1000)] = 20
    timeout: Seconds = 300
    max_bytes: Count = 1_000_000  # Of the receiver's reply.


class JobSettings(SourceSettings, Settings, frozen=True):
    max_documents: Count = 100_000
    batch_documents: Annotated[int, Meta(gt=0, le=1000)] = 100
    batches_in_memory: Count = 96
    jobs: DiskLimits = field(default_factory=DiskLimits)
    checkpoints: DiskLimits = field(default_factory=DiskLimits)
    outbound: OutboundSettings = field(default_factory=OutboundSettings)
    callbacks: CallbackSettings = field(default_factory=CallbackSettings)
