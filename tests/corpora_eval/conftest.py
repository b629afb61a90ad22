import pytest

from corpora_eval.cli import main

# By factwash's hash, "doc-a" is in the test half and "doc-g" is not.
BIOSCOPE = """<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE Annotation PUBLIC "-//BIOSCOPE//DTD" "BioScope.dtd">
<Annotation><DocumentSet>
<Document><DocID type="PMID">doc-a</DocID><DocumentPart>
<sentence>Tea &amp; milk <xcope><cue type="speculation">might</cue> <xcope><cue
 type="negation">not</cue> mix</xcope></xcope>.</sentence>
<sentence>The kettle boiled.</sentence>
<sentence>The pot is <cue type="negation">zorpless</cue>.</sentence>
</DocumentPart></Document>
<Document><DocID type="PMID">doc-g</DocID><DocumentPart>
<sentence>The cup is <cue type="negation">never</cue> warm.</sentence>
<sentence>THE OVEN  is hot!</sentence>
</DocumentPart></Document>
</DocumentSet></Annotation>"""
SZEGED = """<Annotation><DocumentSet><Document><DocID>doc-a</DocID><DocumentPart>
<Sentence><ccue type="speculation_hypo_condition _">If</ccue> it rains, we stay.</Sentence>
<Sentence>We <ccue type="speculation_hypo_investigation _">examined</ccue> the roof.</Sentence>
<Sentence>We <ccue type="speculation_hypo_investigation _">tested</ccue> what <ccue
 type="speculation_modal_probable_">probably</ccue> leaks.</Sentence>
</DocumentPart></Document></DocumentSet></Annotation>"""
TIMEML = """<TimeML><DCT><TIMEX3>2001-02-03</TIMEX3></DCT><TEXT>
The ferry <EVENT>left</EVENT> on <TIMEX3>{day}</TIMEX3>. The {thing} was full.
</TEXT></TimeML>"""
FILES = {
    "bioscope/abstracts.xml": BIOSCOPE,
    "szeged/wiki.xml": SZEGED,
    "polnear/data/test/text/a_b.txt": "The oven is hot.\nAda said, then added, that it works. Fine",
    "polnear/data/test/attributions/a_b_01.ann": "T1\tSource 17 20\tAda\nT2\tCue 21 25;32 37\tsaid\nadded\n",
    "polnear/data/test/attributions/a_b_02.ann": "T1\tCue 0 3\tThe\n",
    "polnear/data/train/text/c.txt": "Bo wrote that it snowed.",
    "polnear/data/train/attributions/c_01.ann": "T1\tCue 3 8\twrote\n",
    "tempeval3/te3-platinum/a.tml": TIMEML.format(day="Friday", thing="deck"),
    "tempeval3/TBAQ-cleaned/TimeBank/b.tml": TIMEML.format(day="Monday", thing="hold"),
    "time_tweets/testset/tml/c.tml": TIMEML.format(day="Sunday", thing="bar"),
}


@pytest.fixture
def corpora(tmp_path):
    """A few invented sentences in each corpus's native format."""
    folder = tmp_path / "corpora"
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def run(capsys):
    """Runs the command, and gives its exit status and all that it printed."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main(list(map(str, arguments)))
        return stopped.value.code, "".join(capsys.readouterr())

    return run
