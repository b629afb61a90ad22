"""Runs the model on ONNX Runtime, one input at a time, so that no result depends on its neighbours."""

import json
import os
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from factwash_spacy.errors import InputError
from factwash_spacy.model.encoding import FORMAT_VERSION, MARKS, MOST_TOKENS, Encoder
from factwash_spacy.model.excerpt import Excerpt
from factwash_spacy.model.marks import Marks
from factwash_spacy.processes import model_threads

SHIPPED = Path(__file__).parent / "weights"
_REMEMBERED = 128
_LOADING = Lock()


class Marker:
    def __init__(self, folder: Path) -> None:
        try:
            described = json.loads((folder / "model.json").read_bytes())
            if (described["format_version"], tuple(described["marks"])) != (FORMAT_VERSION, MARKS):
                raise ValueError("it was made by a later release")
            self._words = np.load(folder / "words.npy")
            self._scales = np.load(folder / "word_scales.npy")
            self.encoder = Encoder(folder)
            self._session = _open_session(folder / "marker.onnx")
        # Both tokenizers and ONNX Runtime report a bad file as a plain Exception.
        except Exception as error:
            raise InputError(
                f"Cannot load a model from {folder}: {error}. Name a folder that training wrote."
            ) from error
        # A repair or a record checks a memory again, with most of its sentences unchanged.
        self.remembered_scores = lru_cache(_REMEMBERED)(self._scores)

    def embed(self, ids: list[int]) -> NDArray[np.float32]:
        return np.asarray(self._words[ids] * self._scales[ids], np.float32)

    def mark(self, *excerpts: Excerpt) -> Marks | None:
        """None for an input too long to be read whole."""
        ids, tokens = self.encoder.encode(*(excerpt.text for excerpt in excerpts))
        if len(ids) > MOST_TOKENS:
            return None
        return Marks(excerpts, tokens, self.remembered_scores(tuple(ids)))

    def _scores(self, ids: tuple[int, ...]) -> NDArray[np.float32]:
        (logits,) = self._session.run(None, {"embedded": self.embed(list(ids))[None]})
        return np.asarray(1 / (1 + np.exp(-logits[0].clip(-30, 30))), np.float32)


def load_marker(folder: Path) -> Marker:
    with _LOADING:
        return _marker(folder, os.getpid())


@cache
def _marker(folder: Path, _process: int) -> Marker:
    """One for each process, since a session's threads do not survive a fork."""
    return Marker(folder)


def _open_session(path: Path) -> Any:
    # ONNX Runtime's official builds send usage events to Microsoft unless told not to before they start.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = model_threads()
    # Left alone, idle threads spin between calls, and each new input length is given its own block of memory.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.enable_mem_pattern = False
    # The 8-bit weights are then widened once, on loading, and not on every call.
    options.add_session_config_entry("session.disable_quant_qdq", "1")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
