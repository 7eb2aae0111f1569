"""The scale of priors: how likely a name is to have one of its meanings, whatever the type.

0 is no evidence. The bands do not overlap, so no fallback or respelling outranks a plain name.
"""

FALLBACK = range(1, 5)
PLAIN = range(5, 11)
USUAL = 11  # Curators or annotated corpora say that the name mostly means this.
OWN_NAME = range(12, 16)  # The entity's preferred name or official symbol.


def respelling_prior(prior: int) -> int:
    """The prior of a name's respellings, which keep the order of their names."""
    if prior < PLAIN.start:
        return min(prior, FALLBACK.start)
    return min(FALLBACK.start + 1 + (prior - PLAIN.start) // 3, FALLBACK[-1])
