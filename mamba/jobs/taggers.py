"""Which tagger a job runs on."""

import threading
from collections.abc import Callable

from mamba.tagger import IndexTagger

_MAX_KEPT = 64


class Taggers:
    """The current tagger, and those that jobs paused on, so that a live edit restarts no job.

    They differ only by a small file of edits. Those of a replaced index are let go.
    """

    def __init__(self, current: Callable[[], IndexTagger]) -> None:
        self.current = current
        self._kept: dict[str, IndexTagger] = {}
        self._lock = threading.Lock()

    def keep(self, tagger: IndexTagger) -> None:
        with self._lock:
            self._kept.pop(tagger.fingerprint, None)
            self._kept[tagger.fingerprint] = tagger
            if len(self._kept) > _MAX_KEPT:
                del self._kept[next(iter(self._kept))]

    def kept(self) -> list[IndexTagger]:
        self.prune()
        with self._lock:
            return list(self._kept.values())

    def prune(self) -> None:
        index = self.current().index.info["fingerprint"]
        with self._lock:
            for key, tagger in list(self._kept.items()):
                if tagger.index.info["fingerprint"] != index:
                    del self._kept[key]
