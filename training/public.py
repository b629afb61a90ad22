"""Openly licensed text that people wrote, read from the user's own copy. Whatever folder is absent is skipped."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path

from corpora_eval.corpora import training_sentences
from training.examples import Example, Mark

_SENTENCE_END = re.compile(r"(?<=[a-z0-9][.!?])(?<!\b[DM]r\.)(?<!\bMs\.)(?<!\bMrs\.)\s+")
_SPEECH_NOISE = re.compile(r"\s*\{\w+\}|\s+(?=[,.?!])")


def corpus_cues(data: Path) -> list[Example]:
    """The training halves of the cue corpora. A sentence in two corpora has the marks of both."""
    merged: dict[str, Example] = {}
    for sentence in training_sentences(data / "corpora"):
        _, marks, labelled = merged.get(sentence.text, Example(()))
        marks += tuple(Mark(str(kind), 0, start, end) for start, end, kind in sentence.cues)
        merged[sentence.text] = Example((sentence.text,), marks, tuple(sorted({*labelled, *map(str, sentence.kinds)})))
    return list(merged.values())


def summarised(data: Path) -> Iterator[tuple[str, list[str]]]:
    """Conversations and emails, each with sentences from its summaries, faithful or not."""
    for path in sorted((data / "text" / "summedits").glob("*.json")):
        by_document: dict[str, list[str]] = {}
        for row in json.loads(path.read_bytes()):
            by_document.setdefault(row["doc"].strip(), []).extend(_sentences(row["summary"]))
        yield from ((document, list(dict.fromkeys(summary))) for document, summary in by_document.items())
    for path in sorted((data / "text" / "mts_dialog").glob("*.csv")):
        with path.open(encoding="utf-8", newline="") as rows:
            yield from ((row["dialogue"], _sentences(row["section_text"])) for row in csv.DictReader(rows))
    for path in sorted((data / "text" / "qmsum").glob("*.jsonl")):
        for meeting in map(json.loads, path.read_bytes().splitlines()):
            turns = [
                f"{turn['speaker']}: {_SPEECH_NOISE.sub('', turn['content'])}"
                for turn in meeting["meeting_transcripts"]
            ]
            for query in meeting["specific_query_list"]:
                spans = query["relevant_text_span"]
                yield (
                    "\n".join(turn for start, end in spans for turn in turns[int(start) : int(end) + 1]),
                    _sentences(query["answer"]),
                )


def prose(data: Path) -> Iterator[str]:
    """Passages with no summary: emails, reviews, forum posts and encyclopedia text."""
    for path in sorted((data / "corpora" / "ud_ewt").glob("*.conllu")):
        for document in path.read_text(encoding="utf-8").split("# newdoc"):
            sentences = re.findall(r"^# text = (.*)$", document, re.MULTILINE)
            yield from (" ".join(sentences[at : at + 6]) for at in range(0, len(sentences), 6))
    for path in sorted((data / "text" / "condaqa").glob("*.json")):
        yield from dict.fromkeys(row["sentence1"] for row in map(json.loads, path.read_bytes().splitlines()))


def _sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text.strip()) if 15 < len(sentence) < 300]
