import copy
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from ontokit.errors import ModelError
from ontokit.models.deberta.classifier import Classifier
from ontokit.models.deberta.long_runs import Checkpoint
from ontokit.models.deberta.schedule import Schedule
from ontokit.models.deberta.training import train
from ontokit.settings import SMALL_DEBERTA

TEXTS = ["red rock", ("old wild tree", "tree"), "", "pale fish " * 30, ("bird", "rare bird"), "\ud800 wet"]
BATCHES = [np.array(rows) for rows in ([0, 1, 2], [3, 4], [5, 0, 4], [1], [2, 3, 5])]


def stock_logits(network, tokens):
    ids = pad_sequence([torch.tensor(text) for text in tokens], batch_first=True).to(network.device)
    return network(input_ids=ids, attention_mask=(ids != 0).long()).logits


def loss(logits, rows):
    return cross_entropy(logits, torch.tensor(rows % 2, device=logits.device))


def trained(checkpoint, schedule, loss=loss, resume_from=None):
    classifier = Classifier(checkpoint, 2)
    train(classifier, classifier.tokens(TEXTS), BATCHES, loss, schedule, resume_from)
    return classifier


def logits(classifier):
    return classifier.logits(classifier.tokens(TEXTS))


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    """A GPU's matrix units round more coarsely than these comparisons allow."""
    monkeypatch.setattr("ontokit.models.deberta.classifier.best_device", lambda: torch.device("cpu"))


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"position_buckets": -1, "max_relative_positions": 8, "position_biased_input": True},
        {"conv_kernel_size": 3},
        {"share_att_key": False},
        {"model_type": "deberta"},
    ],
)
def test_every_kind_of_deberta_gives_the_stock_logits(make_checkpoint, changes):
    classifier = Classifier(make_checkpoint(**changes), 3)
    expected = stock_logits(classifier.network, classifier.tokens(TEXTS)).numpy()
    assert np.ptp(expected[:, 0]) > 0.01
    np.testing.assert_allclose(logits(classifier), expected, atol=1e-5)
    tokens = classifier.tokens(TEXTS)
    alone = (
        classifier.network.deberta(torch.tensor(text)[None], output_hidden_states=True) for text in tokens
    )
    means = [torch.cat(output.hidden_states).mean((0, 1)) for output in alone]
    np.testing.assert_allclose(classifier.mean_encodings(tokens), torch.stack(means), atol=1e-5)


def test_the_real_model_gives_the_stock_logits_and_starts_from_its_entailment_head():
    classifier = Classifier(SMALL_DEBERTA, 1, max_length=300, entailment=True)
    pairs = [("It is a dog.", "It is an animal."), ("It is a dog.", "It is a car."), "many words " * 90]
    tokens = classifier.tokens(pairs)
    found = classifier.logits(tokens)
    np.testing.assert_allclose(found, stock_logits(classifier.network, tokens).numpy(), atol=1e-4)
    assert found[0, 0] > 0 > found[1, 0]


def test_training_matches_stock_adamw(tiny):
    schedule = Schedule(1e-3, weight_decay=0, dropout=False)
    start = Classifier(tiny, 2)
    stock, tokens = copy.deepcopy(start.network).requires_grad_(True), start.tokens(TEXTS)
    optimiser = torch.optim.AdamW(stock.parameters(), weight_decay=0)
    for step, rows in enumerate(BATCHES):
        loss(stock_logits(stock, [tokens[row] for row in rows]), rows).backward()
        torch.nn.utils.clip_grad_norm_(stock.parameters(), 1.0)
        optimiser.param_groups[0]["lr"] = 1e-3 * (1 - step / len(BATCHES))
        optimiser.step()
        optimiser.zero_grad()
    expected = stock_logits(stock, tokens).detach().numpy()
    assert np.abs(expected - logits(start)).max() > 0.05
    np.testing.assert_allclose(logits(trained(tiny, schedule)), expected, atol=1e-3)


def test_the_seed_alone_decides_the_weights_and_the_caller_keeps_its_own(tiny):
    before = torch.get_rng_state()
    first, again, other = (logits(trained(tiny, Schedule(1e-3, seed=seed))) for seed in (0, 0, 1))
    assert first.tobytes() == again.tobytes() != other.tobytes()
    assert torch.equal(before, torch.get_rng_state())


@pytest.mark.parametrize("layers", [None, 1])
def test_changes_rebuild_the_classifier_on_its_own_checkpoint_only(tiny, make_checkpoint, layers):
    classifier = trained(tiny, Schedule(1e-3, layers=layers))
    changes, fresh = classifier.changes(), Classifier(tiny, 2, seed=5)
    assert any(".layer.0." in name for name in changes) == (layers is None)
    fresh.apply(changes)
    assert logits(fresh).tobytes() == logits(classifier).tobytes()
    with pytest.raises(ModelError, match="not trained from"):
        Classifier(make_checkpoint(seed=1), 2).apply(changes)


@pytest.mark.parametrize(("damaged", "steps_left"), [(False, 2), (True, 5)])
def test_an_interrupted_run_ends_with_the_same_weights(tiny, tmp_path, damaged, steps_left):
    checkpoint, seen = Checkpoint(tmp_path, ["job"], seconds=0), []

    def interrupted_once(logits, rows):
        seen.append(rows)
        if len(seen) == 4:
            raise KeyboardInterrupt
        return loss(logits, rows)

    with pytest.raises(KeyboardInterrupt):
        trained(tiny, Schedule(1e-3), interrupted_once, checkpoint)
    if damaged:
        content = bytearray(checkpoint.path.read_bytes())
        content[-500] ^= 1
        checkpoint.path.write_bytes(content)
    resumed = trained(tiny, Schedule(1e-3), interrupted_once, checkpoint)
    assert len(seen) == 4 + steps_left
    assert logits(resumed).tobytes() == logits(trained(tiny, Schedule(1e-3))).tobytes()


def test_models_that_cannot_serve_are_refused(tiny, tmp_path):
    with pytest.raises(ModelError, match="cannot be downloaded or loaded"):
        Classifier(str(tmp_path), 2)
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(ModelError, match="not a DeBERTa"):
        Classifier(str(tmp_path), 2)
    for name in ("config.json", "model.safetensors"):
        shutil.copy(Path(tiny) / name, tmp_path)
    with pytest.raises(ModelError, match="tokenizer"):
        Classifier(str(tmp_path), 2)


def test_a_checkpoint_with_only_a_sentencepiece_model_loads(make_checkpoint, tmp_path, capfd):
    """Microsoft's are laid out so."""
    import sentencepiece

    source = Path(make_checkpoint())
    for name in ("config.json", "model.safetensors"):
        shutil.copy(source / name, tmp_path)
    (tmp_path / "tokenizer_config.json").write_text('{"do_lower_case": false, "vocab_type": "spm"}')
    special = {"pad_id": 0, "bos_id": 1, "eos_id": 2, "unk_id": 3, "user_defined_symbols": "[MASK]"}
    special |= {"pad_piece": "[PAD]", "bos_piece": "[CLS]", "eos_piece": "[SEP]", "unk_piece": "[UNK]"}
    with (tmp_path / "spm.model").open("wb") as file:
        lines = iter(["red rock", "old wild tree", "pale fish", "rare bird"] * 5)
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=lines, model_writer=file, vocab_size=25, minloglevel=2, **special
        )
    expected = sentencepiece.SentencePieceProcessor(str(tmp_path / "spm.model")).encode("red fish")
    capfd.readouterr()
    assert Classifier(str(tmp_path), 2).tokens(["red fish"])[0].tolist() == [1, *expected, 2]
    assert capfd.readouterr().err == ""


def test_two_processes_under_accelerate_learn_what_one_does(tiny, tmp_path, root, free_port):
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    address = ["--main_process_ip", "127.0.0.1", "--main_process_port", str(free_port)]
    environment = {**os.environ, "PYTHONPATH": str(root), "CUDA_VISIBLE_DEVICES": ""}
    subprocess.run([*launch, *address, __file__, tiny, tmp_path], env=environment, check=True, timeout=240)
    main, other = np.load(tmp_path / "True.npy"), np.load(tmp_path / "False.npy")
    assert main.tobytes() == other.tobytes()
    assert [file.read_text() for file in tmp_path.glob("*.joined-at-exit")] == ["False", "False"]
    assert [file.read_text() for file in tmp_path.glob("*.threads-at-exit")] == ["0", "0"]
    np.testing.assert_allclose(main, logits(trained(tiny, Schedule(1e-3, dropout=False))), atol=1e-3)


@pytest.fixture
def free_port():
    import socket

    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


if __name__ == "__main__":
    import atexit

    from ontokit.models.deberta.long_runs import is_main_process

    model, folder = sys.argv[1], Path(sys.argv[2])

    @atexit.register
    def record_what_is_left():
        threads = sum("gloo" in name.read_text() for name in Path("/proc/self/task").glob("*/comm"))
        (folder / f"{is_main_process()}.threads-at-exit").write_text(str(threads))
        (folder / f"{is_main_process()}.joined-at-exit").write_text(str(torch.distributed.is_initialized()))

    result = trained(model, Schedule(1e-3, dropout=False), resume_from=Checkpoint(folder, ["job"], seconds=0))
    np.save(folder / f"{is_main_process()}.npy", logits(result))
