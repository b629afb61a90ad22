"""DeBERTa-v3 with a head that marks tokens.

The stock class gathers from all 512 relative positions in every layer. This one computes only the distances that the
input has, which makes short inputs several times faster, and exports to a graph that ONNX Runtime can fold.
"""

import math
import re
from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from factwash_spacy.model.encoding import MARKS, MOST_TOKENS

_HEAD_WIDTH = 64
_BUCKETS = 256
_EPSILON = 1e-7
_STOCK_NAMES = {
    r"deberta\.embeddings\.word_embeddings": "words",
    r"deberta\.embeddings\.LayerNorm": "word_norm",
    r"deberta\.encoder\.rel_embeddings": "distances",
    r"deberta\.encoder\.LayerNorm": "distance_norm",
    r"deberta\.encoder\.layer": "layers",
    r"attention\.self\.(\w+)_proj": r"\1",
    r"attention\.output\.dense": "merge",
    r"attention\.output\.LayerNorm": "attention_norm",
    r"intermediate\.dense": "widen",
    r"output\.dense": "narrow",
    r"output\.LayerNorm": "output_norm",
}


class Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.heads = width // _HEAD_WIDTH
        self.query, self.key, self.value, self.merge = (nn.Linear(width, width) for _ in range(4))
        self.widen, self.narrow = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.attention_norm, self.output_norm = nn.LayerNorm(width, _EPSILON), nn.LayerNorm(width, _EPSILON)

    def forward(
        self, states: Tensor, distances: Tensor, ahead: Tensor, behind: Tensor, padding: Tensor | None
    ) -> Tensor:
        scale = 1 / math.sqrt(3 * _HEAD_WIDTH)
        query, key, value = (self._split(project(states)) for project in (self.query, self.key, self.value))
        query = query * scale
        distance_keys = self._split(self.key(distances)).index_select(2, ahead)
        distance_queries = self._split(self.query(distances) * scale).index_select(2, behind)
        scores = query @ key.transpose(2, 3) + _skew(query @ distance_keys.transpose(2, 3))
        scores = scores + _skew(key @ distance_queries.transpose(2, 3)).transpose(2, 3)
        if padding is not None:
            scores = scores.masked_fill(padding[:, None, None, :], -1e4)
        attended = (scores.softmax(-1, dtype=scores.dtype) @ value).transpose(1, 2).flatten(2)
        states = self.attention_norm(states + self.merge(attended))
        output: Tensor = self.output_norm(states + self.narrow(functional.gelu(self.widen(states))))
        return output

    def _split(self, states: Tensor) -> Tensor:
        return states.reshape(states.shape[0], -1, self.heads, _HEAD_WIDTH).transpose(1, 2)


class Marker(nn.Module):
    """Gives each token a logit for each mark."""

    buckets: Tensor

    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        super().__init__()
        vocabulary, width = weights["words.weight"].shape
        depth = sum(name.endswith(".query.weight") for name in weights)
        self.words, self.distances = nn.Embedding(vocabulary, width), nn.Embedding(2 * _BUCKETS, width)
        self.word_norm, self.distance_norm = nn.LayerNorm(width, _EPSILON), nn.LayerNorm(width, _EPSILON)
        self.layers = nn.ModuleList(Layer(width) for _ in range(depth))
        self.head = nn.Linear(width, len(MARKS))
        nn.init.normal_(self.head.weight, std=0.01)
        nn.init.constant_(self.head.bias, -4)
        self.register_buffer("buckets", _buckets(), persistent=False)
        self.load_state_dict({f"head.{name}": value for name, value in self.head.state_dict().items()} | dict(weights))

    def forward(self, embedded: Tensor, padding: Tensor | None = None) -> Tensor:
        length = embedded.shape[1]
        steps = torch.arange(2 * length, device=embedded.device) - (length - 1)
        ahead, behind = self.buckets[MOST_TOKENS - steps], self.buckets[MOST_TOKENS + steps]
        states = self.word_norm(embedded)
        distances = self.distance_norm(self.distances.weight)[None]
        for layer in self.layers:
            states = layer(states, distances, ahead, behind, padding)
        logits: Tensor = self.head(states)
        return logits


def from_stock(weights: Mapping[str, Tensor], vocabulary: int) -> dict[str, Tensor]:
    """A Hugging Face DeBERTa-v3 checkpoint under our names, cut to its commonest word pieces."""
    renamed = {}
    for name, value in weights.items():
        if name.startswith("deberta.") and value.is_floating_point():
            for stock, ours in _STOCK_NAMES.items():
                name = re.sub(stock, ours, name)
            renamed[name] = (value[:vocabulary] if name == "words.weight" else value).float().clone()
    return renamed


def _buckets() -> Tensor:
    """The row of the distance table for each distance from -MOST_TOKENS up: exact when near, logarithmic beyond."""
    distance = torch.arange(-MOST_TOKENS, MOST_TOKENS + 1)
    near = _BUCKETS // 2
    far = torch.ceil(torch.log(distance.abs().clamp(min=1) / near) / math.log(511 / near) * (near - 1)) + near
    bucket = torch.where(distance.abs() <= near, distance, far.long() * distance.sign())
    return (bucket + _BUCKETS).clamp(0, 2 * _BUCKETS - 1)


def _skew(by_distance: Tensor) -> Tensor:
    """Scores by token and distance, as scores by token and token."""
    batch, heads, length, _ = by_distance.shape
    shifted = by_distance.flatten(2)[:, :, length - 1 : -1]
    return shifted.reshape(batch, heads, length, -1)[..., :length]
