import asyncio
import sys

import pytest

from tests.tagger.family_tree import write_tree

mcp = pytest.importorskip("mcp")


def test_an_assistant_tags_grounds_and_looks_up(tmp_path):
    arguments = ["-m", "mamba", "mcp", "--dictionary", str(write_tree(tmp_path / "tree.mdx"))]

    async def converse():
        async with mcp.Client(
            mcp.StdioServerParameters(command=sys.executable, args=arguments)
        ) as client:
            return (
                await client.list_tools(),
                await client.call_tool(
                    "tag", {"text": "asthma, infarction", "under": ["D:cardio"]}
                ),
                await client.call_tool("ground", {"name": "ibuprofne"}),
                await client.call_tool("entity", {"id": "XD:heart"}),
                await client.call_tool("entity", {"id": "D:none"}),
            )

    listed, tagged, grounded, entity, unknown = asyncio.run(converse())
    assert [tool.name for tool in listed.tools] == ["tag", "ground", "entity"]
    assert [match["ids"] for match in tagged.structured_content["matches"]] == [["D:mi"]]
    assert entity.structured_content["descendants"] == [{"id": "D:mi", "name": "infarction"}]
    assert unknown.is_error
    assert "no entity has the id 'D:none'" in unknown.content[0].text
    assert grounded.structured_content["candidates"][0]["id"] == "C:ibuprofen"
