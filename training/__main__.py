"""`python -m training WORK`: every step from the base model to a folder of weights. Run it again to resume."""

import hashlib
import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from factwash_spacy.errors import InputError, MissingExtraError, import_extra
from factwash_spacy.model.encoding import Encoder
from training.examples import read_examples, write_examples
from training.labelled import read_groups
from training.preparing import PAIRS, examples

BASE = "cross-encoder/nli-deberta-v3-xsmall"


def train(
    work: Annotated[Path, typer.Argument(help="A folder for examples and checkpoints. The model lands in WORK/model.")],
    pairs: Annotated[list[Path] | None, typer.Option(help="Your own labelled pairs. Repeatable.")] = None,
    shipped_pairs: Annotated[bool, typer.Option(help="Train on the pairs in training/data.")] = True,
    corpora: Annotated[Path | None, typer.Option(help="A folder of cue corpora, as corpora_eval lays it out.")] = None,
    base: Annotated[str, typer.Option(help="A DeBERTa-v3 model, by name or folder.")] = BASE,
    epochs: Annotated[float, typer.Option(min=0.001)] = 1,
    seed: int = 0,
) -> None:
    """Train the local model, on a GPU if there is one."""
    torch = import_extra("torch", "train")
    from training.base import base_weights, write_tokenizer
    from training.export import export
    from training.fitting import encode, fit
    from training.network import Marker

    files = [*(sorted(PAIRS.glob("*.jsonl")) if shipped_pairs else ()), *(pairs or ())]
    groups = [group for path in files for group in read_groups(path)]
    if not groups:
        raise InputError("There are no pairs to train on. Give some with --pairs.")
    digest = hashlib.sha256(repr(groups).encode()).hexdigest()
    _reserve(work, json.dumps([digest, str(corpora), base, epochs, seed]))
    write_tokenizer(base, work)
    encoder = Encoder(work)
    prepared = work / "examples.xz"
    if not prepared.exists():
        write_examples(prepared, examples(groups, corpora, encoder, seed))
    items = encode(read_examples(prepared), encoder)
    torch.manual_seed(seed)
    model = fit(Marker(base_weights(base)), items, epochs, seed, work / "checkpoint.pt")
    export(model, work / "tokenizer.json", work / "model")
    print(f"Use it with model={str(work / 'model')!r}.")


def _reserve(work: Path, settings: str) -> None:
    """Checkpoints of one run must never be resumed as another's."""
    record = work / "settings.json"
    if record.exists() and record.read_text() != settings:
        raise InputError(f"{work} holds a run with other pairs or settings. Name a new folder.")
    work.mkdir(parents=True, exist_ok=True)
    record.write_text(settings)


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(train)
    try:
        app()
    except (InputError, MissingExtraError) as error:
        sys.exit(str(error))
