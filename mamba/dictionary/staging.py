"""Collecting every source's entities on disk, and handing them back merged."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter

import msgspec

from mamba.dictionary.equivalence import Link, Node, preferred_ids
from mamba.dictionary.records import NamedEntity, distinct
from mamba.dictionary.reporter import Reporter

_BATCH = 5000
_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -32000;
    -- What one source says of one entity. `moved` is set once its id has given way to another.
    CREATE TABLE account (type, id, source, extend_only, entity, moved DEFAULT 0);
    CREATE TABLE xref (type, id, target, source, name);
    -- The entities that finished dictionaries have put into the index.
    CREATE TABLE copied (type, id, organism, source, handle);
    CREATE INDEX copied_by_id ON copied (type, id);
"""
# An xref to an entity's own id; then a shared xref, if the preferred names agree as well.
_LINKS = """
    SELECT xref.type, xref.id, target FROM xref
    WHERE EXISTS (
        SELECT 1 FROM account
        WHERE account.type = xref.type AND account.id = target AND account.source != xref.source
    )
    UNION
    SELECT one.type, one.id, other.id FROM xref AS one JOIN xref AS other USING (type, target, name)
    WHERE name != '' AND one.source < other.source AND one.id != other.id
"""
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(NamedEntity).decode


class Staging:
    """Call `add` for each source, then `link`, then `take` as needed, and `entities` last."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        # A nameless database lives in a temporary file, which no crash can leave behind.
        self._database = sqlite3.connect("")
        self._database.executescript(_SCHEMA)
        self._sources = 0
        self._moves: dict[Node, str] = {}
        self.size = 0

    def close(self) -> None:
        self._database.close()

    def add(self, entities: Iterable[NamedEntity], *, extend_only: bool = False) -> None:
        source = self._sources = self._sources + 1
        entities = iter(entities)
        while batch := list(islice(entities, _BATCH)):
            self._database.executemany(
                "INSERT INTO account VALUES (?, ?, ?, ?, ?, 0)",
                [(each.type, each.id, source, extend_only, _encode(each)) for each in batch],
            )
            self._database.executemany(
                "INSERT INTO xref VALUES (?, ?, ?, ?, ?)",
                [
                    (each.type, each.id, xref, source, each.name.casefold())
                    for each in batch
                    for xref in _merge_keys(each)
                ],
            )
            self.size += len(batch)

    def link(self, prefer: Sequence[str]) -> None:
        """Give equivalent entities the same id."""
        self._reporter.progress("Merging", 0, None)
        self._database.execute("CREATE INDEX account_by_id ON account (type, id, moved)")
        if self._sources > 1:
            self._database.execute(
                "CREATE INDEX xref_by_target ON xref (type, target, name, source)"
            )
            self._moves = preferred_ids(self._links(), self._describe, prefer)
            self._database.executemany(
                "UPDATE account SET id = ?, moved = 1 WHERE type = ? AND id = ?",
                ((winner, *node) for node, winner in self._moves.items()),
            )

    def take(self, type_name: str, identifier: str) -> NamedEntity | None:
        """Remove an entity's accounts, because a finished dictionary already has it."""
        node = self._merged(type_name, identifier)
        accounts = self._accounts(node)
        if not accounts:
            return None
        self._database.execute("DELETE FROM account WHERE type = ? AND id = ?", node)
        return _merge([entity for entity, _ in accounts])

    def note_copy(self, entity: NamedEntity, source: int, handle: int) -> None:
        row = (*self._merged(entity.type, entity.id), entity.organism, source, handle)
        self._database.execute("INSERT INTO copied VALUES (?, ?, ?, ?, ?)", row)

    def earlier_copy(self, entity: NamedEntity, source: int) -> int | None:
        """The handle that the entity got from another finished dictionary."""
        rows = self._database.execute(
            "SELECT organism, handle FROM copied WHERE type = ? AND id = ? AND source != ?",
            (*self._merged(entity.type, entity.id), source),
        )
        own = entity.organism
        return next((handle for other, handle in rows if other == own or not (own and other)), None)

    def entities(self) -> Iterator[NamedEntity]:
        rows = self._database.execute(
            "SELECT type, id, extend_only, entity FROM account ORDER BY type, id, moved, rowid"
        )
        done = 0
        for number, (_, group) in enumerate(groupby(rows, itemgetter(0, 1))):
            accounts = list(group)
            done += len(accounts)
            if number % _BATCH == 0:
                self._reporter.progress("Adding names", done, self.size)
            if not all(extend_only for _, _, extend_only, _ in accounts):
                entity = _merge([_decode(packed) for _, _, _, packed in accounts])
                if entity.names:
                    yield entity

    def _merged(self, type_name: str, identifier: str) -> Node:
        return Node(type_name, self._moves.get(Node(type_name, identifier), identifier))

    def _links(self) -> Iterator[Link]:
        for type_name, one, other in self._database.execute(_LINKS):
            yield Node(type_name, one), Node(type_name, other)

    def _accounts(self, node: Node) -> list[tuple[NamedEntity, int]]:
        rows = self._database.execute(
            "SELECT entity, source FROM account WHERE type = ? AND id = ? ORDER BY moved, rowid",
            node,
        )
        return [(_decode(entity), source) for entity, source in rows]

    def _describe(self, node: Node) -> tuple[NamedEntity, set[int]]:
        accounts = self._accounts(node)
        return _merge([entity for entity, _ in accounts]), {source for _, source in accounts}


def _merge_keys(entity: NamedEntity) -> Sequence[str]:
    """A symbol is unique within an organism, so that counts as a cross-reference of a gene."""
    if entity.type == "GENE" and entity.organism:
        return [*entity.xrefs, f"gene of {entity.organism}"]
    return entity.xrefs


def _merge(accounts: list[NamedEntity]) -> NamedEntity:
    """One entity under the id of the first account, which also goes first for single values."""
    first = accounts[0]
    names = distinct(name for account in accounts for name in account.names)
    if len(accounts) == 1 and first.name and not first.xrefs and len(names) == len(first.names):
        return first
    identifiers = [account.id for account in accounts]
    identifiers += (xref for account in accounts for xref in account.xrefs)
    return NamedEntity(
        first.id,
        first.type,
        next((account.name for account in accounts if account.name), next(iter(names), "")),
        list(names.values()),
        [xref for xref in dict.fromkeys(identifiers) if xref != first.id],
        next((account.organism for account in accounts if account.organism), 0),
        next((account.note for account in accounts if account.note), ""),
    )
