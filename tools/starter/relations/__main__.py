"""`python -m tools.starter.relations` rewrites the shipped hierarchy for the shipped names."""

import argparse
import gc
import sys

from mamba.dictionary.names_file import read_names
from mamba.dictionary.recipe import load_recipe, validated
from mamba.dictionary.records import NamedEntity
from mamba.dictionary.relations_file import write_relations
from mamba.errors import MambaError
from mamba.folders import cache_folder, shipped_dictionaries, starter_names, starter_relations
from tools.starter import PackagesOptions
from tools.starter.pinned import Packages
from tools.starter.relations import relations


def pinned_packages() -> Packages:
    recipe = shipped_dictionaries() / "starter.yaml"
    (source,) = (source for source in load_recipe(recipe).sources if isinstance(source, dict))
    options = {key: value for key, value in source.items() if key != "format"}
    pins = validated(options, PackagesOptions, str(recipe)).packages
    return Packages(pins, cache_folder() / "packages")


def rebuild() -> None:
    path = starter_relations()
    with read_names(starter_names()) as (records, _):
        entities = [record for record in records if isinstance(record, NamedEntity)]
    write_relations(path, relations(pinned_packages(), entities))
    print(f"Wrote {path} ({path.stat().st_size / 1e6:.2f} MB)")


if __name__ == "__main__":
    argparse.ArgumentParser("python -m tools.starter.relations", description=__doc__).parse_args()
    gc.disable()  # Nearly every object lives to the end.
    try:
        rebuild()
    except MambaError as error:
        sys.exit(f"Error: {error}")
