import lxml.html
import pytest

from mamba.errors import InputError
from mamba.tagger import IndexTagger
from tests.tagger.family_tree import write_tree

pd = pytest.importorskip("pandas")


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    return IndexTagger(write_tree(tmp_path_factory.mktemp("tree") / "tree.mdx"))


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_column_gives_a_row_for_each_match_under_its_index(tagger, dtype):
    index = pd.Index([7, 3, 3, 9, 1], name="pmid")
    cells = ["Aspirin in asthma", None, "TP53", float("nan"), ""]
    frame = tagger.tag_column(pd.Series(cells, index, dtype), terms=["nan", "None"])
    assert frame.reset_index()[["pmid", "start", "text", "id"]].to_numpy().tolist() == [
        [7, 0, "Aspirin", "C:aspirin"],
        [7, 11, "asthma", "D:asthma"],
        [3, 0, "TP53", "G:human"],
    ]


def test_no_match_gives_the_same_columns(tagger):
    index = pd.MultiIndex.from_tuples([("a", 1)], names=["journal", "page"])
    full = tagger.tag_column(pd.Series(["asthma"], index))
    empty = tagger.tag_column(pd.Series(["asthma"], index), ["GENE"])
    assert (len(empty), list(empty.columns)) == (0, list(full.columns))
    assert empty.index.names == full.index.names == ["journal", "page"]


def test_a_whole_frame_is_refused(tagger):
    with pytest.raises(InputError, match="one column"):
        tagger.tag_column(pd.DataFrame({"asthma": ["text"]}))


def test_a_notebook_shows_the_text_as_text(tagger):
    text = '<img src=x onerror="1"> insulin & <b>asthma'
    matches = tagger.tag(text, terms=[{"name": "onerror", "id": '"><script>'}])
    shown = lxml.html.fromstring(matches._repr_html_())
    assert shown.text_content() == text
    assert [(each.tag, each.text) for each in shown] == [
        ("mark", name) for name in ("onerror", "insulin", "asthma")
    ]
    assert "D:asthma" in shown[2].get("title")
