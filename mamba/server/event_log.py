"""Events and tracebacks, on standard error."""

import logging
import select
import sys

_PATIENCE_SECONDS = 0.05


def log_to_stderr(level: str) -> None:
    handler = logging.StreamHandler()
    handler.addFilter(_has_room)
    logging.basicConfig(
        level=level.upper(), format="%(asctime)s %(levelname)s %(message)s", handlers=[handler]
    )


def _has_room(_: logging.LogRecord) -> bool:
    """A pipe that nobody reads must lose lines, rather than stop whichever thread logs next."""
    return bool(select.select([], [sys.stderr], [], _PATIENCE_SECONDS)[1])
