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
from training.preparing import PAIRS, labelled_examples, unlabelled_examples

BASE = "cross-encoder/nli-deberta-v3-xsmall"
TEACHER = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"


def train(
    work: Annotated[Path, typer.Argument(help="A folder for examples and checkpoints. The model lands in WORK/model.")],
    pairs: Annotated[list[Path] | None, typer.Option(help="Your own labelled pairs. Repeatable.")] = None,
    shipped_pairs: Annotated[bool, typer.Option(help="Train on the pairs in training/data.")] = True,
    data: Annotated[Path | None, typer.Option(help="A folder that holds corpora/ and text/.")] = None,
    base: Annotated[str, typer.Option(help="A DeBERTa-v3 model, by name or folder.")] = BASE,
    teacher: Annotated[str, typer.Option(help='A larger one to learn from, or "none".')] = TEACHER,
    epochs: Annotated[float, typer.Option(min=0.001)] = 3,
    seed: int = 0,
) -> None:
    """Train the local model, on a GPU if there is one."""
    import_extra("torch", "train")
    from training.base import base_weights, write_tokenizer
    from training.export import export
    from training.recipe import train_marker

    files = [*(sorted(PAIRS.glob("*.jsonl")) if shipped_pairs else ()), *(pairs or ())]
    groups = [group for path in files for group in read_groups(path)]
    if not groups:
        raise InputError("There are no pairs to train on. Give some with --pairs.")
    digest = hashlib.sha256(repr(groups).encode()).hexdigest()
    _claim(work, json.dumps([digest, str(data), base, teacher, epochs, seed]))
    write_tokenizer(base, work)
    encoder = Encoder(work)
    taught = teacher != "none"
    if not (work / "labelled.xz").exists():
        write_examples(work / "unlabelled.xz", unlabelled_examples(groups, data, encoder, seed) if taught else ())
        write_examples(work / "labelled.xz", labelled_examples(groups, data, encoder, seed))
    labelled, unlabelled = read_examples(work / "labelled.xz"), read_examples(work / "unlabelled.xz")
    model = train_marker(
        base_weights(base), base_weights(teacher) if taught else None, labelled, unlabelled, work, epochs, seed
    )
    export(model, work / "tokenizer.json", work / "model")
    print(f"Use it with model={str(work / 'model')!r}.")


def _claim(work: Path, settings: str) -> None:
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
