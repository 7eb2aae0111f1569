"""The dictionary of a running server, which can be edited and reloaded."""

import logging
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mamba.dictionary.edits import EditFields, EditFile
from mamba.errors import MambaError
from mamba.files import StrPath
from mamba.live import Tagger
from mamba.live.advice import (
    NoEffectError,
    refuse_contradictions,
    refuse_lookalikes,
    why_without_effect,
    without_repeats,
)
from mamba.live.cache import discard_if_damaged
from mamba.live.editor import Editor
from mamba.store.checked_file import check_if_changed, stamp_of
from mamba.store.edits import Change, Edit, EditStore
from mamba.tagger import DamagedIndexError, IndexTagger

__all__ = ["Change", "Edit", "EditFields", "EditFile", "LiveDictionary", "NoEffectError"]

_log = logging.getLogger(__name__)
_POLL_SECONDS = 1
_RECOVERY_POLL_SECONDS = 0.2
_POLLS_BEFORE_RECOMPILING = 16
_REPEATS = "this repeats edit {}, so it was not stored again"


class Curated(NamedTuple):
    edit: Edit
    warning: str | None


class LiveDictionary:
    """Read `tagger` once for each request. A change builds a new one and swaps it in whole.

    Processes that share a state folder see each other's edits within a second.
    If the index file is written to, it is opened again as soon as it is whole.
    """

    _tagger: IndexTagger
    _revision: object

    def __init__(self, dictionary: StrPath | None, state_dir: Path) -> None:
        self._dictionary = dictionary
        self._lock = threading.RLock()
        self._closing = threading.Event()
        editor = Editor(_whole_tagger(dictionary, state_dir / "checked-index"))
        self._store = EditStore(state_dir)
        self._switch_to(editor)
        self._watcher = threading.Thread(target=self._watch, name="edits", daemon=True)
        self._watcher.start()

    @property
    def tagger(self) -> IndexTagger:
        """Raises `UnavailableError` while there is no whole index."""
        tagger = self._tagger
        tagger.index.check_unchanged()
        return tagger

    @property
    def is_whole(self) -> bool:
        return self._tagger.index.is_unchanged

    def edits(self) -> list[Edit]:
        """Oldest first. Of two that disagree, the later one holds."""
        return self._store.all()

    def edit(self, *changes: Change) -> list[Edit]:
        """Make all the changes at once, or none."""
        with self._lock:
            earlier = [edit.change for edit in self._store.all()]
            checked = self._editor.checked(changes, earlier)
            return self._keep(checked, self._editor.apply(earlier + checked))

    def curate(self, changes: Sequence[Change], *, require_effect: bool = False) -> list[Curated]:
        """`edit`, for a person: no change is stored twice, and each says if it does nothing.

        With `require_effect`, raises `NoEffectError` and stores nothing unless one does something.
        """
        with self._lock:
            stored, before = self._store.all(), self.tagger
            earlier = [edit.change for edit in stored]
            refuse_lookalikes(self._editor, changes, earlier)
            checked = self._editor.checked(changes, earlier)
            refuse_contradictions(self._editor, checked, earlier)
            fresh, places = without_repeats(checked, earlier)
            after = self._editor.apply(earlier + fresh) if fresh else before
            warnings = [
                None if is_repeat else why_without_effect(change, before, after)
                for change, (_, is_repeat) in zip(checked, places, strict=True)
            ]
            causes = [
                "this edit has been made already" if is_repeat else warning
                for warning, (_, is_repeat) in zip(warnings, places, strict=True)
            ]
            if require_effect and causes and all(causes):
                raise NoEffectError(causes[0])
            if fresh:
                stored += self._keep(fresh, after)
        return [
            Curated(stored[place], _REPEATS.format(stored[place].id) if is_repeat else warning)
            for warning, (place, is_repeat) in zip(warnings, places, strict=True)
        ]

    def _keep(self, changes: Sequence[Change], tagger: IndexTagger) -> list[Edit]:
        edits = self._store.add(changes)
        # Another process may have written at the same moment, so the watcher looks again.
        self._tagger, self._revision = tagger, None
        return edits

    def undo(self, edit_id: int) -> None:
        with self._lock:
            self._store.remove(edit_id)
            self._switch_to(self._editor)

    def reload(self) -> None:
        """Open the index file again. If any of it is damaged, raise and keep the old one."""
        try:
            self._open(self._dictionary)
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise MambaError(cause) from None

    def _open(self, dictionary: StrPath | None) -> None:
        with self._lock:
            base = Tagger(dictionary)
            base.index.verify()
            self._switch_to(Editor(base))

    def close(self) -> None:
        self._closing.set()
        self._watcher.join(_POLL_SECONDS)  # It may be compiling the starter.
        self._store.close()

    def _switch_to(self, editor: Editor) -> None:
        revision = self._store.revision()
        self._tagger = editor.apply([edit.change for edit in self._store.all()])
        self._editor, self._revision = editor, revision

    def _watch(self) -> None:
        while not self._closing.wait(_POLL_SECONDS):
            if not self.is_whole:
                self._recover()
                continue
            try:
                with self._lock:
                    if self._store.revision() != self._revision:
                        self._switch_to(self._editor)
            except (MambaError, OSError) as error:
                _log.warning("cannot follow the dictionary's edits: %s", error)

    def _recover(self) -> None:
        path = self._tagger.index.path
        _log.warning("%s was written to while in use; nothing is tagged until it is whole", path)
        stamp, quiet_polls = None, 0
        while not self.is_whole and not self._closing.is_set():
            stamp, earlier = stamp_of(path), stamp
            quiet_polls = quiet_polls + 1 if stamp == earlier else 0
            # A try may read the whole file, so one that stays as it is gets ever fewer.
            if quiet_polls.bit_count() <= 1:
                self._try_again(path, is_abandoned=quiet_polls >= _POLLS_BEFORE_RECOMPILING)
            self._closing.wait(_RECOVERY_POLL_SECONDS)

    def _try_again(self, path: Path, *, is_abandoned: bool) -> None:
        try:
            if is_abandoned and self._dictionary is None:
                discard_if_damaged(path)
                self._open(None)
            else:
                self._open(path)
        except (MambaError, OSError, MemoryError) as error:
            if is_abandoned:
                _log.error("there is still no whole index: %s", error)
        else:
            _log.warning("%s is whole again, and in use", path)


def _whole_tagger(dictionary: StrPath | None, note: Path) -> Tagger:
    """A copy that was cut off while no server ran may have left the right header and size."""
    tagger = Tagger(dictionary)
    try:
        check_if_changed(tagger.index.path, tagger.index.verify, note)
    except DamagedIndexError:
        if dictionary is not None:
            raise
        discard_if_damaged(tagger.index.path)
        return Tagger()
    return tagger
