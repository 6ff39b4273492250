"""The command that runs the HTTP service."""

import logging
import os
from typing import Annotated

import typer

from quoth.cli import output
from quoth.cli.common import BaseUrl, Db, Model, Provider, open_store
from quoth.errors import InputError
from quoth.location import is_service, store_location


def serve(
    host: Annotated[str, typer.Option(envvar="QUOTH_HOST", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes a free one.")] = 8765,
    work: Annotated[
        bool | None, typer.Option("--work/--no-work", help="Run the jobs here too. [default: on SQLite only]")
    ] = None,
    access_log: Annotated[bool, typer.Option(help="Log each request's route, status and time.")] = True,
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    db: Db = None,
) -> None:
    """Serve the store over HTTP, to holders of a token."""
    try:
        from quoth.server import running
        from quoth.server.app import create_app
    except ModuleNotFoundError as error:
        raise InputError(f"`quoth serve` needs {error.name}: pip install 'quoth[server]'") from None
    if is_service(location := store_location(db)):
        raise InputError("`quoth serve` needs a SQLite path or a postgresql:// URL, not another service's URL")
    logging.basicConfig(format="%(asctime)s %(name)s %(message)s")
    logging.getLogger("quoth").setLevel(logging.INFO)
    logging.getLogger("quoth.server.access").disabled = not access_log
    if work is None:
        work = not location.startswith(("postgres://", "postgresql://", "postgresql+"))
    with (
        running.listen(host, port) as listener,
        open_store(location, provider=provider, model=model, base_url=base_url) as store,
    ):
        app = create_app(store, work=work, metrics_token=os.environ.get("QUOTH_METRICS_TOKEN"))
        output.note(f"Serving at {running.url_of(listener)}" + ("" if work else "; `quoth work --watch` runs the jobs"))
        if all(token.revoked_at for token in store.tokens()):
            output.note("There is no token yet: make one with `quoth token create`.")
        running.run(app, listener)
