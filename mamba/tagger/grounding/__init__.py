"""From a name as people type it to ranked entities (docs/grounding.md).

Every difference from a listed name has a cost, in hundredths of the score. `readings` cuts doses
and brackets off a name, `wording` says how each word may be rewritten, the kernel finds the listed
keys that this allows, `finds` rejects the accidents, and `ranking` orders the meanings.
"""

from mamba.tagger.grounding.grounder import LONGEST_GROUNDED_NAME, Candidate, Grounder

__all__ = ["LONGEST_GROUNDED_NAME", "Candidate", "Grounder"]
