"""Commands for the service's tokens."""

from typing import Annotated, Any

import typer

from quoth.cli import output
from quoth.cli.common import DEFAULT, AnyOrg, Db, Json, Org, open_store

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Create, list and revoke the service's tokens.")


@app.command()
def create(
    scope: Annotated[
        list[str] | None, typer.Option(help="memory:read, memory:write or admin. Repeatable. [default: read and write]")
    ] = None,
    space: Annotated[list[str] | None, typer.Option(help="Only this space. Repeatable.")] = None,
    listener: Annotated[str | None, typer.Option(help="Hear and speak only as this speaker id.")] = None,
    name: Annotated[str | None, typer.Option(help="Who holds it: the name that it may be cited under.")] = None,
    db: Db = None,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Print a new token. It cannot be shown again."""
    scopes: dict[str, Any] = {"scopes": [each.strip() for given in scope for each in given.split(",")]} if scope else {}
    with open_store(db) as store:
        token = store.create_token(org=org, spaces=space or None, listener=listener, name=name, **scopes)
    if as_json:
        output.print_json(token)
    else:
        output.say(token.secret)
        output.note(f"Token {token.id}, for the org {token.org}: {', '.join(token.scopes)}. It is shown only now.")


@app.command("list")
def list_(db: Db = None, org: AnyOrg = None, as_json: Json = False) -> None:
    """List the tokens, without their secrets."""
    with open_store(db) as store:
        tokens = store.tokens(org=org)
    if as_json:
        output.print_json(tokens)
        return
    rows = (
        (
            token.id,
            token.name or "",
            token.org,
            " ".join(token.scopes),
            ", ".join(token.spaces or ["(all)"]),
            token.listener or "",
            output.day(token.created_at),
            output.day(token.revoked_at) if token.revoked_at else "",
        )
        for token in tokens
    )
    headers = ("id", "name", "org", "scopes", "spaces", "listener", "created", "revoked")
    output.table(headers, rows, empty="No tokens.", wrap=("name", "scopes", "spaces"))


@app.command()
def revoke(
    id: Annotated[str, typer.Argument(metavar="ID", help="The token's id, as `quoth token list` shows it.")],
    db: Db = None,
    org: AnyOrg = None,
    as_json: Json = False,
) -> None:
    """Revoke a token. It stops working at once, on every host."""
    with open_store(db) as store:
        token = store.revoke_token(id, org=org)
    if as_json:
        output.print_json(token)
    else:
        output.say(f"Revoked the token {token.id}.")
