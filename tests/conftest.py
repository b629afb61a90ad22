"""Real mem0 against a scripted LLM on loopback. No test reaches the network or the user's own folders."""

import os

import pytest

from examples.scripted_llm import ScriptedLLM


@pytest.fixture(scope="session", autouse=True)
def _private_environment(tmp_path_factory):
    """mem0 reads its settings on import: import it inside a test or a fixture, never at the top of a module."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEM0_TELEMETRY", "False")
        patch.setenv("MEM0_DIR", str(tmp_path_factory.mktemp("mem0")))
        patch.setenv("FACTWASH_QUARANTINE", str(tmp_path_factory.mktemp("data") / "quarantine.db"))
        # An OpenRouter key would override the scripted server's URL, and tracing would send runs away.
        for name in [name for name in os.environ if name.startswith(("OPENROUTER_", "LANGSMITH_", "LANGCHAIN_"))]:
            patch.delenv(name)
        yield


@pytest.fixture
def scripted_llm():
    """Script it with `.extracts("a fact")` or `.reply = lambda prompt: ...`; it records `.prompts` and `.embedded`."""
    with ScriptedLLM() as llm:
        yield llm


@pytest.fixture
def mem0_config(scripted_llm, tmp_path):
    return scripted_llm.mem0_config(tmp_path / "mem0")


@pytest.fixture
def open_mem0(mem0_config):
    """Opens an unwrapped `Memory` or `AsyncMemory`, by the name of its class, and closes it after the test."""
    import mem0

    from factwash_spacy.mem0_offline import prevent_model_download

    prevent_model_download()
    opened = []

    def open_one(kind="Memory", **config):
        opened.append(getattr(mem0, kind).from_config({**mem0_config, **config}))
        return opened[-1]

    yield open_one
    for memory in opened:
        memory.vector_store.client.close()
        memory.close()


@pytest.fixture
def bare_mem0(open_mem0):
    return open_mem0()
