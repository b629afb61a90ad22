from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread
from zipfile import ZipFile

import pytest

from corpora_eval import download
from corpora_eval.corpora import held_out_sentences


@pytest.fixture
def site(tmp_path, corpora):
    """The three archives, laid out as their authors' are."""
    folder = tmp_path / "site"
    folder.mkdir()
    for corpus, name, top in (
        ("bioscope", "bioscope.zip", ""),
        ("szeged", "uncertainty.zip", ""),
        ("polnear", "master.zip", "PolNeAR-master/"),
    ):
        with ZipFile(folder / name, "w") as archive:
            for path in (corpora / corpus).rglob("*.*"):
                archive.write(path, top + path.relative_to(corpora / corpus).as_posix())
            for stray in ("clinical_records_anon.xml", "../escaped.xml", "data/test/text/../../../../escaped.txt"):
                archive.writestr(top + stray, "***")
    return folder


@pytest.fixture
def fetch(site, tmp_path, run, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield partial(run, "download", tmp_path / "new", "--mirror", f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


def test_the_download_is_ready_to_score_and_holds_nothing_else(fetch, tmp_path, corpora):
    status, output = fetch()
    assert status == 0
    assert "Vincze" in output
    official = [sentence for sentence in held_out_sentences(corpora) if "TEMPORAL" not in sentence.kinds]
    assert held_out_sentences(tmp_path / "new") == official
    assert not [*tmp_path.rglob("escaped.*"), *tmp_path.rglob("clinical*"), *tmp_path.rglob(".download*")]


def test_a_second_download_leaves_the_files_alone(fetch, tmp_path):
    fetch()
    edited = tmp_path / "new/szeged/wiki.xml"
    edited.write_text("mine")
    assert fetch()[1].count("already there") == 3
    assert edited.read_text() == "mine"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.unlink(), "404"),
        (lambda path: path.write_text("<html>Moved</html>"), "not a zip file"),
        (lambda path: ZipFile(path, "w").close(), "none of the corpus's files"),
    ],
)
def test_a_failed_download_leaves_no_part_of_its_corpus(fetch, site, tmp_path, spoil, message):
    spoil(site / "uncertainty.zip")
    status, output = fetch()
    assert status == 65
    assert message in output
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["bioscope"]


@pytest.mark.parametrize("limit", ["MOST_ARCHIVE_BYTES", "MOST_UNPACKED_BYTES"])
def test_an_oversized_archive_is_refused(fetch, monkeypatch, limit):
    monkeypatch.setattr(download, limit, 100)
    status, output = fetch()
    assert status == 65
    assert "over 100 bytes" in output
