"""Building dictionaries: vocabulary readers, recipes, merging and respellings."""

from typing import TYPE_CHECKING

from mamba.exports import lazy_exports

if TYPE_CHECKING:
    from mamba.dictionary.build import build_jensenlab
    from mamba.dictionary.jensenlab_ids import expected_id
    from mamba.dictionary.jensenlab_types import (
        ANY_GENE,
        ORGANISM,
        ORGANISM_TRIGGER,
        organism_of,
        type_name,
        type_number,
    )
    from mamba.dictionary.reporter import Reporter

__all__ = [
    "ANY_GENE",
    "ORGANISM",
    "ORGANISM_TRIGGER",
    "Reporter",
    "build_jensenlab",
    "expected_id",
    "organism_of",
    "type_name",
    "type_number",
]
__getattr__ = lazy_exports(
    __name__,
    dict.fromkeys(__all__, ".jensenlab_types")
    | {"Reporter": ".reporter", "build_jensenlab": ".build", "expected_id": ".jensenlab_ids"},
)
