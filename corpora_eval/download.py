"""Fetches the official archives of BioScope, Szeged and PolNeAR, and unpacks the files that the benchmark reads."""

import re
import zlib
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.request import urlopen
from zipfile import BadZipFile, ZipFile

from factwash_spacy.errors import InputError

MOST_ARCHIVE_BYTES = 2_000_000_000
MOST_UNPACKED_BYTES = 200_000_000
_TIMEOUT_SECONDS = 60
_SZEGED_SITE = "https://rgai.inf.u-szeged.hu/sites/rgai.inf.u-szeged.hu/files"


class Archive(NamedTuple):
    corpus: str
    site: str
    name: str
    members: str
    """Matches the members to unpack, and gives each its `path`. As no other is written, none can leave the folder."""
    credit: str


ARCHIVES = (
    # The clinical part is redacted to asterisks, so it stays packed.
    Archive(
        "bioscope",
        _SZEGED_SITE,
        "bioscope.zip",
        r"(?P<path>(abstracts|full_papers)\.xml)",
        "Vincze et al. 2008; free for research",
    ),
    Archive(
        "szeged",
        _SZEGED_SITE,
        "uncertainty.zip",
        r"(?P<path>(bio_bmc|bio_fly|bio_hbc|factbank|wiki)\.xml)",
        "Szarvas et al. 2012; CC BY-SA according to a mirror",
    ),
    Archive(
        "polnear",
        "https://github.com/networkdynamics/PolNeAR/archive/refs/heads",
        "master.zip",
        r"[^/]+/(?P<path>data/(train|dev|test)/(text|attributions)/[^/\\:]+\.(txt|ann))",
        "Newell et al. 2018; no licence stated",
    ),
)


def download(archive: Archive, folder: Path, mirror: str | None = None) -> bool:
    """Fill `folder / archive.corpus`, whole or not at all. False if it was already there."""
    target = folder / archive.corpus
    if target.is_dir() and any(target.iterdir()):
        return False
    url = f"{(mirror or archive.site).rstrip('/')}/{archive.name}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".download-") as scratch:
            packed, unpacked = Path(scratch, archive.name), Path(scratch, archive.corpus)
            _fetch(url, packed)
            _unpack(packed, archive.members, unpacked)
            unpacked.replace(target)
    except (OSError, HTTPException, BadZipFile, zlib.error, ValueError) as error:
        raise InputError(
            f"Cannot download {url} into {target}: {error}. Try again, or name another site with --mirror."
        ) from error
    return True


def _fetch(url: str, path: Path) -> None:
    with urlopen(url, timeout=_TIMEOUT_SECONDS) as response, path.open("wb") as file:
        while chunk := response.read(1 << 20):
            file.write(chunk)
            if file.tell() > MOST_ARCHIVE_BYTES:
                raise ValueError(f"it is over {MOST_ARCHIVE_BYTES:,} bytes")


def _unpack(packed: Path, members: str, folder: Path) -> None:
    with ZipFile(packed) as archive:
        wanted = {match["path"]: info for info in archive.infolist() if (match := re.fullmatch(members, info.filename))}
        if not wanted:
            raise ValueError("it holds none of the corpus's files")
        if sum(info.file_size for info in wanted.values()) > MOST_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to over {MOST_UNPACKED_BYTES:,} bytes")
        for name, info in wanted.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(info) as member:
                path.write_bytes(member.read(info.file_size))
