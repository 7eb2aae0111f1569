import pytest

from mamba.document import AnnotationType, Document, entity, serialize
from mamba.errors import InputError
from mamba.pipeline import (
    DocumentError,
    Entities,
    Pairs,
    Pipeline,
    ReadCheckpoints,
    Sentences,
    Terms,
    WriteCheckpoints,
)
from mamba.store import CheckpointStore
from tests.pipeline.steps import Fragile, Measure


def test_a_wrong_order_is_refused_before_the_run(tagger):
    with pytest.raises(
        InputError, match=r"pairs reads the layer 'sentences'.*after step sentences"
    ):
        Pipeline([Entities(tagger), Pairs(), Sentences()])
    with pytest.raises(InputError, match=r"'entities', which no earlier step writes.*`given`"):
        Pipeline([Sentences(), Pairs()])
    with pytest.raises(
        InputError, match="entities would replace the layer 'entities' of step terms"
    ):
        Pipeline([Terms(["x1"]), Entities(tagger)])


def test_conflicting_types_are_refused_by_name():
    other = Fragile()
    other.types = (AnnotationType("Length", {"value": "str"}),)
    with pytest.raises(InputError, match=r"Length\.value is declared as both int and str"):
        Pipeline([Measure(), other])


def test_a_step_must_write_what_it_declares():
    step = Fragile()
    step.writes = ("promised",)
    with pytest.raises(DocumentError, match="'promised' but did not write it"):
        Pipeline([step]).process("text")


@pytest.mark.parametrize(("reuse", "ids", "skipped"), [(True, ("own",), 1), (False, ("G:1",), 0)])
def test_a_step_whose_layers_are_there_can_be_skipped(tagger, reuse, ids, skipped):
    document = Document("1", "TP53")
    document.add_layer("entities", [entity(0, 4, "GENE", ["own"])])
    pipeline = Pipeline([Entities(tagger)], reuse=reuse)
    assert pipeline.process(document).layers["entities"][0]["ids"] == ids
    assert [timing.skipped for timing in pipeline.timings] == [skipped]
    assert document.layers["entities"][0]["ids"] == ("own",)


def test_a_given_layer_may_be_empty():
    pipeline = Pipeline([Sentences(), Pairs()], given=["entities"])
    assert pipeline.process("Nothing here.").layers["pairs"] == []


def test_a_given_layer_that_no_file_could_bring_must_be_there(tagger):
    pipeline = Pipeline([Entities(tagger), Pairs()], given=["sentences"])
    with pytest.raises(DocumentError, match="lacks the layer 'sentences'"):
        pipeline.process("TP53 in asthma")


def test_a_failing_document_stops_the_run_or_is_skipped():
    documents = [Document("a", "fine"), Document("b", "poison"), Document("c", "fine")]
    pipeline, errors = Pipeline([Fragile(), Measure(), Fragile()]), []
    assert [done.id for done in pipeline.run(documents, on_error=errors.append)] == ["a", "c"]
    assert list(map(str, errors)) == [
        "document 'b' failed in step Fragile: RuntimeError: a private reason"
    ]
    assert [line.rsplit(None, 5)[:4] for line in pipeline.timings.table().splitlines()[1:]] == [
        ["Fragile", "2", "0", "1"],
        ["Measure", "2", "0", "0"],
        ["Fragile 2", "2", "0", "0"],
    ]
    with pytest.raises(DocumentError):
        list(pipeline.run(documents))


def test_two_pipelines_hand_documents_on(tagger, tmp_path):
    store = CheckpointStore(tmp_path)
    first = Pipeline([Entities(tagger), WriteCheckpoints(store, "tagged")])
    list(first.run([Document("a", "TP53 in asthma"), Document("b", "poison"), Document("c", "")]))
    store.put("d", "tagged", b"not a document")
    steps = [ReadCheckpoints(store, "tagged"), Fragile(), Sentences(), Pairs()]
    errors = []
    run = Pipeline(steps, given=["entities"]).run(on_error=errors.append)

    assert len(next(run).layers["pairs"]) == 1
    assert len(store.ids("tagged")) == 4  # The caller may not have finished with it.
    store.put("late", "tagged", serialize(Document("late", "TP53")))
    assert [document.id for document in run] == ["c"]
    assert len(errors) == 2
    assert [store.get(id).document_id for id in store.ids("tagged")] == ["b", "d", "late"]


def test_reading_checkpoints_must_come_first(tmp_path):
    with pytest.raises(InputError, match="must come first"):
        Pipeline([Sentences(), ReadCheckpoints(CheckpointStore(tmp_path), "key")])
