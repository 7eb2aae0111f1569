"""Which pairs are asked for, and which entities a match counts as."""

from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from mamba.errors import InputError
from mamba.formats import WriteOptions
from mamba.tagger import IndexTagger

_REMEMBERED_ENTITIES = 1 << 16
_DESCENDANTS_TO_TRY = 1000


class Question(WriteOptions, frozen=True, kw_only=True):
    """A run resumes only with the same one."""

    first: str
    second: str
    #: The second entities that are wanted. Each also stands for all that lies under it.
    wanted: tuple[str, ...] = ()
    roll_up: bool = False
    merge_orthologs: bool = False


class Member(NamedTuple):
    id: str
    name: str
    is_second: bool  # Never, where both types are the same.


def wanted_ids(
    tagger: IndexTagger, ids: list[str], type: str, option: str = "--with"
) -> tuple[str, ...]:
    """The entities' own ids, once it is sure that something of the second type can lie there."""
    own = []
    for id in ids:
        handles = tagger.hierarchy.require(id)
        below = islice(tagger.hierarchy.descendants(handles), _DESCENDANTS_TO_TRY)
        entity = tagger.read_entity(handles[0])
        if not any(tagger.read_entity(each).type.upper() == type for each in (*handles, *below)):
            raise InputError(
                f"{id} has the type {entity.type}, and {option} speaks of the second type, {type}"
            )
        own.append(entity.id)
    return tuple(dict.fromkeys(own))


class Members:
    def __init__(self, question: Question, tagger: IndexTagger) -> None:
        self._question = question
        self._tagger = tagger
        self.of = lru_cache(_REMEMBERED_ENTITIES)(self._members)

    def _members(self, id: str, name: str, type: str) -> tuple[Member, ...]:
        question, type = self._question, type.upper()
        if type not in (question.first, question.second):
            return ()
        is_gathered = bool(question.wanted) and type == question.second
        names = {id: name}
        if (is_gathered or question.roll_up or question.merge_orthologs) and self._tagger.entity(
            id
        ):
            if question.merge_orthologs and (human := self._tagger.ortholog(id)):
                id, names = human.id, {human.id: human.name}
            lineage = names | {each.id: each.name for each in self._tagger.ancestors(id)}
            if question.roll_up:
                names = lineage
            elif is_gathered:
                names = {key: lineage[key] for key in question.wanted if key in lineage} or names
        return tuple(Member(*item, type != question.first) for item in names.items())
