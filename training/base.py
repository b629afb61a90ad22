"""Fetches a base model and cuts it to size."""

import json
from pathlib import Path

from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from torch import Tensor

from training.network import from_stock

VOCABULARY = 40_000
_UNKNOWN = 3


def fetch(name: str) -> Path:
    """A DeBERTa-v3 model's folder, from its path or its name on huggingface.co."""
    if Path(name).is_dir():
        return Path(name)
    return Path(snapshot_download(name, allow_patterns=["model.safetensors", "tokenizer.json"]))


def base_weights(name: str) -> dict[str, Tensor]:
    return from_stock(load_file(fetch(name) / "model.safetensors"), VOCABULARY)


def write_tokenizer(name: str, folder: Path) -> None:
    pieces = json.loads((fetch(name) / "tokenizer.json").read_text(encoding="utf-8"))["model"]["vocab"][:VOCABULARY]
    # No word holds a space, so with one in their names the control pieces can never be matched by a user's "[SEP]".
    vocabulary = [
        (f" {piece}" if number <= _UNKNOWN else piece, round(score, 3)) for number, (piece, score) in enumerate(pieces)
    ]
    tokenizer = Tokenizer(models.Unigram(vocabulary, _UNKNOWN, False))
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
