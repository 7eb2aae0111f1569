"""Handing documents from one pipeline to another through a routing key."""

from collections.abc import Iterable, Iterator

from mamba.budget import Scope
from mamba.document import Document, deserialize, serialize
from mamba.errors import InputError, MambaError
from mamba.pipeline.processor import Processor
from mamba.store import CheckpointStore, DamagedError, NotFoundError


class WriteCheckpoints(Processor):
    """Stores each document, with the layers that it has by then."""

    name = "write_checkpoints"

    def __init__(self, store: CheckpointStore, routing_key: str) -> None:
        self._store = store
        self._routing_key = _checked(routing_key)

    def process(self, document: Document) -> None:
        self._store.put(document.id, self._routing_key, serialize(document))


class ReadCheckpoints:
    """A pipeline's first step, which supplies its documents."""

    def __init__(self, store: CheckpointStore, routing_key: str) -> None:
        self._store = store
        self._routing_key = _checked(routing_key)

    def documents(self) -> Iterator[tuple[str, Document | MambaError]]:
        """Each checkpoint that is there at the start, by id: its document, or why it has none."""
        for checkpoint_id in self._store.ids(self._routing_key):
            try:
                with Scope():
                    document = deserialize(self._store.get(checkpoint_id).content)
                yield checkpoint_id, document
            except NotFoundError:
                continue  # It has expired, or another run has finished with it.
            except (DamagedError, InputError) as error:
                yield checkpoint_id, InputError(f"cannot read checkpoint {checkpoint_id}: {error}")

    def delete(self, checkpoint_ids: Iterable[str]) -> None:
        for checkpoint_id in checkpoint_ids:
            self._store.delete(checkpoint_id)


def _checked(routing_key: str) -> str:
    if not routing_key:
        raise InputError("the routing key is empty")
    return routing_key
