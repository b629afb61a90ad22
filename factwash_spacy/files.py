"""Users' files as text."""

from pathlib import Path

from charset_normalizer import from_bytes

from factwash_spacy.errors import InputError

# What English text is saved as, likeliest first. Left open, the guess for a short file can be any code page at all.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(data: bytes, name: str) -> str:
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100.0)
    guess = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if guess is None:
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(guess)


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
