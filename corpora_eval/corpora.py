"""The cue benchmark's training and test halves, read from a folder with one subfolder for each corpus."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from corpora_eval.formats import Sentence, read_bioscope, read_polnear, read_szeged, read_timeml
from factwash_spacy.errors import InputError
from factwash_spacy.files import read_text

CORPORA = ("bioscope", "szeged", "polnear", "tempeval3", "time_tweets")
_TIMEML_TEST_FOLDERS = {"tempeval3": "te3-platinum", "time_tweets": "testset"}


def held_out_sentences(folder: Path) -> list[Sentence]:
    """The test halves of the corpora that the folder holds."""
    return [sentence for sentence, held_out in _read(folder) if held_out]


def training_sentences(folder: Path) -> list[Sentence]:
    """The training halves, less each sentence that is also a test sentence: the corpora share texts."""
    sentences = _read(folder)
    taken = {_letters_and_digits(sentence.text) for sentence, held_out in sentences if held_out}
    return [sentence for sentence, _ in sentences if _letters_and_digits(sentence.text) not in taken]


def file_sentences(path: Path) -> list[Sentence]:
    """One native file: the test half of BioScope's or Szeged's, or the whole of a PolNeAR or TimeML document."""
    if path.suffix.lower() == ".tml":
        sentences = list(read_timeml(path, "timeml"))
    elif path.suffix.lower() == ".ann":
        sentences = list(read_polnear(path.absolute().parent.parent / "text" / f"{_article_of(path)}.txt", path))
    else:
        read = read_szeged if "<Sentence" in read_text(path) else read_bioscope
        sentences = [sentence for sentence in read(path) if is_held_out(sentence.document)]
    if not sentences:
        raise InputError(f"{path} has no sentence in the test half. Name a whole corpus file, or its folder.")
    return sentences


def is_held_out(document: str) -> bool:
    """factwash's split of BioScope and Szeged, by DocID."""
    return hashlib.sha256(f"factwash-external-v1|{document}".encode()).digest()[0] < 128


def _letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _read(folder: Path) -> list[tuple[Sentence, bool]]:
    sentences = [*_hashed_halves(folder), *_polnear(folder / "polnear" / "data"), *_timeml(folder)]
    if not sentences:
        raise InputError(
            f"{folder} holds none of the corpora ({', '.join(CORPORA)}). Run: python -m corpora_eval download {folder}"
        )
    return sentences


def _hashed_halves(folder: Path) -> Iterator[tuple[Sentence, bool]]:
    for corpus, read in (("bioscope", read_bioscope), ("szeged", read_szeged)):
        for path in sorted((folder / corpus).glob("*.xml")):
            for sentence in read(path):
                yield sentence, is_held_out(sentence.document)


def _polnear(data: Path) -> Iterator[tuple[Sentence, bool]]:
    for part in ("train", "dev", "test"):
        # Where several people annotated an article, the first counts.
        annotations: dict[str, Path] = {}
        for path in sorted((data / part / "attributions").glob("*.ann")):
            annotations.setdefault(_article_of(path), path)
        for article in sorted((data / part / "text").glob("*.txt")):
            if article.stem not in annotations:
                raise InputError(f"{article} has no .ann file in {data / part / 'attributions'}. Download it again.")
            for sentence in read_polnear(article, annotations[article.stem]):
                yield sentence, part == "test"


def _article_of(annotations: Path) -> str:
    """A name is the article's, then "_" and an annotator's id."""
    return annotations.stem.rpartition("_")[0]


def _timeml(folder: Path) -> Iterator[tuple[Sentence, bool]]:
    for corpus, test_folder in _TIMEML_TEST_FOLDERS.items():
        for path in sorted((folder / corpus).rglob("*.tml")):
            held_out = test_folder in path.relative_to(folder).parts
            for sentence in read_timeml(path, corpus):
                yield sentence, held_out
