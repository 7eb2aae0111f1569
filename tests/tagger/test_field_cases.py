"""Faults seen in real text, with model-labelled right results, for the starter by default."""

import json
from pathlib import Path

import pytest

from mamba.live import Tagger

_LINES = Path(__file__).with_name("field_cases.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in _LINES]


@pytest.fixture(scope="module")
def tagger():
    return Tagger()


def overlapping(matches, words):
    start = matches.text.index(words)
    return [match for match in matches if match.start < start + len(words) and start < match.end]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']}: {case['text'][:40]}")
def test_case(tagger, case):
    matches = tagger.tag(case["text"])
    for words, meaning in case["has"]:
        assert any(meaning in (m.type, m.ids[0]) for m in overlapping(matches, words)), matches
    for words, meaning in case["lacks"]:
        assert not any(meaning in (m.type, *m.ids) for m in overlapping(matches, words)), matches
