"""The command that runs the HTTP service."""

from typing import Annotated

import typer

from quoth.cli import output
from quoth.cli.common import BaseUrl, Db, Model, Provider, open_store
from quoth.errors import InputError, how_to_install
from quoth.storage.location import is_service, store_location


def serve(
    host: Annotated[str, typer.Option(envvar="QUOTH_HOST", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes a free one.")] = 8765,
    work: Annotated[
        bool | None, typer.Option("--work/--no-work", help="Run the jobs here too. [default: on SQLite only]")
    ] = None,
    processes: Annotated[int, typer.Option(min=1, max=256, help="How many processes share the port.")] = 1,
    access_log: Annotated[bool, typer.Option(help="Log each request's route, status and time.")] = True,
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    db: Db = None,
) -> None:
    """Serve the store over HTTP, to holders of a token."""
    try:
        from quoth.server import running
    except ModuleNotFoundError as error:
        raise InputError(f"`quoth serve` needs {error.name}: {how_to_install('server')}") from None
    if is_service(location := store_location(db)):
        raise InputError("`quoth serve` needs a SQLite path or a postgresql:// URL, not another service's URL")
    if work is None:
        work = not location.startswith(("postgres://", "postgresql://", "postgresql+"))
    settings = {"provider": provider, "model": model, "base_url": base_url}
    with open_store(location, **settings) as store:  # so that a bad store or setting is one clear line
        has_token = not all(token.revoked_at for token in store.tokens())
    with running.listen(host, port) as listener:
        output.note(f"Serving at {running.url_of(listener)}")
        if not work:
            output.note("The jobs are left to `quoth work --watch`.")
        if not has_token:
            output.note("There is no token yet: make one with `quoth token create`.")
        service = running.Service(location=location, settings=settings, work=work, access_log=access_log)
        running.run(service, listener, processes)
