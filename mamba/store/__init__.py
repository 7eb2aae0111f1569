"""What outlives a process, in SQLite files in the state folder."""

from mamba.store.checkpoints import (
    MAX_KEY_LENGTH,
    NO_SUCH_CHECKPOINT,
    Checkpoint,
    CheckpointInfo,
    CheckpointPage,
    CheckpointStore,
)
from mamba.store.database import Database
from mamba.store.edits import Action, Change, Edit
from mamba.store.errors import DamagedError, DiskFullError, NotFoundError, QuotaError, StoreError
from mamba.store.job_tables import Job, State
from mamba.store.jobs import JobStore
from mamba.store.quota import Bytes, DiskLimits, Hours, usage_schema

__all__ = [
    "MAX_KEY_LENGTH",
    "NO_SUCH_CHECKPOINT",
    "Action",
    "Bytes",
    "Change",
    "Checkpoint",
    "CheckpointInfo",
    "CheckpointPage",
    "CheckpointStore",
    "DamagedError",
    "Database",
    "DiskFullError",
    "DiskLimits",
    "Edit",
    "Hours",
    "Job",
    "JobStore",
    "NotFoundError",
    "QuotaError",
    "State",
    "StoreError",
    "usage_schema",
]
