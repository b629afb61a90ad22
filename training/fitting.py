"""The training loop. It needs only PyTorch and tokenizers, and resumes from its last checkpoint."""

import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from factwash_spacy.model.encoding import BLOCKING_MARKS, LOST, MARKS, MOST_TOKENS, PAD, SEPARATOR, Encoder
from training.examples import Example
from training.network import Marker

_DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_CHECKPOINT_SECONDS = 300
_WARM_UP = 0.06
_RATE, _HEAD_RATE = 1.5e-4, 1e-3
_BATCH_TOKENS = 1_400
_TOKEN_WEIGHT = 0.15
_LOST_WEIGHT = 3.0
_FROZEN_SHARE = 1 / 3


class Item(NamedTuple):
    ids: list[int]
    targets: NDArray[np.float16]
    """By token and mark."""
    known: NDArray[np.bool_]
    """By mark: whether its targets count."""


def encode(examples: Sequence[Example], encoder: Encoder) -> list[Item]:
    items = []
    for texts, marks, labelled in examples:
        ids, tokens = encoder.encode(*texts)
        if len(ids) > MOST_TOKENS:
            continue
        targets = np.zeros((len(ids), len(MARKS)), np.float16)
        for name, side, start, end in marks:
            rows = [
                row
                for row, token in enumerate(tokens)
                if token.side == side and token.start < end and start < token.end
            ]
            for marked in (name, LOST) if name in BLOCKING_MARKS else (name,):
                targets[rows, MARKS.index(marked)] = 1
        items.append(Item(ids, targets, np.array([name in labelled for name in MARKS])))
    return items


def fit(model: Marker, items: Sequence[Item], epochs: float, seed: int, checkpoint: Path) -> Marker:
    model.to(_DEVICE).train()
    # The lowest layers hold general English. Leaving them alone saves a fifth of the time.
    lowest = list(model.layers)[: int(len(model.layers) * _FROZEN_SHARE)]
    for part in (model.words, model.word_norm, model.distances, model.distance_norm, *lowest):
        part.requires_grad_(False)
    body = [value for name, value in model.named_parameters() if value.requires_grad and not name.startswith("head")]
    groups = [{"params": body, "lr": _RATE}, {"params": list(model.head.parameters()), "lr": _HEAD_RATE}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)
    batches = _shuffled_batches(items, epochs, seed)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * len(batches) + 1), 1 - step / len(batches))
    )
    parts = {"model": model, "optimiser": optimiser, "rates": rates}
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, map_location=_DEVICE).items():
            parts[name].load_state_dict(state)  # type: ignore[attr-defined]
    saved = started = time.monotonic()
    for step in range(rates.last_epoch, len(batches)):
        batch = [items[index] for index in batches[step]]
        loss = _loss(_logits(model, batch), batch)
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(body, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        rates.step()
        if step % 250 == 0:
            print(
                f"step {step} of {len(batches)}, loss {loss.item():.3f}, {time.monotonic() - started:.0f} s", flush=True
            )
        if time.monotonic() - saved > _CHECKPOINT_SECONDS or step + 1 == len(batches):
            torch.save({name: part.state_dict() for name, part in parts.items()}, checkpoint.with_suffix(".new"))  # type: ignore[attr-defined]
            checkpoint.with_suffix(".new").replace(checkpoint)
            saved = time.monotonic()
    return model.eval()


def _shuffled_batches(items: Sequence[Item], epochs: float, seed: int) -> list[list[int]]:
    chance = random.Random(seed)
    batches: list[list[int]] = []
    for epoch in range(int(np.ceil(epochs))):
        order = sorted(range(len(items)), key=lambda index: len(items[index].ids) * chance.uniform(0.85, 1.15))
        fresh = list(_batches(items, order))
        chance.shuffle(fresh)
        batches += fresh[: int(np.ceil(len(fresh) * min(epochs - epoch, 1)))]
    return batches


def _batches(items: Sequence[Item], order: list[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    longest = 0
    for index in order:
        longest = max(longest, len(items[index].ids))
        if batch and longest * (len(batch) + 1) > _BATCH_TOKENS:
            yield batch
            batch, longest = [], len(items[index].ids)
        batch.append(index)
    yield batch


def _logits(model: Marker, batch: Sequence[Item]) -> Tensor:
    padded = np.full((len(batch), -(-max(len(item.ids) for item in batch) // 8) * 8), PAD)
    for row, item in zip(padded, batch, strict=True):
        row[: len(item.ids)] = item.ids
    ids = torch.from_numpy(padded).to(_DEVICE, non_blocking=True)
    with torch.autocast(_DEVICE.type, torch.bfloat16, enabled=_DEVICE.type == "cuda"):
        logits: Tensor = model(model.words(ids), ids == PAD)
    # Padding, the start and the separators are no words to point at.
    return logits.float().masked_fill(ids[..., None] <= SEPARATOR, -30)


def _loss(logits: Tensor, batch: Sequence[Item]) -> Tensor:
    """Each token's marks, and each mark's strongest token, since that one decides whether a flag is raised."""
    padded = np.zeros(logits.shape, np.float32)
    for row, item in zip(padded, batch, strict=True):
        row[1 : len(item.ids) - 1] = item.targets[1:-1]
    by_mark = np.where(np.array(MARKS) == LOST, _LOST_WEIGHT, 1).astype(np.float32)
    weights = torch.from_numpy(np.stack([item.known for item in batch]) * by_mark).to(_DEVICE, non_blocking=True)
    targets = torch.from_numpy(padded).to(_DEVICE, non_blocking=True)
    by_token = cross_entropy(logits, targets, reduction="none").sum(1)
    by_peak = cross_entropy(logits.amax(1), targets.amax(1), reduction="none")
    return ((by_peak + _TOKEN_WEIGHT * by_token) * weights).sum(1).mean()
