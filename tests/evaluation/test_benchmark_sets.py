"""What the accuracy benchmark makes of a bare clone of the challenge."""

import importlib
import json

import pytest


@pytest.fixture
def chosen(root, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(root / "benchmarks")
    train = tmp_path / "2025/TaskB-TermTyping/OBI/train/rows.json"
    train.parent.mkdir(parents=True)
    train.write_text(json.dumps([{"id": f"T{n}", "term": f"term {n}", "types": ["type"]} for n in range(8)]))
    return lambda *patterns: importlib.import_module("accuracy").chosen_sets(tmp_path, patterns, tmp_path)


def test_held_out_rows_are_asked_without_their_answers(chosen):
    ((name, held),) = chosen("*").items()
    asked, _, shown = held.arguments
    asked, shown, key = (json.loads(path.read_text()) for path in (asked, shown, held.key))
    assert (name, len(shown), len(key)) == ("held-B-OBI", 6, 2)
    assert asked == [{"id": row["id"], "term": row["term"]} for row in key]
    assert not any(row in shown for row in key)


def test_a_set_without_its_key_says_what_it_needs_and_what_can_run(chosen, capsys):
    with pytest.raises(SystemExit, match="need no key: held-B-OBI"):
        chosen("B-OBI")
    assert "B-OBI.json" in capsys.readouterr().err
