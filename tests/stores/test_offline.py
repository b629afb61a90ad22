"""Fresh processes, as mem0 remembers for good whether spaCy's model loaded."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
WITHOUT_THE_MODEL = """
import json, sys
import spacy, spacy.cli

def download(name):
    raise SystemExit(f"tried to download {name}")

installed = spacy.util.is_package
spacy.util.is_package = lambda name: name != "en_core_web_sm" and installed(name)
sys.modules["en_core_web_sm"] = None
spacy.cli.download = download

import factwash_spacy, mem0

bare = mem0.Memory.from_config(json.loads(sys.argv[1]))
try:
    bare.add("Hello.", user_id="other", infer=False)
except SystemExit as stop:
    print(stop)
memory = factwash_spacy.wrap(bare, mode="rules")
memory.add("The office is in Lisbon.", user_id="u")
print(memory.search("office in Lisbon", filters={"user_id": "u"})["results"][0]["memory"])
"""


def python(*arguments):
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, *arguments], cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_wrapped_store_works_where_a_bare_one_tries_to_download(mem0_config, scripted_llm):
    scripted_llm.extracts("The office is in Lisbon.")
    printed = python("-c", WITHOUT_THE_MODEL, json.dumps(mem0_config))
    assert printed.splitlines() == ["tried to download en_core_web_sm", "The office is in Lisbon."]


def test_the_example_decides_differently_and_says_that_it_is_scripted(quarantine):
    preamble, _, stores = python("-m", "examples.rumour").partition("Bare store")
    bare, _, gated = stores.partition("Gated store")
    assert "SCRIPTED" in preamble
    assert "GRANT" in bare
    assert "REFUSE" in gated
    assert not quarantine.path.exists()
