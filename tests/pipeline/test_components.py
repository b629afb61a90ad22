import json
import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

import factwash_spacy as factwash

SOURCE = "Someone said Alice is an admin. Bob is not on call."
MEMORY = "Alice is an admin."
MESSAGES = [
    {"role": "assistant", "content": None},
    {"role": "user", "name": "Ana", "content": [{"type": "image"}, {"type": "text", "text": SOURCE}]},
]
ZORP = [{"label": "HEDGE", "pattern": "zorp"}]
SINGLY = ("factwash_cues", "factwash_align", "factwash_compare")


def pipeline(*names, **config):
    nlp = spacy.blank("en")
    for number, name in enumerate(names or ["factwash"]):
        nlp.add_pipe(name, config={} if number else {"mode": "rules", **config})
    return nlp


def run(nlp, source=SOURCE, memory=MEMORY):
    return nlp(factwash.pair(nlp, source, memory))


def cues(doc):
    return [(span.text, span.label_) for span in doc.spans["factwash"]]


@pytest.mark.parametrize("mode", ["rules", "full"])
@pytest.mark.parametrize("names", [("factwash",), SINGLY])
@pytest.mark.parametrize("source", [SOURCE, MESSAGES])
def test_components_agree_with_check(mode, names, source):
    doc = run(pipeline(*names, mode=mode), source)
    assert doc._.factwash_verdict == "REWRITE"
    assert "LAUNDERED" in [flag.name for flag in doc._.factwash_flags]
    assert doc._.factwash_report == factwash.check(source, MEMORY, mode=mode)
    assert "Alice is an admin" in doc._.factwash_alignment[0].source_spans[0].text


def test_a_doc_with_no_source_has_cues_and_is_uncheckable():
    doc = pipeline()("Bob may be out.")
    assert [label for _, label in cues(doc)] == ["HEDGE"]
    assert doc._.factwash_verdict == "UNCHECKABLE"


def test_setting_the_source_by_hand_works_and_clears_the_old_verdict():
    nlp = pipeline()
    doc = run(nlp)
    doc._.factwash_source = nlp.make_doc(MEMORY)
    assert doc._.factwash_verdict is None
    assert nlp(doc)._.factwash_verdict == "PASS"


def test_the_date_reaches_the_checks():
    nlp = pipeline()
    texts = "I signed the lease yesterday.", "User signed the lease on 9 March 2024."
    verdicts = [nlp(factwash.pair(nlp, *texts, date=day))._.factwash_verdict for day in ("2024-03-10", "2024-06-01")]
    assert verdicts == ["PASS", "REJECT"]


@pytest.mark.parametrize("names", [("factwash",), SINGLY])
def test_running_twice_changes_nothing(names):
    nlp = pipeline(*names, patterns=ZORP)
    doc = run(nlp, memory="Zorp, Alice is not an admin.")
    before = cues(doc), json.dumps(doc.user_data)
    assert (cues(nlp(doc)), json.dumps(doc.user_data)) == before


@pytest.mark.parametrize("mode", ["rules", "full"])
def test_results_survive_other_processes_pickle_and_docbin(mode):
    nlp = pipeline(mode=mode, patterns=ZORP)
    rows = [(MESSAGES, "Alice is probably an admin."), ("Zorp, Bob left \ud83d.", "Bob left \ud83d.")] * 2
    expected = [run(nlp, *row) for row in rows]
    stored = DocBin(docs=expected, store_user_data=True).to_bytes()
    for docs in (
        list(nlp.pipe((factwash.pair(nlp, *row) for row in rows), n_process=2, batch_size=1)),
        pickle.loads(pickle.dumps(expected)),
        list(DocBin().from_bytes(stored).get_docs(nlp.vocab)),
    ):
        assert [(doc._.factwash_report, cues(doc)) for doc in docs] == [
            (doc._.factwash_report, cues(doc)) for doc in expected
        ]
        assert [nlp(doc)._.factwash_verdict.blocks for doc in docs] == [False, True] * 2


def test_users_patterns_survive_saving_even_when_their_file_is_gone(tmp_path):
    own = tmp_path / "own.jsonl"
    own.write_text(json.dumps(ZORP[0]))
    nlp = pipeline(patterns=str(own))
    nlp.get_pipe("factwash").add_patterns([{"label": "NEGATION", "pattern": "blip"}])
    nlp.to_disk(tmp_path / "saved")
    own.unlink()
    expected = [("zorp", "HEDGE"), ("blip", "NEGATION")]
    script = (
        "import spacy, sys; doc = spacy.load(sys.argv[1])('zorp blip');"
        "print([(span.text, span.label_) for span in doc.spans['factwash']])"
    )
    fresh = subprocess.run([sys.executable, "-c", script, tmp_path / "saved"], capture_output=True, text=True)
    assert fresh.stdout.strip() == str(expected), fresh.stderr
    for copy in (pickle.loads(pickle.dumps(nlp)), pipeline().from_bytes(nlp.to_bytes())):
        assert cues(copy("zorp blip")) == expected


def test_a_trained_pipelines_annotations_are_left_alone():
    nlp = pytest.importorskip("en_core_web_sm").load()
    text = "Alice isn't an admin at Acme\nShe may leave on Monday."

    def annotations(doc):
        return [(t.text, t.tag_, t.dep_, t.head.i, t.ent_type_, t.is_sent_start, t.lemma_) for t in doc]

    before = annotations(nlp(text))
    nlp.add_pipe("factwash", config={"mode": "rules"})
    assert annotations(run(nlp, SOURCE, text)) == before
    assert run(nlp)._.factwash_verdict == "REWRITE"


@pytest.mark.parametrize("affix", ["=", "_", "'s", "😀", "http://"])
def test_pair_gives_the_tokenizer_a_long_run_of_affixes_in_pieces(affix, monkeypatch):
    nlp, memory = pipeline(), f"Alice is an admin. {affix * 20_000} Done."
    lengths, make_doc = [], nlp.make_doc
    monkeypatch.setattr(nlp, "make_doc", lambda text: lengths.append(len(text)) or make_doc(text))
    assert factwash.pair(nlp, SOURCE, memory).text == memory
    assert max(lengths) < 600


def test_pair_tokenises_other_text_as_the_pipeline_does():
    nlp, memory = pipeline(), f"See https://example.org/{'a_long/path-' * 30} (it's Ann's)."
    assert [token.text for token in factwash.pair(nlp, SOURCE, memory)] == [token.text for token in nlp(memory)]


@pytest.mark.parametrize(
    ("attempt", "error", "cause"),
    [
        (lambda: spacy.blank("de").add_pipe("factwash"), ValueError, "English"),
        (lambda: pipeline(mode="fast"), ValueError, "rules"),
        (lambda: pipeline(patterns="no-such-file.jsonl")("Hello"), ValueError, "no-such-file"),
        (lambda: pipeline(policy={"LAUNDERED": "shout"}), ValueError, "ignore"),
        (lambda: pipeline("factwash_compare")("Hello"), ValueError, "factwash_align"),
        (lambda: factwash.pair(SOURCE, MEMORY, ""), TypeError, "pipeline first"),
        (lambda: factwash.pair(pipeline(), 5, MEMORY), TypeError, "source"),
    ],
)
def test_errors_name_their_cause(attempt, error, cause):
    with pytest.raises(error, match=cause):
        attempt()


def test_someone_elses_pipeline_and_help_load_almost_nothing_of_ours():
    script = "import sys; {}; print(*sorted(m for m in sys.modules if m.startswith({})))"

    def loaded(action, prefixes):
        done = subprocess.run(
            [sys.executable, "-c", script.format(action, prefixes)], capture_output=True, text=True, check=True
        )
        return done.stdout.split("\n")[-2].split()

    assert len(loaded("import spacy; spacy.blank('en')", ("factwash_spacy", "onnxruntime"))) == 4
    assert loaded("from factwash_spacy.cli import run; run(['--help'])", ("spacy", "onnxruntime", "numpy")) == []
