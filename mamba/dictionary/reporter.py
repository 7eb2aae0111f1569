"""How a build tells its caller what is going on."""

import logging

_log = logging.getLogger("mamba.dictionary")


class Reporter:
    """Logs warnings and shows no progress. The command line overrides both."""

    def warn(self, message: str) -> None:
        _log.warning("%s", message)

    def progress(self, step: str, done: int, total: int | None) -> None:
        """`done` of `total` units of `step` are finished."""
