"""What outlives a process, in SQLite files in the state folder."""

from mamba.store.checkpoints import Checkpoint, CheckpointInfo, CheckpointPage, CheckpointStore
from mamba.store.database import Database
from mamba.store.errors import DamagedError, NotFoundError, QuotaError, StoreError
from mamba.store.quota import DiskLimits

__all__ = [
    "Checkpoint",
    "CheckpointInfo",
    "CheckpointPage",
    "CheckpointStore",
    "DamagedError",
    "Database",
    "DiskLimits",
    "NotFoundError",
    "QuotaError",
    "StoreError",
]
