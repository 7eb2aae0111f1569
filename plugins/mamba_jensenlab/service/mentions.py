"""GetMentions: what `/v1/annotate` finds, for a page of any origin, such as the bookmarklet's."""

import json
from collections.abc import Iterator

from mamba.budget import hold
from mamba.errors import InputError
from mamba.formats import Shown
from mamba.mentions import TagOptions
from mamba.server import HttpError, Outcome
from mamba.tagger import IndexTagger, Matches
from mamba_jensenlab.service.documents import TaggingAction
from mamba_jensenlab.service.form import Form
from mamba_jensenlab.tags import shown_of

_BYTES_PER_ENTITY = 600
_as_json = json.JSONEncoder(separators=(",", ":")).encode


class GetMentions(TaggingAction):
    segment = "GetMentions"

    def run(self, form: Form) -> Outcome:
        text = form.get("document", form.get("text"))
        if text is None:
            raise InputError("give the text as the parameter document")
        self.text = text
        return self.answer()

    def answer(self) -> Outcome:
        tagger = self.plugin.dictionary.tagger
        try:
            shown = shown_of(self.text)
            matches = tagger.search(TagOptions()).tag(shown.text, shown.breaks, None)
        except InputError as error:
            raise HttpError(413, str(error)) from None
        self.check_count(matches)
        return self.reply(_reply(tagger, shown, matches), "application/json")


def _reply(tagger: IndexTagger, shown: Shown, matches: Matches) -> Iterator[str]:
    entities: dict[str, dict[str, str]] = {}
    yield '{"annotations":['
    for number, match in enumerate(matches):
        start, end = shown.in_page(match.start, match.end)
        in_page = match._replace(start=start, end=end, text=shown.page[start:end])
        yield "," * bool(number) + _as_json(in_page.as_object())
        if any(id not in entities for id in match.ids):
            hold("the entities", len(match.ids) * _BYTES_PER_ENTITY)
            for entity in matches.entities(number):
                entities[entity.id] = {"name": entity.name}
                if entity.organism and entity.type != "ORGANISM":
                    entities[entity.id]["organism"] = f"NCBITaxon:{entity.organism}"
    taxa = {each["organism"] for each in entities.values() if "organism" in each}
    if tagger.index.info["format_version"] > 1:  # Else it would read all the entities.
        for _, organism in tagger.index.find_entities(taxa):
            for taxon in taxa.intersection((organism.id, *organism.xrefs)):
                entities.setdefault(taxon, {"name": organism.name})
    yield '],"entities":{'
    for number, (id, facts) in enumerate(entities.items()):
        yield f"{',' * bool(number)}{_as_json(id)}:{_as_json(facts)}"
    yield "}}"
