"""Tables of the entities that a corpus names together: `mamba-ner associate`."""

from mamba.associations.question import Question, wanted_ids
from mamba.associations.tally import Association, Ranking, Tally

__all__ = ["Association", "Question", "Ranking", "Tally", "wanted_ids"]
