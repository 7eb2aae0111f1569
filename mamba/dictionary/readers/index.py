"""A compiled index, which holds all that is needed to compile it again."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator

from mamba.dictionary.copier import Copier
from mamba.dictionary.readers import FinishedReader, Options
from mamba.dictionary.records import Listed, NamedEntity, Ortholog, Parents
from mamba.dictionary.source import Vocabulary
from mamba.tagger import Index, Section

_LEFT_OUT = 2**32 - 1
_PROGRESS_EVERY = 50_000


def _copy(source: Vocabulary, options: Options, copier: Copier) -> bool:
    index = Index(source.content)
    index.verify()
    source.info["sources"] = index.info["sources"]

    def report(done: int) -> None:
        if done % _PROGRESS_EVERY == 0:
            total = index.info["entities"] + index.info["names"]
            source.workspace.reporter.progress(f"Reading {index.path.name}", done, total)

    # One item for each entity. The old handles ascend.
    old_handles, new_handles, types = array("I"), array("I"), bytearray()
    for handle, entity in index.entities():
        report(len(types))
        added = copier.add_entity(*entity)
        old_handles.append(handle)
        new_handles.append(_LEFT_OUT if added is None else added)
        types.append(index.type_names.index(entity.type))

    adders = [copier.name_adder(name) for name in index.type_names]
    for done, (handle, text, rules, prior) in enumerate(index.names(), len(types)):
        report(done)
        place = bisect_left(old_handles, handle)
        if new_handles[place] != _LEFT_OUT:
            adders[types[place]](new_handles[place], text, rules, prior)
    for group in index.groups():
        child, parent = (new_handles[bisect_left(old_handles, handle)] for handle in group)
        if _LEFT_OUT not in (child, parent):
            copier.add_group(child, parent)
    for child, parent in index.links(Section.PARENTS):
        source.relate(Parents(index.entity(child).id, [index.entity(parent).id]))
    for gene, human in index.links(Section.ORTHOLOGS):
        source.relate(Ortholog(index.entity(gene).id, index.entity(human).id))
    copier.add_model(index.model())
    for entry in index.lists():
        copier.add_listed(Listed(*entry))
    return any(handle != _LEFT_OUT for handle in new_handles)


def _outline(source: Vocabulary) -> Iterator[NamedEntity]:
    for _, entity in Index(source.content).entities():
        yield NamedEntity(entity.id, entity.type, entity.name, (), entity.xrefs, entity.organism)


INDEX = FinishedReader(_copy, Options, _outline)
