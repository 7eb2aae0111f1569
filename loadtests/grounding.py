"""`python -m loadtests.grounding`: misspelt names a second, beside `lookup` of the right ones."""

import random
import string
import time
from collections.abc import Callable, Sequence

import click
import psutil

from loadtests.inputs import abstracts
from mamba import Tagger

_SHORTEST_WORD = 6


def misspelt(name: str, chance: random.Random) -> str:
    """A letter of its longest word is left out, added, replaced or swapped with the next."""
    word = max(name.split(), key=len)
    at, letter = chance.randrange(1, len(word) - 1), chance.choice(string.ascii_lowercase)
    pair = word[at : at + 2]
    typed = chance.choice([pair[1], letter + pair, letter + pair[1], pair[::-1]])
    return name.replace(word, word[:at] + typed + word[at + 2 :], 1)


def names_in_use(tagger: Tagger) -> list[str]:
    mentions = {match.text for text in abstracts() for match in tagger.tag(text)}
    longest = {name: max(name.split(), key=len) for name in sorted(mentions)}
    return [
        name
        for name, word in longest.items()
        if len(word) >= _SHORTEST_WORD and word.isalpha() and word.islower() and tagger.lookup(name)
    ]


def _rate(work: Callable[[str], object], names: Sequence[str]) -> float:
    started = time.process_time()
    for name in names:
        work(name)
    return len(names) / (time.process_time() - started)


def _private_bytes() -> int:
    memory = psutil.Process().memory_info()
    return int(memory.rss - getattr(memory, "shared", 0))


@click.command(help=__doc__)
@click.option("--dictionary", type=click.Path(exists=True), help="By default the starter.")
@click.option("--names", "count", default=2000, help="How many of each kind.")
def main(dictionary: str | None, count: int) -> None:
    tagger, chance = Tagger(dictionary), random.Random(0)
    right = chance.sample(names_in_use(tagger), count)
    once = [misspelt(name, chance) for name in right]
    twice = [misspelt(name, chance) for name in once]
    noise = [
        "".join(chance.choices(string.ascii_lowercase, k=chance.randint(5, 12))) for _ in right
    ]

    before, started = _private_bytes(), time.process_time()
    tagger.ground(once[0])
    print(f"The first name takes {(time.process_time() - started) * 1000:.0f} ms.")
    baseline = _rate(tagger.lookup, right)
    rows = {"As listed": right, "One typo": once, "Two typos": twice, "Random letters": noise}
    rates = {kind: _rate(tagger.ground, names) for kind, names in rows.items()}
    print(f"Private memory grows by {(_private_bytes() - before) / 1e6:.1f} MB.")

    meant = [[each.id for each in tagger.ground(name, limit=1)] for name in right]
    print(f"| Names | A second | Against `lookup`, {baseline:,.0f}/s | Right |\n|---|---|---|---|")
    for kind, names in rows.items():
        found = [[each.id for each in tagger.ground(name, limit=1)] for name in names]
        share = sum(map(list.__eq__, found, [[]] * count if names is noise else meant)) / count
        print(f"| {kind} | {rates[kind]:,.0f} | {rates[kind] / baseline:.3f} | {share:.1%} |")


if __name__ == "__main__":
    main()
