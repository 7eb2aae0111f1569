"""`python -m tools.grounding_accuracy GOLD_FOLDER`: how often `ground` has the right id first."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from mamba import Tagger, formats
from mamba.learning.gold import comparable_id, is_held_out
from mamba.mentions import Entity
from mamba.tagger import Candidate

MESSY_NAMES = Path(__file__).parent.parent / "tests" / "tagger" / "messy_names.tsv"
_CORPORA = (("ncbi_disease", "DISEASE"), ("bc5cdr", "DISEASE"), ("bc5cdr", "CHEMICAL"))
_LONGEST_SHORT_FORM = 5


class Outcome(NamedTuple):
    group: str
    name: str
    first: Candidate | None
    is_right: bool
    is_right_by_lookup: bool


def messy_outcomes(tagger: Tagger) -> Iterator[Outcome]:
    """No type is given. A name is right if it gets what its tidy spelling means."""
    with MESSY_NAMES.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            meant = [each.id for each in tagger.lookup(row["meant"]) if each.type == row["type"]]
            found, listed = tagger.ground(row["name"], limit=1), tagger.lookup(row["name"])
            is_right, by_lookup = (
                [each.id for each in answer[:1]] == meant[:1] and bool(meant) == bool(row["meant"])
                for answer in (found, listed)
            )
            yield Outcome(row["kind"], row["name"], next(iter(found), None), is_right, by_lookup)


def gold_outcomes(tagger: Tagger, path: Path, type: str, held_out: bool) -> Iterator[Outcome]:
    """For each distinct mention. Any id that the annotators gave it is right."""
    gold: dict[str, set[str]] = defaultdict(set)
    for document in formats.read(path):
        for match in document.matches() if is_held_out(document.id) or not held_out else ():
            if match.type == type and match.ids and len(match.text) > _LONGEST_SHORT_FORM:
                gold[match.text.lower()].update(comparable_id(id, type) for id in match.ids)

    def is_among(ids: set[str], entities: list[Entity]) -> bool:
        own = [id for entity in entities[:1] for id in (entity.id, *entity.xrefs)]
        return any(comparable_id(id, type) in ids for id in own)

    group = f"{path.name.partition('.')[0]}, {type}"
    # BC5CDR's chemicals include classes of drugs.
    types = [type, *({"DRUG_CLASS"} & set(tagger.types) if type == "CHEMICAL" else ())]
    for name, ids in gold.items():
        first = next(iter(tagger.ground(name, types, limit=1)), None)
        found = (
            [each for each in tagger.lookup(first.matched) if each.id == first.id] if first else []
        )
        listed = [each for each in tagger.lookup(name) if each.type in types]
        yield Outcome(group, name, first, is_among(ids, found), is_among(ids, listed))


@click.command(help=__doc__)
@click.argument("gold", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--dictionary", type=click.Path(exists=True), help="By default the starter.")
@click.option(
    "--held-out/--all",
    default=True,
    help="Only the fifth of the documents from which the starter has learned no names.",
)
@click.option("--mistakes", is_flag=True, help="List them.")
def main(gold: Path, dictionary: str | None, held_out: bool, mistakes: bool) -> None:
    tagger = Tagger(dictionary)
    outcomes = list(messy_outcomes(tagger))
    for corpus, type in _CORPORA:
        outcomes += gold_outcomes(tagger, gold / f"{corpus}.pubtator.gz", type, held_out)
    groups = defaultdict(list)
    for each in outcomes:
        groups[each.group].append(each)
        if mistakes and not each.is_right:
            print(each.group, each.name, *(each.first or ())[1:], sep=" | ")
    print("| Names | Number | `lookup` | `ground` | Wrong id |\n|---|---|---|---|---|")
    for group, members in groups.items():
        counts = (
            sum(each.is_right_by_lookup for each in members),
            sum(each.is_right for each in members),
            sum(bool(each.first) and not each.is_right for each in members),
        )
        shares = " | ".join(f"{count / len(members):.1%}" for count in counts)
        print(f"| {group} | {len(members)} | {shares} |")


if __name__ == "__main__":
    main()
