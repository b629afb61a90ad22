"""The order of training: a large teacher learns from the labels, and the small model from both."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor

from factwash_spacy.model.encoding import Encoder
from training.examples import Example
from training.fitting import DEVICE, Item, Schedule, encode, fit, taught
from training.network import Marker

_TEACHER_RATE, _STUDENT_RATE = 2.5e-5, 2e-4
_TEACHER_EPOCHS = 1.5
_TEACHER_CUE_SHARE = 0.4
_TEACHER_BATCH, _STUDENT_BATCH = (5_000, 12_000) if DEVICE.type == "cuda" else (1_500, 1_500)


def train_marker(
    base: Mapping[str, Tensor],
    teacher: Mapping[str, Tensor] | None,
    labelled: Sequence[Example],
    unlabelled: Sequence[Example],
    work: Path,
    epochs: float,
    seed: int,
) -> Marker:
    encoder = Encoder(work)
    items = encode(labelled, encoder)
    if teacher:
        items = taught(train_teacher(teacher, items, work, seed), [*items, *encode(unlabelled, encoder)])
    return train_student(base, items, work, epochs, seed)


def train_teacher(base: Mapping[str, Tensor], items: Sequence[Item], work: Path, seed: int) -> Marker:
    torch.manual_seed(seed)
    chance = random.Random(seed)
    lessons = [item for item in items if item.is_pair or chance.random() < _TEACHER_CUE_SHARE]
    return fit(
        Marker(base), lessons, Schedule(_TEACHER_EPOCHS, _TEACHER_RATE, _TEACHER_BATCH, seed), work / "teacher.pt"
    )


def train_student(base: Mapping[str, Tensor], items: Sequence[Item], work: Path, epochs: float, seed: int) -> Marker:
    torch.manual_seed(seed)
    return fit(Marker(base), items, Schedule(epochs, _STUDENT_RATE, _STUDENT_BATCH, seed), work / "student.pt")
