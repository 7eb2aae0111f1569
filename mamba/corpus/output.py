"""Where a run's parts go: a stream, or a file that appears only once it is whole."""

import fcntl
import shutil
import tempfile
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import IO

import msgspec

from mamba.corpus.plan import RunPlan
from mamba.corpus.tasks import Part, Position
from mamba.errors import InputError
from mamba.files import atomic_write, sync, sync_folder
from mamba.formats.folder import FolderWriter

WORK_SUFFIX = ".partial"
# Raise it when a writer's bytes change too, or a resumed run would mix two layouts in one file.
_JOURNAL_VERSION = 1
_SECONDS_BETWEEN_SAVES = 1
_REMEDY = "use --restart to discard it"


class Tally(msgspec.Struct, frozen=True):
    """How far a run has come."""

    next: Position = (0, 0)
    documents: int = 0
    entities: int = 0
    failures: int = 0
    #: How many bytes of the spool these documents take.
    size: int = 0


class _Versioned(msgspec.Struct):
    version: int


class _Journal(_Versioned):
    #: A digest of each thing that must not change, by the words that a refusal uses for it.
    identity: dict[str, str]
    tally: Tally


class Output(ABC):
    """Appends parts to the writer's spool. Only `finish` writes the footer."""

    #: Whether a part has reached its reader once it is appended.
    is_immediate = False

    def __init__(self, plan: RunPlan, spool: IO[bytes], scratch: Path) -> None:
        self._plan = plan
        self._framing = plan.writer.framing
        self._spool = spool
        #: For the parts that workers spill.
        self.scratch = scratch
        self.tally = Tally()

    def append(self, data: memoryview | Path, part: Part) -> None:
        before = self.tally
        size = before.size
        if part.documents:
            size += self._spool.write(self._plan.packed(self._framing.lead(before.documents)))
        if isinstance(data, Path):
            with data.open("rb") as spilled:
                shutil.copyfileobj(spilled, self._spool)
                size += spilled.tell()
            data.unlink()
        else:
            size += self._spool.write(data)
        self._spool.flush()
        # One assignment, so that an interruption finds the tally as it was or as it is now.
        self.tally = Tally(
            part.next or before.next,
            before.documents + part.documents,
            before.entities + part.entities,
            before.failures + len(part.failures) * self._plan.skip_failures,
            size,
        )

    def finish(self) -> None:
        self._spool.write(self._plan.packed(self._framing.ending(self.tally.documents)))
        self._spool.flush()
        self._deliver()

    @abstractmethod
    def _deliver(self) -> None: ...

    @abstractmethod
    def close(self, *, interrupted: bool) -> Path | None:
        """Return the folder in which an unfinished run waits to be resumed, if it does."""


class StreamOutput(Output):
    def __init__(self, plan: RunPlan, stream: IO[bytes]) -> None:
        self.is_immediate = not plan.writer.needs_assembly
        spool = stream if self.is_immediate else tempfile.TemporaryFile()  # noqa: SIM115
        super().__init__(plan, spool, Path(tempfile.mkdtemp(prefix="mamba-ner-")))
        self._stream = stream

    def _deliver(self) -> None:
        if not self.is_immediate:
            self._spool.seek(0)
            self._plan.writer.assemble_stream(self._spool, self._stream)
            self._stream.flush()

    def close(self, *, interrupted: bool) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        if not self.is_immediate:
            self._spool.close()


class FileOutput(Output):
    """Works in the folder `PATH.partial`, where a journal says how much of the spool is sound.

    `identity` is None if the inputs cannot be read again, and so the run cannot be resumed.
    """

    def __init__(
        self, plan: RunPlan, path: Path, identity: dict[str, str] | None, *, restart: bool
    ) -> None:
        if path.is_dir() and not isinstance(plan.writer, FolderWriter):
            raise InputError(f"{path} is a folder; name a file to write")
        if not path.parent.is_dir():
            raise InputError(f"{path.parent}: no such folder")
        self._path, self._identity = path, identity
        self._folder = path.parent / f"{path.name}{WORK_SUFFIX}"
        self._journal, self._spool_path = self._folder / "journal.json", self._folder / "spool"
        self._folder.mkdir(exist_ok=True)
        super().__init__(plan, self._spool_path.open("a+b"), self._folder / "spilled")
        try:
            self._lock()
            self.tally = self._saved = Tally() if restart else self._resumed()
        except BaseException:
            self._spool.close()
            raise
        self._finished = False
        self._save()
        self._spool.truncate(self.tally.size)
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir()

    def append(self, data: memoryview | Path, part: Part) -> None:
        super().append(data, part)
        if time.monotonic() >= self._next_save:
            self._save()

    def close(self, *, interrupted: bool) -> Path | None:
        # A run that fails in its first moments is not worth a refusal once the fault is mended.
        keep = self._identity and not self._finished and (interrupted or self._saved.documents)
        shutil.rmtree(self.scratch, ignore_errors=True)
        with suppress(OSError):  # On a full disk, the last journal still holds.
            if keep:
                self._save()
            else:
                for file in (self._journal, self._spool_path, *self._folder.glob(".*.partial")):
                    file.unlink(missing_ok=True)
                self._folder.rmdir()
        with suppress(OSError):
            self._spool.close()
        return self._folder if keep else None

    def _deliver(self) -> None:
        if self._plan.writer.needs_assembly:
            self._save()
            self._spool.seek(0)
            self._plan.writer.assemble(self._spool, self._path)
        else:
            sync(self._spool.fileno())
            self._spool_path.replace(self._path)
            sync_folder(self._path.parent)
        self._finished = True

    def _lock(self) -> None:
        try:
            fcntl.flock(self._spool, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another run is writing {self._path}") from None

    def _resumed(self) -> Tally:
        if not self._journal.exists():
            return Tally()
        subject, content = f"the unfinished run in {self._folder}", self._journal.read_bytes()
        try:
            if msgspec.json.decode(content, type=_Versioned).version != _JOURNAL_VERSION:
                raise InputError(f"{subject} is from another release of mamba-ner; {_REMEDY}")
            journal = msgspec.json.decode(content, type=_Journal)
        except msgspec.DecodeError:
            raise InputError(f"{subject} has a damaged journal; {_REMEDY}") from None
        if self._identity is None:
            raise InputError(f"{subject} had other inputs; {_REMEDY}")
        for what, digest in self._identity.items():
            if journal.identity.get(what) != digest:
                raise InputError(f"{subject} had {what}; repeat its command, or {_REMEDY}")
        return journal.tally if journal.tally.size <= self._spool_path.stat().st_size else Tally()

    def _save(self) -> None:
        if self._identity:
            tally = self.tally
            sync(self._spool.fileno())
            with atomic_write(self._journal) as file:
                file.write(msgspec.json.encode(_Journal(_JOURNAL_VERSION, self._identity, tally)))
            self._saved = tally
        else:
            self._journal.unlink(missing_ok=True)
        self._next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES
