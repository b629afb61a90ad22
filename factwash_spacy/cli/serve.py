"""`factwash serve`."""

import socket
from typing import Annotated

import typer

from factwash_spacy.cli import options
from factwash_spacy.errors import InputError, import_extra


def command(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8377,
    mode: options.ModeOption = options.Mode.FULL,
    patterns: options.PatternsOption = None,
    policy: options.PolicyOption = None,
    model: options.ModelOption = None,
) -> int:
    """Serve a page and a JSON endpoint for the gate, on 127.0.0.1."""
    uvicorn = import_extra("uvicorn", "serve")
    import_extra("starlette", "serve")
    from factwash_spacy.serving.app import create_app

    app = create_app(**options.settings_from(mode, patterns, policy, model))
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"Cannot listen on port {port}: {error.strerror}. Choose another with --port.") from error
    with listener:
        # Without this, each answer on a kept connection waits 40 ms for the client's acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        print(f"factwash is at http://127.0.0.1:{listener.getsockname()[1]} (Ctrl+C stops it)", flush=True)
        uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none")).run([listener])
    return 0
