"""Stores one of everything, as the installed release does: python tests/stored/write.py tests/stored/RELEASE"""

import json
import sys
from pathlib import Path

import spacy
from spacy.tokens import DocBin

import factwash_spacy as factwash

SETTINGS = {"mode": "rules", "patterns": [{"label": "HEDGE", "pattern": "zorp"}], "policy": {"LAUNDERED": "reject"}}
ROWS = [
    {"id": "a", "source": "Zorp, Zoë left.", "memory": ["Zoë left.", "=Zebras graze."], "date": "2026-03-14"},
    {
        "id": 2,
        "source": [
            {"role": "user", "name": "Ana", "content": [{"type": "text", "text": "Dana says it is not raining."}]}
        ],
        "memory": "It is not raining.",
    },
    {"id": "c", "source": "Good morning!", "memory": None},
    {"id": "d", "source": "No memory here."},
]


def write(folder):
    nlp = spacy.blank("en")
    nlp.add_pipe("factwash", config={**SETTINGS, "patterns": None}).add_patterns(SETTINGS["patterns"])
    folder.mkdir(exist_ok=True)
    # The rest is spaCy's own, and large.
    nlp.to_disk(folder / "pipeline", exclude=["tokenizer", "vocab"])
    doc = nlp(factwash.pair(nlp, ROWS[1]["source"], ROWS[1]["memory"], date="2026-03-14"))
    DocBin(docs=[doc], store_user_data=True).to_disk(folder / "docs.spacy")
    (folder / "report.json").write_text(json.dumps(doc._.factwash_report.to_dict()) + "\n")
    (folder / "bench.json").write_text(json.dumps({"rows": ROWS, "settings": SETTINGS}) + "\n")
    for name in ("results.jsonl", "results.csv"):
        factwash.bench(ROWS, out=folder / name, overwrite=True, **SETTINGS)


if __name__ == "__main__":
    write(Path(sys.argv[1]))
