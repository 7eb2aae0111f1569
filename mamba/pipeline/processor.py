"""What a step of a pipeline is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from mamba.document import AnnotationType, Document


class Processor(ABC):
    """One instance serves many documents, perhaps from several threads at once."""

    #: The layers that it needs.
    reads: Sequence[str] = ()
    #: The layers that it gives every document, if need be empty.
    writes: Sequence[str] = ()
    #: The annotation types that it uses, beyond the built-in ones.
    types: Sequence[AnnotationType] = ()
    #: Whether it adds to the layers that it writes, and does not replace them.
    appends: bool = False
    #: Whether it mostly waits for another machine. A server then keeps it off the tagging workers.
    waits: bool = False
    #: Whether its constructor's `**options` are the fields of `TagOptions`.
    takes_tag_options: bool = False
    #: Whether the entities that it writes have a score, for which a table needs a column.
    gives_scores: bool = False

    @property
    def name(self) -> str:
        """In messages and in the table of timings."""
        return type(self).__name__

    @abstractmethod
    def process(self, document: Document) -> None:
        """Add layers to the document. An exception fails this document only."""
