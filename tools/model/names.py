"""The starter's names as they would be had they not been learned from the training documents."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from mamba.dictionary import priors
from mamba.dictionary.compiler import compile_records
from mamba.dictionary.names_file import read_names
from mamba.dictionary.records import Entry, NamedEntity
from mamba.folders import starter_names
from mamba.learning.examples import Example
from mamba.tagger import fold


def compile_for_training(examples: Sequence[Example], path: Path) -> None:
    with read_names(starter_names()) as (records, _):
        compile_records(without_lone_names(records, examples), path)


def without_lone_names(records: Iterable[Entry], examples: Sequence[Example]) -> Iterator[Entry]:
    """A name that the starter took from one document would be found there, as no new name is.

    The model would learn that nothing is unlisted. Learned names come last among an entity's.
    """
    uses = {
        (type_name, fold(example.document.text[start:end]), example.document.id)
        for example in examples
        for type_name, labels in example.labels.items()
        for start, end, _ in labels
    }
    documents = Counter(use[:2] for use in uses)
    for record in records:
        if isinstance(record, NamedEntity) and record.type != "GENE":
            names = list(record.names)
            for at in range(len(names) - 1, 0, -1):
                count = documents[record.type, fold(names[at].text)]
                if not count:
                    break
                if count == 1 and names[at].prior < priors.USUAL:
                    del names[at]
            record = record._replace(names=names)
        yield record
