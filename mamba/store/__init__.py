"""What outlives a process, in SQLite files in the state folder."""

from mamba.store.checkpoints import (
    Checkpoint,
    CheckpointInfo,
    CheckpointLimits,
    CheckpointPage,
    CheckpointStore,
)
from mamba.store.database import Database
from mamba.store.errors import DamagedError, NotFoundError, QuotaError, StoreError

__all__ = [
    "Checkpoint",
    "CheckpointInfo",
    "CheckpointLimits",
    "CheckpointPage",
    "CheckpointStore",
    "DamagedError",
    "Database",
    "NotFoundError",
    "QuotaError",
    "StoreError",
]
