"""`python -m tools.model DATA` rewrites the shipped model."""

import tempfile
from pathlib import Path

import click

from mamba.folders import starter_model
from mamba.learning.lexicon import build_lexicon
from mamba.learning.training import blank_part, tagger_with_types, train_part
from mamba.live.starter import starter_index
from mamba.tagger import Index
from mamba.tagger.model import Plan, Sizes, write_model
from mamba.tagger.rewriting import copy_with_model
from tools.model import corpora
from tools.model.names import compile_for_training

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--without", multiple=True, metavar="CORPUS", help="Leave this corpus out.")
@click.option("-o", "--output", type=_PATH, help="Write an index, and keep the shipped model.")
@click.option("--seed", default=0)
def rebuild(data: Path, without: tuple[str, ...], output: Path | None, seed: int) -> None:
    """DATA holds gold/CORPUS.pubtator.gz and abstracts.tsv.gz."""
    examples = list(corpora.examples(data, without))
    names = tuple(dict.fromkeys(example.corpus for example in examples))
    plan = Plan(corpora.LEARNED, corpora.SEEN, Sizes(), names)
    with tempfile.TemporaryDirectory() as scratch:
        click.echo("Compiling the starter's names")
        compile_for_training(examples, path := Path(scratch, "names.mdx"))
        index = Index(path)
        click.echo("Reading the words")
        lexicon = build_lexicon(index, plan, examples, corpora.unlabelled_texts(data), seed)
        tagger = tagger_with_types(index, plan.learned)
        part = train_part(tagger, blank_part(plan, lexicon), examples, seed, click.echo)
    if output:
        copy_with_model(Index(starter_index()), [part], output)
    else:
        write_model([part], output := starter_model())
    click.echo(f"Wrote {output} ({output.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    rebuild()
