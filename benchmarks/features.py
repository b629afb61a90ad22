"""Every feature through every interface. Each entry prepares its input for a size, and gives the job to time."""

import json
import os
import re
import subprocess
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path

import spacy

import factwash_spacy as factwash
from benchmarks.measuring import COMMAND
from benchmarks.workloads import Pairs
from examples.scripted_llm import ScriptedLLM
from factwash_spacy import cli

Job = Callable[[], object]
Feature = Callable[[Pairs, str, Path], AbstractContextManager[Job]]


def _each(call: Callable[..., object]) -> Feature:
    @contextmanager
    def feature(pairs: Pairs, mode: str, _: Path) -> Iterator[Job]:
        yield lambda: [call(source, memory, mode=mode) for source, memory in pairs]

    return feature


def _all(call: Callable[..., object]) -> Feature:
    @contextmanager
    def feature(pairs: Pairs, mode: str, _: Path) -> Iterator[Job]:
        yield partial(call, pairs, mode=mode)

    return feature


@contextmanager
def _pipeline(pairs: Pairs, mode: str, _: Path, *, piped: bool) -> Iterator[Job]:
    nlp = spacy.blank("en")
    nlp.add_pipe("factwash", config={"mode": mode})
    docs = (factwash.pair(nlp, *pair) for pair in pairs)
    yield lambda: list(nlp.pipe(docs) if piped else map(nlp, docs))


def _record(memory: str) -> str:
    return f"CLAIM: {memory}\nSOURCE: user\nCERTAINTY: asserted\nAS_OF: unknown"


def _write_pages(pairs: Pairs, folder: Path) -> None:
    (folder / "sources").mkdir(exist_ok=True)
    for number, source in enumerate(dict(pairs)):
        (folder / "sources" / f"{number}.txt").write_text(source, encoding="utf-8")
    (folder / "page.md").write_text("\n\n".join(memory for _, memory in pairs), encoding="utf-8")


@contextmanager
def _page(pairs: Pairs, mode: str, folder: Path) -> Iterator[Job]:
    _write_pages(pairs, folder)
    yield lambda: factwash.check_page(folder / "page.md", [folder / "sources"], mode=mode)


def _run(*arguments: str) -> None:
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()) as errors:
        code = cli.run(list(arguments))
    if code > 3:
        raise RuntimeError(errors.getvalue())


def _command(line: str) -> Feature:
    """A command in this process, so start-up, which is timed apart, is left out. `{n}` runs it for each pair."""

    @contextmanager
    def feature(pairs: Pairs, mode: str, folder: Path) -> Iterator[Job]:
        _write_pages(pairs, folder)
        rows = (json.dumps({"source": source, "memory": memory}) for source, memory in pairs)
        (folder / "pairs.jsonl").write_text("\n".join(rows))
        for number, (source, memory) in enumerate(pairs):
            for suffix, text in (("source", source), ("memory", memory), ("record", _record(memory))):
                (folder / f"{number}.{suffix}").write_text(text, encoding="utf-8")

        def job() -> None:
            for number in range(len(pairs) if "{n}" in line else 1):
                arguments = [word.format(n=folder / str(number), folder=folder) for word in line.split()]
                _run(*arguments, "--mode", mode)

        yield job

    return feature


@contextmanager
def _write_function(pairs: Pairs, mode: str, folder: Path) -> Iterator[Job]:
    stored: list[str] = []
    write = factwash.wrap(stored.append, mode=mode, quarantine=folder / "quarantine.db")
    yield lambda: [write(memory, source=source) for source, memory in pairs]


@contextmanager
def _quarantine_list(pairs: Pairs, mode: str, folder: Path) -> Iterator[Job]:
    with _write_function([*pairs, ("The gate is not locked.", "The gate is locked.")], mode, folder) as fill:
        fill()
    yield partial(_run, "quarantine", "list", "--quarantine", str(folder / "quarantine.db"))


@contextmanager
def _langgraph(pairs: Pairs, mode: str, folder: Path) -> Iterator[Job]:
    from langgraph.store.memory import InMemoryStore

    store = factwash.wrap(InMemoryStore(), mode=mode, quarantine=folder / "quarantine.db")

    def job() -> None:
        for number, (source, memory) in enumerate(pairs):
            with store.source(source):
                store.put(("memories",), str(number), {"content": memory})

    yield job


@contextmanager
def _mem0(pairs: Pairs, mode: str, folder: Path) -> Iterator[Job]:
    """With mem0's own work, on a scripted extractor."""
    os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=str(folder))
    os.environ.pop("OPENROUTER_API_KEY", None)
    from mem0 import Memory

    with ScriptedLLM() as llm:
        store = factwash.wrap(
            Memory.from_config(llm.mem0_config(folder)), mode=mode, quarantine=folder / "quarantine.db"
        )

        def job() -> None:
            for number, (source, memory) in enumerate(pairs):
                llm.extracts(memory)
                store.add(source, user_id=str(number))

        yield job


@contextmanager
def _endpoint(pairs: Pairs, mode: str, _: Path) -> Iterator[Job]:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def post(address: str, source: str, memory: str) -> object:
        body = json.dumps({"source": source, "memory": memory}).encode()
        request = urllib.request.Request(f"{address}/api/check", body, {"Content-Type": "application/json"})
        return direct.open(request).read()

    with subprocess.Popen([*COMMAND, "serve", "--mode", mode, "--port", "0"], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            [address] = re.findall(r"http://\S+", server.stdout.readline().decode())
            post(address, "The crates cost $40.", "The crates cost $45.")
            yield lambda: [post(address, *pair) for pair in pairs]
        finally:
            server.terminate()


FEATURES: dict[str, Feature] = {
    "check": _each(factwash.check),
    "check_many": _all(lambda pairs, mode: list(factwash.check_many(pairs, mode=mode))),
    "nlp": partial(_pipeline, piped=False),
    "nlp.pipe": partial(_pipeline, piped=True),
    "render": _each(lambda source, memory, mode: factwash.render(factwash.check(source, memory, mode=mode))),
    "inspect": _each(factwash.inspect),
    "drift": _each(lambda source, memory, mode: factwash.drift([source, memory], mode=mode)),
    "check_record": _each(lambda source, memory, mode: factwash.check_record(source, _record(memory), mode=mode)),
    "to_record": _each(factwash.to_record),
    "fix": _each(factwash.fix),
    "bench": _all(factwash.bench),
    "surface_scan": _each(lambda _, memory, mode: factwash.surface_scan(memory, mode=mode)),
    "check_page": _page,
    "wrap: a function": _write_function,
    "wrap: LangGraph": _langgraph,
    "wrap: mem0": _mem0,
    "factwash check": _command("check --source {n}.source --memory {n}.memory"),
    "factwash check --fix": _command("check --source {n}.source --memory {n}.memory --fix"),
    "factwash inspect": _command("inspect --source {n}.source --output {n}.memory"),
    "factwash drift": _command("drift {n}.source {n}.memory"),
    "factwash record --memory": _command("record --source {n}.source --memory {n}.memory"),
    "factwash record --record": _command("record --source {n}.source --record {n}.record"),
    "factwash bench": _command("bench {folder}/pairs.jsonl"),
    "factwash bench --html": _command("bench {folder}/pairs.jsonl --html {folder}/report.html"),
    "factwash audit": _command("audit {folder}/page.md"),
    "factwash page": _command("page {folder}/page.md --source {folder}/sources"),
    "factwash quarantine list": _quarantine_list,
    "POST /api/check": _endpoint,
}
