"""`mamba-ner dict`. Each subcommand imports what it needs, so that `--help` is instant."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mamba.mentions import comma_list

if TYPE_CHECKING:
    from mamba.mentions import Entity
    from mamba.tagger import IndexTagger

_PATH = click.Path(path_type=Path)
_dictionary_option = click.option(
    "--dictionary", "-d", type=_PATH, metavar="INDEX", help="The index. Default: the starter."
)
_json_option = click.option("--json", "as_json", is_flag=True, help="Write JSON.")


@click.group()
def command() -> None:
    """Build, inspect and verify dictionaries."""


@command.command(short_help="Compile vocabularies, term tables or recipes into an index.")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option("--output", "-o", required=True, type=_PATH, metavar="INDEX", help="Such as my.mdx.")
@click.option("--format", "format_name", metavar="FORMAT", help="Default: recognised by content.")
@click.option("--encoding", metavar="NAME", help="Such as windows-1252. Default: UTF-8.")
@click.option("--type", "type_name", metavar="TYPE", help="Give every file's entities this type.")
@click.option("--types", default="", metavar="A,B", help="Keep only entities of these types.")
@click.option(
    "--prefer",
    default="",
    metavar="PREFIX,...",
    help="The ids that merged concepts keep, such as MESH,DOID. Default: the earlier source's.",
)
@click.option("--variants/--no-variants", default=True, help="Add plurals, spellings and the like.")
@click.option(
    "--profile",
    type=click.Choice(["mamba", "jensenlab"]),
    help="Whose matching rules the index follows. Default: an index source's, or mamba.",
)
@click.option("--strict", is_flag=True, help="Stop at the first warning.")
@click.option("--cache-dir", type=_PATH, metavar="DIR", help="Where downloads are kept.")
@click.option("--refresh", is_flag=True, help="Download again what is cached.")
@click.option(
    "--allow-host",
    "allow_hosts",
    multiple=True,
    metavar="HOST[:PORT]",
    help="Let downloads reach this host although its address is not global.",
)
@click.option("--quiet", "-q", is_flag=True, help="Show only warnings and errors.")
def build(
    sources: tuple[str, ...],
    output: Path,
    format_name: str | None,
    encoding: str | None,
    type_name: str | None,
    types: str,
    prefer: str,
    variants: bool,
    profile: str | None,
    strict: bool,
    cache_dir: Path | None,
    refresh: bool,
    allow_hosts: tuple[str, ...],
    quiet: bool,
) -> None:
    """Compile SOURCEs into one index.

    A source is a file, folder or URL, plain or compressed: a term table (CSV, TSV or xlsx with the
    columns name, id and type), a JensenLab dictionary, an ontology (OBO, OBO-graph JSON, OWL,
    SKOS), UMLS's MRCONSO.RRF, MeSH XML, an NCBI taxdump or gene_info, an HGNC, STRING, PubChem or
    MEDIC file, an index, or a recipe in YAML. The recipes starter, full, jensenlab and pi are
    built in.

    \b
    mamba-ner dict build my_terms.csv -o my.mdx
    mamba-ner dict build starter my_terms.csv -o my.mdx
    """
    from mamba.cli.build_progress import TerminalReporter
    from mamba.dictionary.build import build as build_index
    from mamba.dictionary.downloads import Downloads
    from mamba.dictionary.plan import source_keys
    from mamba.tagger import Index

    entries = [source_keys(source) | {"types": comma_list(types)} for source in sources]
    for entry in entries:
        if "recipe" not in entry:
            entry.update(format=format_name, encoding=encoding, type=type_name)
    with TerminalReporter(quiet=quiet, strict=strict) as reporter:
        build_index(
            entries,
            output,
            respell=variants,
            prefer=comma_list(prefer),
            profile=profile,
            reporter=reporter,
            downloads=Downloads(
                reporter, cache=cache_dir, allow_hosts=allow_hosts, refresh=refresh
            ),
        )
    if not quiet:
        details = Index(output).info
        click.echo(_summary(output, details))
        for source in details["sources"]:
            _echo_left_out(source, f"Left out of {source.get('name', 'a source')}:", "")


@command.command()
@click.argument("index", required=False, type=_PATH)
@_dictionary_option
@_json_option
def info(index: Path | None, dictionary: Path | None, as_json: bool) -> None:
    """Show an index's types, counts and sources."""
    opened = _open(index, dictionary).index
    if as_json:
        _echo_json({"path": str(opened.path), **opened.info})
        return
    click.echo(_summary(opened.path, opened.info))
    click.echo(f"Format version {opened.info['format_version']}, profile {opened.profile}")
    click.echo("Sources:")
    for source in opened.info["sources"]:
        _echo_source(source, "  ")


@command.command()
@click.argument("names", nargs=-1, required=True, metavar="[INDEX] NAME...")
@_dictionary_option
@_json_option
def lookup(names: tuple[str, ...], dictionary: Path | None, as_json: bool) -> None:
    """Show the entities that each NAME can mean.

    A row holds the name, id, type, preferred name, organism and cross-references, with tabs between
    them. The exit status is 1 if a name has no entity.
    """
    from mamba.dictionary.detect import is_index

    # The index may stand before the names or after them.
    index = next((name for name in (names[0], names[-1]) if is_index(Path(name))), None)
    names = tuple(name for name in names if name != index)
    if not names:
        raise click.UsageError(f"give a name to look up in {index}")
    tagger = _open(Path(index) if index else None, dictionary)
    found = {name: tagger.lookup(name) for name in names}
    if as_json:
        _echo_json(
            [
                {"name": name, "entities": [entity._asdict() for entity in entities]}
                for name, entities in found.items()
            ]
        )
    else:
        for name, entities in found.items():
            for entity in entities:
                click.echo(_lookup_row(name, entity))
    if unknown := [name for name, entities in found.items() if not entities]:
        click.echo(f"No entity is named {' or '.join(map(repr, unknown))}.", err=True)
        raise click.exceptions.Exit(1)


@command.command()
@click.argument("index", required=False, type=_PATH)
@_dictionary_option
@_json_option
def verify(index: Path | None, dictionary: Path | None, as_json: bool) -> None:
    """Check all of an index for damage."""
    from mamba.tagger import DamagedIndexError

    try:
        opened = _open(index, dictionary).index
        opened.verify()
    except DamagedIndexError as error:
        if as_json:
            _echo_json({"ok": False, "error": str(error)})
        raise
    if as_json:
        _echo_json({"ok": True, "path": str(opened.path)})
    else:
        click.echo(f"{click.format_filename(opened.path)}: OK")


def _open(argument: Path | None, option: Path | None) -> "IndexTagger":
    from mamba import Tagger

    if argument and option and argument != option:
        raise click.UsageError(f"give one index, not both {argument} and {option}")
    return Tagger(argument or option)


def _summary(path: Path, details: dict[str, Any]) -> str:
    from rich.filesize import decimal

    types = details["types"]
    width = max(map(len, types), default=0)
    return "\n".join(
        [
            f"{click.format_filename(path)}: {details['entities']:,} entities, "
            f"{details['names']:,} names, {decimal(details['size'])}",
            *(
                f"  {name:{width}} {counts['entities']:>11,} entities {counts['names']:>11,} names"
                for name, counts in types.items()
            ),
        ]
    )


def _echo_source(source: dict[str, Any], indent: str) -> None:
    click.echo(f"{indent}{source.get('name', 'unnamed')}")
    for key, value in source.items():
        if key == "files":
            for name, details in value.items():
                _echo_source({"name": name, **details}, indent + "  ")
        elif key == "left_out":
            _echo_left_out(source, "left out:", indent + "  ")
        elif key != "name":
            click.echo(f"{indent}  {key}: {value}")


def _echo_left_out(source: dict[str, Any], heading: str, indent: str) -> None:
    if counts := source.get("left_out"):
        click.echo(f"{indent}{heading}")
        for what, count in counts.items():
            click.echo(f"{indent}{count:>11,} {what}")


def _lookup_row(name: str, entity: "Entity") -> str:
    organism = f"NCBITaxon:{entity.organism}" if entity.organism else ""
    cells = (name, entity.id, entity.type, entity.name, organism, "|".join(entity.xrefs))
    return "\t".join(" ".join(cell.split()) for cell in cells)


def _echo_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))
