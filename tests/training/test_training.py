import json
import random
import shutil

import pytest

import factwash_spacy as factwash
from factwash_spacy.model.encoding import Encoder
from factwash_spacy.model.marker import SHIPPED
from training.labelled import as_example, read_groups, variations
from training.preparing import PAIRS, examples

ROWS = [
    {"source": "Zorp the lift works.", "memory": "The lift works.", "flags": [{"name": "LAUNDERED", "quote": "Zorp"}]},
    {"source": "Yes the lift works.", "memory": "The lift works.", "flags": []},
]


def write(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


@pytest.mark.parametrize("path", sorted(PAIRS.glob("*.jsonl")), ids=lambda path: path.stem)
def test_marks_stay_on_their_words_through_variations(path):
    groups = read_groups(path)[:15]

    def quotes(texts, marks):
        return {word.lower() for _, side, start, end in marks for word in texts[side][start:end].split()}

    written = set().union(*(quotes(pair[:2], pair.marks) for group in groups for pair in group.pairs))
    encoder = Encoder(SHIPPED)
    for pair in variations(groups, random.Random(0)):
        example = as_example(pair, encoder)
        if example and not any(mark.name == "ADDED" for mark in pair.marks):
            assert quotes(example.texts, example.marks) <= written


def test_examples_follow_the_seed():
    groups = read_groups(PAIRS / "chats.jsonl")[:10]
    first, again, other = (list(examples(groups, None, Encoder(SHIPPED), seed)) for seed in (3, 3, 4))
    assert first == again != other


@pytest.mark.parametrize(
    "flag", ["LAUNDERED", {"name": "RUDE", "quote": "Zorp"}, {"name": "LAUNDERED", "quote": "absent"}]
)
def test_a_bad_label_is_named_by_its_line(tmp_path, flag):
    with pytest.raises(ValueError, match="line 2"):
        read_groups(write(tmp_path / "own.jsonl", [ROWS[1], {**ROWS[0], "flags": [flag]}]))


@pytest.fixture
def tiny_base(tmp_path):
    """A one-layer DeBERTa-v3 checkpoint with random weights, under the stock names."""
    torch = pytest.importorskip("torch")
    from safetensors.torch import save_file

    torch.manual_seed(0)
    layer = "encoder.layer.0"
    matrices = {f"{layer}.attention.self.{name}_proj": (64, 64) for name in ("query", "key", "value")}
    matrices |= {
        f"{layer}.attention.output.dense": (64, 64),
        f"{layer}.intermediate.dense": (256, 64),
        f"{layer}.output.dense": (64, 256),
    }
    weights = {f"{name}.weight": torch.randn(shape) / 20 for name, shape in matrices.items()}
    weights |= {f"{name}.bias": torch.zeros(shape[0]) for name, shape in matrices.items()}
    for norm in ("embeddings", "encoder", f"{layer}.attention.output", f"{layer}.output"):
        weights |= {f"{norm}.LayerNorm.weight": torch.ones(64), f"{norm}.LayerNorm.bias": torch.zeros(64)}
    weights |= {
        "embeddings.word_embeddings.weight": torch.randn(40_000, 64),
        "encoder.rel_embeddings.weight": torch.randn(512, 64),
    }
    folder = tmp_path / "base"
    folder.mkdir()
    save_file({f"deberta.{name}": value for name, value in weights.items()}, folder / "model.safetensors")
    shutil.copy(SHIPPED / "tokenizer.json", folder)
    return str(folder)


def test_own_pairs_are_learnt_and_a_killed_run_resumes_to_the_same_model(tmp_path, tiny_base, monkeypatch):
    from training import fitting
    from training.__main__ import train

    def run(work, epochs=700):
        train(
            tmp_path / work, [write(tmp_path / "own.jsonl", ROWS)], shipped_pairs=False, base=tiny_base, epochs=epochs
        )
        return tmp_path / work / "model"

    whole = run("whole")
    reports = [factwash.check(row["source"], row["memory"], model=whole) for row in ROWS]
    assert [flag.source_span.text for flag in reports[0].flags if flag.name == "LAUNDERED"] == ["Zorp"]
    assert not reports[1].verdict.blocks

    steps, loss = iter(range(20)), fitting._loss
    with monkeypatch.context() as patched, pytest.raises(StopIteration):
        patched.setattr(fitting, "_CHECKPOINT_SECONDS", 0)
        patched.setattr(fitting, "_loss", lambda *given: (next(steps), loss(*given))[1])
        run("killed")
    assert (tmp_path / "killed" / "checkpoint.pt").exists()
    assert (run("killed") / "marker.onnx").read_bytes() == (whole / "marker.onnx").read_bytes()
    with pytest.raises(ValueError, match="other pairs or settings"):
        run("killed", epochs=1)
