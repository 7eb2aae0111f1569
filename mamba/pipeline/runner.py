"""A pipeline: steps in a checked order, and running documents through them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from time import perf_counter

from mamba.budget import Shortage
from mamba.document import ENTITIES, Document, TypeSystem
from mamba.errors import InputError, MambaError, UnavailableError
from mamba.pipeline.checkpoints import ReadCheckpoints
from mamba.pipeline.processor import Processor
from mamba.pipeline.timings import Timing, Timings


class DocumentError(MambaError):
    """A step failed on a document. `__cause__` is what it raised."""

    def __init__(self, document_id: str, step: str, cause: str) -> None:
        super().__init__(document_id, step, cause)
        self.document_id = document_id
        self.step = step
        self.cause = cause

    def __str__(self) -> str:
        return f"document {self.document_id!r:.100} failed in step {self.step}: {self.cause}"


class Pipeline:
    """Safe from many threads, if its processors are.

    `given` names the layers that documents bring with them. With `reuse`, a step is skipped for a
    document that brings every layer that the step writes.
    """

    def __init__(
        self,
        steps: Iterable[Processor | ReadCheckpoints],
        *,
        given: Iterable[str] = (),
        reuse: bool = False,
    ) -> None:
        self.given = tuple(given)
        self.reuse = reuse
        self.timings = Timings()
        #: Where documents come from, if the first step says so.
        self.source: ReadCheckpoints | None = None
        #: By name. A name that recurs gets a number.
        self.steps: dict[str, Processor] = {}
        uses: Counter[str] = Counter()
        for position, step in enumerate(steps):
            if isinstance(step, Processor):
                uses[step.name] += 1
                self.steps[step.name + (f" {uses[step.name]}" * (uses[step.name] > 1))] = step
            elif not isinstance(step, ReadCheckpoints):
                raise InputError(f"a step must be an instance of Processor, not {step!r:.80}")
            elif position:
                raise InputError("read_checkpoints supplies the documents, so it must come first")
            else:
                self.source = step
        self._types = [type_ for step in self.steps.values() for type_ in step.types]
        TypeSystem(self._types)  # Refuses declarations that conflict.
        self._check_order()

    @property
    def takes_entities(self) -> bool:
        """Whether the annotations in an input file are of use, and so should be read."""
        return self.reuse or ENTITIES in self.given

    @property
    def gives_scores(self) -> bool:
        return any(step.gives_scores for step in self.steps.values())

    def process(self, document: Document | str, timings: Timings | None = None) -> Document:
        """A copy of the document with the steps' layers, or a `DocumentError`.

        The time is added to `timings`, or else to `self.timings`.
        """
        document = Document("", document) if isinstance(document, str) else document.copy()
        brought = set(document.layers) if self.reuse else set()
        taken = []
        try:
            for name, step in self.steps.items():
                if step.writes and not step.appends and brought.issuperset(step.writes):
                    taken.append(Timing(name, skipped=1))
                    continue
                start = perf_counter()
                try:
                    self._apply(step, document)
                except (Shortage, UnavailableError):
                    raise  # No fault of this document.
                except Exception as error:
                    taken.append(Timing(name, 0, perf_counter() - start, failed=1))
                    raise DocumentError(document.id, name, _explained(error)) from error
                taken.append(Timing(name, 1, perf_counter() - start))
        finally:
            (timings or self.timings).add(taken)
        return document

    def run(
        self,
        documents: Iterable[Document | str] | None = None,
        *,
        on_error: Callable[[MambaError], None] | None = None,
    ) -> Iterator[Document]:
        """Each processed document, in order. With `on_error`, one that fails goes to it instead.

        A pipeline that reads checkpoints takes no `documents`. It deletes a checkpoint when the
        caller comes back for the next document.
        """
        if (documents is None) == (self.source is None):
            raise InputError("a run needs either documents or a first step that reads checkpoints")
        return self._run(documents, on_error)

    def _run(
        self,
        documents: Iterable[Document | str] | None,
        on_error: Callable[[MambaError], None] | None,
    ) -> Iterator[Document]:
        source = self.source
        items = source.documents() if source else (("", each) for each in documents or ())
        for checkpoint_id, item in items:
            try:
                if isinstance(item, MambaError):
                    raise item
                processed = self.process(item)
            except MambaError as error:
                if on_error is None:
                    raise
                on_error(error)
            else:
                yield processed
                if source:
                    source.delete([checkpoint_id])

    def _apply(self, step: Processor, document: Document) -> None:
        document.declare(*self._types)
        for layer in step.reads:
            if layer not in document.layers:
                if layer != ENTITIES:
                    raise InputError(f"it lacks the layer {layer!r}; add the step that writes it")
                # The formats that hold entities cannot tell an empty layer from none.
                document.add_layer(layer, ())
        step.process(document)
        for layer in step.writes:
            if layer not in document.layers:
                raise MambaError(f"it declares the layer {layer!r} but did not write it")

    def _check_order(self) -> None:
        writers: dict[str, str] = {}
        for name, step in self.steps.items():
            if isinstance(step.reads, str) or isinstance(step.writes, str):
                raise InputError(f"step {name}: `reads` and `writes` must be lists of layer names")
            for layer in step.reads:
                if layer not in writers and layer not in self.given:
                    raise InputError(f"step {name} reads the layer {layer!r}, {self._lack(layer)}")
            for layer in step.writes:
                if layer in writers and layer not in step.reads and not step.appends:
                    raise InputError(
                        f"step {name} would replace the layer {layer!r} of step {writers[layer]};"
                        " change their order, or give one of them another layer"
                    )
                writers[layer] = name

    def _lack(self, layer: str) -> str:
        for name, step in self.steps.items():
            if layer in step.writes and layer not in step.reads:
                return f"so it must come after step {name}, which writes it"
        return "which no earlier step writes; if the documents bring it, list it under `given`"


def _explained(error: Exception) -> str:
    cause = str(error) if isinstance(error, MambaError) else f"{type(error).__name__}: {error}"
    return " ".join(cause.split())
