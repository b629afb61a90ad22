"""Scores rows on Ray Data, with the function that the local workers use."""

import os
import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import islice
from typing import Any

from factwash_spacy.batch.rows import Row
from factwash_spacy.batch.scoring import Scored, score_batch
from factwash_spacy.batch.workers import batches
from factwash_spacy.errors import import_extra
from factwash_spacy.gate import Settings

# The driver holds one round of batches at a time, and a killed run loses one round at most.
_BATCHES_PER_CPU = 32
# Despite its name, the second keeps Ray on the loopback address on any system.
_LOCAL_ONLY = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def score_on_ray(rows: Iterable[Row], settings: Settings) -> Iterator[Scored]:
    with _connected() as ray:
        waiting = batches(rows, settings)
        while sent := list(islice(waiting, _BATCHES_PER_CPU * int(ray.cluster_resources().get("CPU", 1)))):
            # Arrow has no type for a column that holds both strings and lists of messages.
            items = [{"number": number, "rows": pickle.dumps(batch)} for number, batch in enumerate(sent)]
            dataset = ray.data.from_items(items, override_num_blocks=len(items))
            done = dataset.map(_score_item, fn_kwargs={"settings": settings}).take_all()
            for batch, item in zip(sent, sorted(done, key=lambda item: item["number"]), strict=True):
                yield from zip(batch, pickle.loads(item["results"]), strict=True)


def _score_item(item: dict[str, Any], settings: Settings) -> dict[str, Any]:
    return {"number": item["number"], "results": pickle.dumps(score_batch(pickle.loads(item["rows"]), settings))}


@contextmanager
def _connected() -> Iterator[Any]:
    """The caller's Ray, or the cluster at RAY_ADDRESS, or else a private one on this machine."""
    import_extra("ray.data", "ray")
    ray: Any = import_extra("ray", "ray")
    if ray.is_initialized():
        yield ray
        return
    address = os.environ.get("RAY_ADDRESS") or "local"
    with _kept_local() if address == "local" else nullcontext():
        ray.init(address, include_dashboard=False, log_to_driver=False, logging_level="error")
        try:
            yield ray
        finally:
            ray.shutdown()


@contextmanager
def _kept_local() -> Iterator[None]:
    """With the dashboard and usage statistics off, Ray's API server still calls cloud metadata services.

    No setting stops that, so the server is not started. Should Ray rename either, the patches raise.
    """
    from unittest.mock import patch

    with (
        patch.dict(os.environ, _LOCAL_ONLY),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield
