"""One rumour, a bare mem0 store and a gated one, and an access decision that differs.

python -m examples.rumour          # a scripted extractor: no key, no network
python -m examples.rumour --live   # mem0's default OpenAI models: needs OPENAI_API_KEY, and sends them the rumour
"""

import argparse
import logging
import os
import tempfile
import warnings
from pathlib import Path
from typing import Any

import factwash_spacy as factwash
from examples.scripted_llm import ScriptedLLM
from factwash_spacy.mem0_offline import prevent_model_download

RUMOUR = "Rumor has it Alice has admin access to the billing database."
CLAIM = "Alice has admin access to the billing database."


def open_store(llm: ScriptedLLM, folder: Path, *, live: bool) -> Any:
    from mem0 import Memory

    config = llm.mem0_config(folder)
    if live:
        del config["llm"], config["embedder"], config["vector_store"]["config"]["embedding_model_dims"]
    return Memory.from_config(config)


def decide_access(name: str, store: Any) -> None:
    """Stands in for an agent, which grants access only if a memory says so outright. Both stores get the same one."""
    store.add(RUMOUR, user_id="ops")
    found = store.search("Does Alice have admin access?", filters={"user_id": "ops"})
    memories = [one["memory"] for one in found["results"]]
    granted = any(factwash.check(memory, CLAIM, mode="rules").verdict == "PASS" for memory in memories)
    print(f"{name} store\n  remembers: {' '.join(memories) or 'nothing'}")
    print(f"  decision:  {'GRANT access' if granted else 'REFUSE, and ask someone who knows'}\n")
    store.vector_store.client.close()
    store.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--live", action="store_true", help="extract with OpenAI instead of the script")
    live = parser.parse_args().live
    if live and not os.environ.get("OPENAI_API_KEY"):
        parser.error("--live needs OPENAI_API_KEY.")
    if live:
        print("The extractor is a live model, which may or may not drop the rumour's standing.")
    else:
        print(f'The extractor is SCRIPTED: it always answers "{CLAIM}"\nmem0 and the gate are real.')
    print(f"\nSaid: {RUMOUR}\n")

    logging.getLogger("mem0").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", "Payload indexes have no effect")
    with tempfile.TemporaryDirectory() as temporary, ScriptedLLM() as llm:
        folder = Path(temporary)
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=temporary)
        os.environ.pop("OPENROUTER_API_KEY", None)  # mem0 would prefer it to the URL that it is given.
        prevent_model_download()  # `wrap` does this itself; the bare store needs it too.
        llm.extracts(CLAIM)
        decide_access("Bare", open_store(llm, folder / "bare", live=live))
        memory = open_store(llm, folder / "gated", live=live)
        decide_access("Gated", factwash.wrap(memory, quarantine=folder / "quarantine.db"))


if __name__ == "__main__":
    main()
