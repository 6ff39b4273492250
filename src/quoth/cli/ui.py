"""The command that opens the review page."""

from typing import Annotated

import typer

from quoth.cli import output
from quoth.cli.common import DEFAULT, BaseUrl, Db, Model, Org, Provider, open_store
from quoth.errors import InputError, how_to_install


def ui(
    space: Annotated[str | None, typer.Option(envvar="QUOTH_SPACE", help="Start in this space.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes a free one.")] = 0,
    browser: Annotated[bool, typer.Option("--open/--no-open", help="Open the link in a browser.")] = True,
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    org: Org = DEFAULT,
    db: Db = None,
) -> None:
    """See and fix what is remembered, in a browser on this machine."""
    import threading
    import webbrowser

    try:
        from quoth.server import running
        from quoth.server.ui.local import LocalPage
    except ModuleNotFoundError as error:
        raise InputError(f"`quoth ui` needs {error.name}: {how_to_install('server')}") from None
    settings = {"provider": provider, "model": model, "base_url": base_url}
    with open_store(db, **settings) as store, running.listen("127.0.0.1", port) as listener:
        spaces = store.spaces() if space is None else [store.space(space, org=org)]
        start = {"to": "memories", "space": spaces[0].name, "org": spaces[0].org} if len(spaces) == 1 else {}
        page = LocalPage(store, listener, start, lambda link: output.note(f"Signed in. For another browser: {link}"))
        output.note("Open this link, which works once. Ctrl+C stops the page.")
        print(page.link, flush=True)
        if browser:  # in a thread, since some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=(page.link,), daemon=True).start()
        page.run()
