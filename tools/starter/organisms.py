"""The species, viruses, genera and higher taxa that papers are likely to mention."""

import re
from collections import Counter
from collections.abc import Iterator

from mamba.dictionary.respellings import respellings
from mamba.tagger import NameRule, fold, is_english_word
from tools.starter.caching import cached
from tools.starter.drafts import FAME_OF_A_HEADING, Draft, Rank, is_acronym
from tools.starter.mesh import Heading, descriptors, natural_order
from tools.starter.pinned import Packages
from tools.starter.taxonomy import Kind, Taxonomy

_MESH_ORGANISMS = "B"
_BACTERIA, _PHAGES, _PLANTS_AND_FUNGI, _VIRUSES = 0, 3, 4, 9  # NCBI's divisions.
_BINOMIAL = re.compile(r"(?:Candidatus )?[A-Z][a-z]+ (?!bacterium|archaeon|endosymb)[a-z-]{3,}")
_UNINOMIAL = re.compile(r"[A-Z][a-z]{2,}")
_EVERYDAY_TAXA = ("Bacteria", "Viruses", "Viroids")
_RANKED = re.compile(r"(?:aceae|idae|inae|ales|formes|mycota|mycetes|phyta|oidea)$")
_TRINOMIAL = re.compile(r"[A-Z][a-z]+ [a-z]{3,} (?:(?:subsp|pv|var)\. |serovar )?[A-Za-z][a-z]+")
_SEROVAR = re.compile(r"(([A-Z][a-z]+) [a-z]+) subsp\. [a-z]+ serovar ([A-Z][a-z]+)")
_STRAIN = re.compile(r"[A-Z][a-z]+ [a-z]{3,} (?:ATCC )?[A-Z][\w:-]{2,}")
_VIRUS = re.compile(r"[A-Za-z][\w' -]*(?:virus|viroid|phage)(?: (?:type )?[A-Za-z]*\d{0,3})?")
_SUBTYPE = re.compile(r"(H\d+N\d+) subtype")
_VAGUE = re.compile(r"uncultured|unidentified|unclassified|environmental| sp\b|[()\"]")
_RENOWN_OF_A_HEADING = 1000
_EARLY = 200_000  # Taxa are numbered as they are first sequenced, the much studied ones first.
_EARLY_STRAINS = 500_000
_WELL_KNOWN = 3  # Strains and subspecies.
_MANY_SPECIES = 50
_RETIRED = "NCBI has since merged this taxon into another, to which its id redirects."


def organisms(packages: Packages) -> list[Draft]:
    taxonomy, mesh = cached(Taxonomy, packages), descriptors(packages)
    indexed = {number for heading in mesh.values() for number in heading.taxa}
    headings = {
        fold(term): heading
        for heading in mesh.values()
        if heading.under(_MESH_ORGANISMS)
        for term in natural_order([heading.name, *heading.terms])
    }
    drafts = [
        _draft(number, taxonomy, number in indexed, headings)
        for number in taxonomy.scientific
        if _is_wanted(number, taxonomy, number in indexed)
    ]
    drafts += _higher_taxa(drafts, taxonomy, headings)
    return sorted(drafts, key=lambda draft: (draft.name, draft.organism))


def _higher_taxa(
    species: list[Draft], taxonomy: Taxonomy, headings: dict[str, Heading]
) -> Iterator[Draft]:
    """The Latin names of the taxa above the species."""
    below: Counter[int] = Counter()
    for draft in species:
        number = draft.organism
        while number in taxonomy.taxa and number != (parent := taxonomy.taxa[number].parent):
            below[parent] += 1
            number = parent
    # A new species is mostly described in a genus of fungi, plants or protists that has few.
    for taxon in taxonomy.taxa.values():
        if taxon.is_species and taxon.division == _PLANTS_AND_FUNGI:
            below[taxon.parent] += 0
    for number, count in below.items():
        name = taxonomy.scientific.get(number, "")
        if not _UNINOMIAL.fullmatch(name) or taxonomy.taxa[number].is_species:
            continue
        heading = headings.get(fold(name))
        if heading and heading.name != name and number not in heading.taxa:
            heading = None
        is_microbe = taxonomy.taxa[number].division in (_BACTERIA, _PHAGES, _VIRUSES)
        # Genera are named like people, places and things: Paris, Cancer, Major, Electra. If
        # Wikipedia's article of that title is the taxon's, that is the word's main meaning.
        title = taxonomy.articles.get(number, "")
        is_main = title == name or ("(" not in title and (len(name) > 7 or count >= _MANY_SPECIES))
        is_sure = heading or (len(name) > 5 and (is_microbe or is_main or _RANKED.search(name)))
        is_genus_of_microbes = heading and is_microbe and name not in _EVERYDAY_TAXA
        if is_sure and (not is_english_word(name) or is_genus_of_microbes):
            draft = Draft(f"NCBITaxon:{number}", "ORGANISM", name, number, obscure=True)
            draft.renown = count + _RENOWN_OF_A_HEADING * bool(heading and number in heading.taxa)
            # In lower case many are anatomy or plain Latin: lens, bursa, sinus, pontinus.
            any_case = is_microbe and len(name) > 7
            draft.add(name, Rank.LABEL, NameRule.NONE if any_case else NameRule.EXACT_CASE)
            if heading:
                draft.fame, draft.obscure = FAME_OF_A_HEADING, not is_microbe
                draft.xrefs.add(heading.id)
            yield draft


def _is_notable(number: int, taxonomy: Taxonomy, in_mesh: bool) -> bool:
    return in_mesh or number in taxonomy.common or number in taxonomy.strains


def _is_wanted(number: int, taxonomy: Taxonomy, in_mesh: bool) -> bool:
    """All prokaryotes and viruses with a proper name; other species if long known."""
    taxon, name, names = taxonomy.taxa[number], taxonomy.scientific[number], taxonomy.names(number)
    if _VAGUE.search(name):
        return False
    known = bool(names) and (
        _is_notable(number, taxonomy, in_mesh)
        or number in taxonomy.articles
        or len(names) > 1
        or number < _EARLY
    )
    if taxon.division in (_VIRUSES, _PHAGES):
        named = bool(_SUBTYPE.fullmatch(name) or (" " in name and _VIRUS.fullmatch(name)))
        named |= taxon.is_species and bool(_BINOMIAL.fullmatch(name))
        return named and (known or taxon.division == _VIRUSES)
    is_prokaryote = taxon.division == _BACTERIA
    if taxon.is_species:
        return (known or is_prokaryote) and bool(_BINOMIAL.fullmatch(name))
    parent = taxonomy.taxa.get(taxon.parent)
    if not parent or not parent.is_species:
        return is_prokaryote and _is_named_serovar(number, taxonomy)
    if in_mesh or (is_prokaryote and number < _EARLY_STRAINS and _STRAIN.fullmatch(name)):
        return True
    return (number in taxonomy.common or is_prokaryote) and bool(_TRINOMIAL.fullmatch(name))


def _is_named_serovar(number: int, taxonomy: Taxonomy) -> bool:
    """Papers still write Salmonella typhimurium, which lies two ranks below its species."""
    was_species = any(_BINOMIAL.fullmatch(text) for text, _ in taxonomy.names(number))
    return was_species and bool(_SEROVAR.fullmatch(taxonomy.scientific[number]))


def _draft(number: int, taxonomy: Taxonomy, in_mesh: bool, headings: dict[str, Heading]) -> Draft:
    name = taxonomy.scientific[number]
    draft = Draft(f"NCBITaxon:{number}", "ORGANISM", name, number)
    draft.renown = taxonomy.strains[number] + _WELL_KNOWN * in_mesh
    draft.note = _RETIRED if number in taxonomy.retired else ""
    latin = [name, *(text for text, kind in taxonomy.names(number) if kind is Kind.LATIN)]
    heading = next((headings[key] for key in map(fold, latin) if key in headings), None)
    serovar = _SEROVAR.fullmatch(name)
    if heading and (taxonomy.taxa[number].is_species or serovar or number in heading.taxa):
        draft.renown += _RENOWN_OF_A_HEADING
        draft.fame = FAME_OF_A_HEADING
        draft.xrefs.add(heading.id)
        draft.add_all(natural_order([heading.name]), Rank.LABEL)
        for term in natural_order(heading.terms):
            draft.add(term, Rank.SECONDARY, trusted=True)
    draft.add(name, Rank.LABEL)
    if subtype := _SUBTYPE.fullmatch(name):
        draft.add(subtype[1], Rank.LABEL)
    if serovar:
        species, genus, own = serovar.groups()
        for start in (species, f"{genus[0]}. {species.split()[1]}"):
            draft.add_all((f"{start} serovar {own}", f"{start} {own}"), Rank.SYNONYM)
        draft.add_all((f"{genus} {own}", f"{genus[0]}. {own}"), Rank.SYNONYM)
    _add_other_names(draft, taxonomy, in_mesh)
    if draft.renown >= _WELL_KNOWN:
        draft.fame = max(draft.fame, 1)
        _add_short_forms(draft, latin)
    _guard_short_forms(draft)
    return draft


def _guard_short_forms(draft: Draft) -> None:
    """`E. colon` is a grass only in that case, and not in `i.e. colon`."""
    for spelling, (rank, name) in list(draft.names.items()):
        genus, _, epithet = name.text.partition(" ")
        if name.text == draft.name and is_english_word(epithet) and _BINOMIAL.fullmatch(name.text):
            short = f"{genus[0]}. {epithet}"
            if draft.renown < _WELL_KNOWN and short in respellings(name.text, draft.type):
                draft.names[spelling] = rank, name._replace(as_given=True)
                draft.add(short, Rank.SECONDARY, NameRule.EXACT_CASE)


def _add_other_names(draft: Draft, taxonomy: Taxonomy, in_mesh: bool) -> None:
    number, has_heading = draft.organism, bool(draft.xrefs)
    title = taxonomy.articles.get(number, "")
    for text, kind in taxonomy.names(number):
        if kind is Kind.ACRONYM or is_acronym(text):
            # Only the acronyms of well-known viruses are sure: HIV, EBV.
            sure = (taxonomy.strains[number] >= _WELL_KNOWN or has_heading) and "V" in text
            draft.add(text, Rank.SYNONYM if sure else Rank.SECONDARY)
        elif _VAGUE.search(text):
            continue
        elif kind is Kind.COMMON:
            # Hundreds of fish and moths go by a word of their own: permit, spot, gatekeeper.
            familiar = in_mesh or has_heading or fold(text) == fold(title)
            if familiar or not text.isalpha():
                draft.add(text, Rank.SYNONYM)
        elif taxonomy.taxa[number].division in (_VIRUSES, _PHAGES) or _BINOMIAL.fullmatch(text):
            draft.add(text, Rank.SYNONYM)
    if _is_notable(number, taxonomy, in_mesh) and _is_common_name(title, draft.name):
        # In lower case it is not shortened like a Latin name: "M. scale" for mango scale.
        draft.add(title[0].lower() + title[1:] if title[1:].islower() else title, Rank.SECONDARY)


def _is_common_name(title: str, scientific: str) -> bool:
    """A Wikipedia article under a plain title, such as `Lettuce`, is that word's main meaning."""
    if not title or _VAGUE.search(title) or title.partition(" ")[0] in scientific:
        return False
    words = title.lower().replace("-", " ").split()
    return len(title) > 4 and is_english_word(words[-1])


def _add_short_forms(draft: Draft, latin: list[str]) -> None:
    """Listed as a name, `E. coli` outranks the same respelling of Entamoeba coli."""
    for name in filter(_BINOMIAL.fullmatch, latin):
        for short in respellings(name, "ORGANISM"):
            if short[1] != ".":
                continue
            rank = Rank.SYNONYM if name == draft.name else Rank.BORROWED
            draft.add(short, rank, NameRule.NONE)
            if name == draft.name:
                # Medical journals write "S aureus", and entomologists "Ae. aegypti".
                draft.add(name[0] + short[2:], rank, NameRule.EXACT_CASE)
                draft.add(name[:2] + short[1:], rank, NameRule.EXACT_CASE)
