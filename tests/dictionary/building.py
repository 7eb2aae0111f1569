"""Helpers for tests that read sources and build indexes."""

from mamba.dictionary.build import build, merged_records
from mamba.dictionary.records import NamedEntity
from mamba.dictionary.reporter import Reporter
from mamba.tagger import IndexTagger


class Recorder(Reporter):
    def __init__(self):
        self.warnings = []
        self.steps = []

    def warn(self, message):
        self.warnings.append(message)

    def progress(self, step, done, total):
        self.steps.append((step, done, total))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def entities_of(*sources, reporter=None):
    with merged_records(sources, reporter) as (records, _):
        return {record.id: record for record in records if isinstance(record, NamedEntity)}


def source(path, **keys):
    return {"path": str(path), **keys}


def texts(entity):
    return [name.text for name in entity.names]


def built(folder, *sources, name="built.mdx", **options):
    build(sources, folder / name, **options)
    return IndexTagger(folder / name)


def found(tagger, text, **options):
    return [(match.text, *match.ids) for match in tagger.tag(text, **options)]


def jensenlab_folder(folder, **files):
    for kind, text in files.items():
        write(folder / f"my_{kind.rstrip('_')}.tsv", text)
    return folder
