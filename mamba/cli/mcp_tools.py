"""The tools that an assistant gets. Their docstrings are what it reads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from mamba import __version__
from mamba.errors import MambaError
from mamba.live import Tagger

_Types = Annotated[
    list[str] | None, Field(description="Such as GENE, CHEMICAL or DISEASE. By default, all.")
]
_Organisms = Annotated[
    list[int | str] | None, Field(description="Whose genes are meant: taxon numbers or names.")
]
_Id = Annotated[str, Field(description="An id or cross-reference, such as MESH:D009203.")]
_Limit = Annotated[int, Field(ge=1, le=1000)]


def server_for(dictionary: Path | None) -> MCPServer:
    server = MCPServer("mamba-ner", version=__version__, log_level="WARNING")
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    # The starter's first compile would outlast a client's patience with the greeting.
    opened, lock = cache(lambda: Tagger(dictionary)), threading.Lock()
    if dictionary:
        opened()

    @contextmanager
    def using() -> Iterator[Tagger]:
        try:
            with lock:
                tagger = opened()
            yield tagger
        except MambaError as error:
            raise ToolError(str(error)) from None

    @tool
    def tag(
        text: Annotated[str, Field(max_length=1_000_000)],
        types: _Types = None,
        organisms: _Organisms = None,
        under: Annotated[list[str] | None, Field(description="Only at or below these ids.")] = None,
    ) -> dict[str, Any]:
        """Find biomedical names in a text, with their database ids. Offsets count code points."""
        with using() as tagger:
            matches = tagger.tag(text, types, organisms=organisms, under=under)
            return {"matches": [match.as_object() for match in matches]}

    @tool
    def ground(
        name: str, types: _Types = None, organisms: _Organisms = None, limit: _Limit = 5
    ) -> dict[str, Any]:
        """Find the ids for one name, which may be misspelt or carry a dose. Best first."""
        with using() as tagger:
            candidates = tagger.ground(name, types, organisms, limit)
            return {"candidates": [candidate._asdict() for candidate in candidates]}

    @tool
    def entity(id: _Id, limit: _Limit = 50) -> dict[str, Any]:
        """Describe an entity, with its nearest ancestors and descendants and its human ortholog."""
        with using() as tagger:
            handles = tagger.hierarchy.require(id)

            def listed(relatives: Iterator[int]) -> list[dict[str, str]]:
                entities = map(tagger.read_entity, islice(relatives, limit))
                return [{"id": each.id, "name": each.name} for each in entities]

            found, human = tagger.read_entity(handles[0]), tagger.ortholog(id)
            return {
                **{key: getattr(found, key) for key in ("id", "type", "name", "xrefs")},
                "organism": f"NCBITaxon:{found.organism}" if found.organism else None,
                "ortholog": human and human.id,
                "ancestors": listed(tagger.hierarchy.ancestors(handles)),
                "descendants": listed(tagger.hierarchy.descendants(handles)),
            }

    return server
