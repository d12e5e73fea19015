import json
from pathlib import Path

import numpy as np
import pytest

from ontokit.errors import ModelError, OutputError
from ontokit.learning.store import MANIFEST, ModelStore, require_savable, saved_recipe


def model(text="tree"):
    store = ModelStore("iris")
    store.put_text("part of/../ranker", text)
    store.put_json("card", {"names": ["Größe", "\ud800"]})
    store.put_arrays("weights", {"transposed": np.arange(6.0).reshape(2, 3).T})
    return store


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_parts_round_trip_as_plain_files(tmp_path):
    model("línea\r\n").save(tmp_path / "m")
    store = ModelStore.load(tmp_path / "m")
    assert store.recipe == saved_recipe(tmp_path / "m") == "iris"
    assert store.text("part of/../ranker") == "línea\r\n"
    assert store.json("card") == {"names": ["Größe", "\ud800"]}
    assert store.arrays("weights")["transposed"].tolist() == [[0, 3], [1, 4], [2, 5]]
    assert {path.suffix for path in (tmp_path / "m").iterdir()} == {".json", ".txt", ".safetensors"}


def test_saving_again_replaces_the_model_and_keeps_other_files(tmp_path):
    model("old").save(tmp_path / "m")
    (tmp_path / "m" / "notes.txt").write_text("mine")
    model("new").save(tmp_path / "m")
    model("new").save(tmp_path / "fresh")
    assert contents(tmp_path / "m") == {**contents(tmp_path / "fresh"), "notes.txt": b"mine"}


def test_a_full_disk_leaves_the_earlier_model(tmp_path, monkeypatch):
    model("old").save(tmp_path)
    before, write = contents(tmp_path), Path.write_bytes

    def fail_on_the_manifest(path, content):
        if b'"parts"' in content:
            raise OSError(28, "No space left on device")
        write(path, content)

    monkeypatch.setattr(Path, "write_bytes", fail_on_the_manifest)
    with pytest.raises(OutputError, match="No space"):
        model("new").save(tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda file: file.write_bytes(file.read_bytes()[:-1] + b"\1"), "is damaged"),
        (lambda file: file.unlink(), "cannot be read"),
        (lambda file: (file.parent / MANIFEST).write_text("[]"), f"{MANIFEST} is damaged"),
        (lambda file: (file.parent / MANIFEST).unlink(), "is not a saved model"),
        (lambda file: (file.parent / MANIFEST).write_text('{"format": 99}'), "format 99.*Upgrade"),
    ],
)
def test_damaged_and_newer_folders_are_refused(tmp_path, damage, message):
    model().save(tmp_path)
    damage(next(tmp_path.glob("*.safetensors")))
    with pytest.raises(ModelError, match=message):
        ModelStore.load(tmp_path)


def test_a_manifest_reaches_nothing_outside_its_folder(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    (tmp_path / "m").mkdir()
    parts = {"x": {"file": "../mine.txt", "sha256": ""}}
    (tmp_path / "m" / MANIFEST).write_text(json.dumps({"format": 1, "recipe": "iris", "parts": parts}))
    with pytest.raises(ModelError, match="damaged"):
        ModelStore.load(tmp_path / "m")
    model().save(tmp_path / "m")
    assert (tmp_path / "mine.txt").read_text() == "mine"


def test_a_missing_part_is_named():
    with pytest.raises(ModelError, match="'absent' is missing"):
        model().json("absent")


@pytest.mark.parametrize("place", ["file", "no/such/folder"])
def test_a_place_that_cannot_hold_a_model_is_refused_early(tmp_path, place):
    (tmp_path / "file").touch()
    with pytest.raises(OutputError):
        require_savable(tmp_path / place)
