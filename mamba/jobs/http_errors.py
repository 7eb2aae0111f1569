"""The stores' errors as HTTP statuses."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from mamba.errors import UnavailableError
from mamba.server import HttpError
from mamba.store import DamagedError, NotFoundError, QuotaError, StoreError

log = logging.getLogger(__name__)


@contextmanager
def as_http_errors() -> Iterator[None]:
    """Wrap, or decorate, a stage that uses a store."""
    try:
        yield
    except NotFoundError as error:
        raise HttpError(404, str(error)) from None
    except QuotaError as error:
        raise HttpError(503 if error.shared else 429, str(error), {"Retry-After": "60"}) from None
    except DamagedError as error:
        log.error("%s", error)
        raise HttpError(500, str(error)) from None
    except UnavailableError:
        raise
    except (StoreError, OSError) as error:
        log.error("the state folder failed: %s", error)
        cause = error.strerror if isinstance(error, OSError) else error
        raise HttpError(
            503, f"the server's storage failed: {cause}", {"Retry-After": "10"}
        ) from None
