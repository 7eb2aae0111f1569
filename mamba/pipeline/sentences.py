"""The step that adds sentences."""

from mamba.document import SENTENCES, Annotation, Document, sentence_spans
from mamba.pipeline.processor import Processor


class Sentences(Processor):
    """Every character but white space is in one sentence, and none runs over a section's edge."""

    name = "sentences"

    def __init__(self, layer: str = SENTENCES) -> None:
        self.writes = (layer,)

    def process(self, document: Document) -> None:
        edges = [edge for section in document.sections for edge in section[1:]]
        spans = sentence_spans(document.text, edges)
        document.add_layer(self.writes[0], (Annotation(*span, "Sentence") for span in spans))
