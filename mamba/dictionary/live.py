"""The dictionary of a running server, which can be edited and reloaded."""

import logging
import threading
from pathlib import Path

from mamba.errors import MambaError
from mamba.files import StrPath
from mamba.live import Tagger
from mamba.live.editor import Editor
from mamba.store.edits import Change, Edit, EditStore
from mamba.tagger import IndexTagger

__all__ = ["Change", "Edit", "LiveDictionary"]

_log = logging.getLogger(__name__)
_POLL_SECONDS = 1


class LiveDictionary:
    """Read `tagger` once for each request. A change builds a new one and swaps it in whole.

    Processes that share a state folder see each other's edits within a second.
    """

    tagger: IndexTagger
    _revision: object

    def __init__(self, dictionary: StrPath | None, state_dir: Path) -> None:
        self._dictionary = dictionary
        self._state_dir = state_dir
        self._lock = threading.Lock()
        self._closing = threading.Event()
        editor = Editor(Tagger(dictionary))
        self._store = EditStore(state_dir)
        self._switch_to(editor)
        self._watcher = threading.Thread(target=self._watch, name="edits", daemon=True)
        self._watcher.start()

    def edits(self) -> list[Edit]:
        """Oldest first. Of two that disagree, the later one holds."""
        return self._store.all()

    def edit(self, *changes: Change) -> list[Edit]:
        """Make all the changes at once, or none."""
        with self._lock:
            earlier = [edit.change for edit in self._store.all()]
            checked = self._editor.checked(changes, earlier)
            tagger = self._editor.apply(earlier + checked, self._state_dir)
            edits = self._store.add(checked)
            # Another process may have written at the same moment, so the watcher looks again.
            self.tagger, self._revision = tagger, None
            return edits

    def undo(self, edit_id: int) -> None:
        with self._lock:
            self._store.remove(edit_id)
            self._switch_to(self._editor)

    def reload(self) -> None:
        """Open the index file again. If any of it is damaged, raise and keep the old one."""
        with self._lock:
            try:
                base = Tagger(self._dictionary)
            except OSError as error:
                raise MambaError(f"{error.filename}: {error.strerror}") from None
            base.index.verify()
            self._switch_to(Editor(base))

    def close(self) -> None:
        self._closing.set()
        self._watcher.join()
        self._store.close()

    def _switch_to(self, editor: Editor) -> None:
        revision = self._store.revision()
        self.tagger = editor.apply([edit.change for edit in self._store.all()], self._state_dir)
        self._editor, self._revision = editor, revision

    def _watch(self) -> None:
        while not self._closing.wait(_POLL_SECONDS):
            try:
                with self._lock:
                    if self._store.revision() != self._revision:
                        self._switch_to(self._editor)
            except (MambaError, OSError) as error:
                _log.warning("cannot follow the dictionary's edits: %s", error)
