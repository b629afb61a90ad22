"""Writes a trained model as the folder that the runtime loads: weights stored in 8 bits, computed in 32."""

import io
import json
import shutil
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from factwash_spacy.model.encoding import FORMAT_VERSION, MARKS
from training.network import Marker

_LARGE = 50_000


def export(model: Marker, tokenizer: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    model.cpu().eval()
    # The words are kept apart from the graph, since choosing a passage needs them too.
    words, scales = _to_bytes(model.words.weight.detach().numpy(), axis=1)
    np.save(folder / "words.npy", words)
    np.save(folder / "word_scales.npy", scales)
    traced = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model,
            (model.words.weight[None, :9].detach(),),
            traced,  # type: ignore[arg-type]
            input_names=["embedded"],
            output_names=["logits"],
            dynamic_axes={"embedded": {1: "tokens"}, "logits": {1: "tokens"}},
            opset_version=17,
            do_constant_folding=False,
            dynamo=False,
        )
    onnx.save(_shrink(onnx.load_from_string(traced.getvalue())), folder / "marker.onnx")
    shutil.copyfile(tokenizer, folder / "tokenizer.json")
    (folder / "model.json").write_text(json.dumps({"format_version": FORMAT_VERSION, "marks": MARKS}) + "\n")


def _to_bytes(weights: NDArray[np.float32], axis: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = (np.abs(weights).max(axis, keepdims=True) / 127).clip(1e-12).astype(np.float32)
    return np.round(weights / scales).astype(np.int8), scales


def _shrink(model: onnx.ModelProto) -> onnx.ModelProto:
    """Replace each large matrix by bytes and scales, which ONNX Runtime multiplies out once, on loading."""
    graph = model.graph
    for matrix in [tensor for tensor in graph.initializer if np.prod(tensor.dims) > _LARGE]:
        name = matrix.name
        stored, scales = _to_bytes(numpy_helper.to_array(matrix), axis=1)
        # Each step that is folded on loading leaves a copy of the weights in memory, so they are stored as used.
        transposes = [node for node in graph.node if node.op_type == "Transpose" and node.input[0] == name]
        for node in transposes:
            node.CopyFrom(helper.make_node("Identity", [name], list(node.output)))
        graph.initializer.remove(matrix)
        parts: dict[str, NDArray[np.generic]] = {
            f"{name}.bytes": stored.T if transposes else stored,
            f"{name}.scales": scales.ravel(),
        }
        graph.initializer.extend(numpy_helper.from_array(values, part) for part, values in parts.items())
        graph.node.insert(0, helper.make_node("DequantizeLinear", list(parts), [name], axis=1 if transposes else 0))
    for node in graph.node:
        # These would hold paths of the machine that trained it.
        node.doc_string = ""
    return model
