"""Building an index from vocabularies, finished dictionaries and recipes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mamba.dictionary.compiler import Compiler, open_writer
from mamba.dictionary.detect import is_index
from mamba.dictionary.downloads import Downloads
from mamba.dictionary.edits import BuiltInEdits
from mamba.dictionary.gathering import gather
from mamba.dictionary.plan import BuildPlan, SourceEntry
from mamba.dictionary.records import Entry
from mamba.dictionary.reporter import Reporter
from mamba.errors import InputError
from mamba.files import StrPath
from mamba.folders import starter_model
from mamba.tagger.model import read_model

__all__ = ["build", "build_jensenlab"]


def build(
    sources: Iterable[SourceEntry],
    output: StrPath,
    *,
    respell: bool = True,
    prefer: Iterable[str] = (),
    profile: str | None = None,
    reporter: Reporter | None = None,
    downloads: Downloads | None = None,
) -> None:
    """Compile the sources into an index, which replaces `output` only once it is complete.

    Without a `profile`, an index among the sources keeps its own.
    """
    output, reporter = Path(output), reporter or Reporter()
    check_output(output)
    # Archives unpack beside the output, as the system's temporary folder is often in memory.
    with (
        gather(BuildPlan(sources, prefer), reporter, downloads, output.parent) as gathering,
        open_writer(output, reporter, profile or gathering.profile()) as writer,
    ):
        compiler = Compiler(writer, reporter, respell=respell)
        gathering.relate_in(compiler)
        gathering.stage()
        edits = BuiltInEdits(gathering.changes, writer)
        for rule in gathering.dropped:
            compiler.add(rule)
        has_names = gathering.copy_finished(compiler)
        for record in gathering.listed:
            compiler.add(record)
        for entity in gathering.entities():
            compiler.add(entity)
            has_names = True
        edits.write(respell=respell)
        if not has_names:
            raise InputError(f"the sources hold no usable name, so {output} was not written")
        if gathering.has_starter():
            writer.add_model(read_model(starter_model()))
        writer.info["sources"] = gathering.sources_info()
        gathering.close()  # Makes room for the writer, which needs most memory now.


def check_output(output: Path) -> None:
    if output.is_dir():
        raise InputError(f"{output} is a folder; name the index, such as {output / 'my.mdx'}")
    if not output.parent.is_dir():
        raise InputError(f"cannot write {output}: the folder {output.parent} does not exist")
    # One slip of the tab key would cost a curator the recipe or the table.
    is_replaceable = output.is_file() and (is_index(output) or not output.stat().st_size)
    if output.exists() and not is_replaceable:
        raise InputError(f"{output} exists and is no index; give the index another name")


def build_jensenlab(
    output: StrPath,
    *,
    entities: StrPath,
    names: StrPath,
    groups: StrPath | None = None,
    stopwords: StrPath | None = None,
    local_stopwords: StrPath | None = None,
    profile: str = "jensenlab",
    reporter: Reporter | None = None,
) -> None:
    """Compile a JensenLab dictionary from its separate files, with its serials and groups."""
    files = {
        "entities": entities,
        "names": names,
        "groups": groups,
        "stopwords": stopwords,
        "local_stopwords": local_stopwords,
    }
    source = {key: str(path) for key, path in files.items() if path is not None}
    source |= {"format": "jensenlab", "name": Path(entities).name}
    build([source], output, profile=profile, reporter=reporter)


@contextmanager
def merged_records(
    sources: Iterable[SourceEntry],
    reporter: Reporter | None = None,
    downloads: Downloads | None = None,
) -> Iterator[tuple[Iterator[Entry], list[dict[str, Any]]]]:
    """The merged and curated records that `compile_records` takes, and their sources' info."""
    with gather(BuildPlan(sources), reporter or Reporter(), downloads, None) as gathering:
        gathering.stage()
        yield gathering.records(), gathering.sources_info()
