"""Commands that put something in."""

from typing import Annotated, Any, Literal

import typer

from quoth.cli import output
from quoth.cli.common import (
    DEFAULT,
    BaseUrl,
    Db,
    Json,
    Model,
    NoWait,
    Org,
    Provider,
    SessionName,
    SpaceName,
    open_space,
    open_store,
    pairs,
    read_json,
    read_text,
)

Text = Annotated[str, typer.Argument(help="The words, or - to read them from standard input.")]
Name = Annotated[str | None, typer.Option(help="Who said it.")]
SpeakerId = Annotated[str | None, typer.Option(help="The speaker's id, if it is not their name.")]
Session = Annotated[str | None, typer.Option(help="The conversation that it belongs to.")]
At = Annotated[str | None, typer.Option(help="When it was said, in ISO 8601. Default: now.")]
Id = Annotated[str | None, typer.Option("--id", help="Its id in the session. The same id again stores nothing twice.")]
Meta = Annotated[list[str] | None, typer.Option("--meta", help="KEY=VALUE to keep with it. Repeatable.")]


def _words(text: str) -> str:
    return read_text("-").strip() if text == "-" else text


def add(
    text: Text,
    name: Name = None,
    role: Annotated[str, typer.Option(help="user or assistant.")] = "user",
    speaker_id: SpeakerId = None,
    session: Session = None,
    surface: Annotated[Literal["chat", "team", "meeting"], typer.Option(help="The kind of session.")] = "chat",
    participant: Annotated[list[str] | None, typer.Option(help="The id of someone who heard it. Repeatable.")] = None,
    id_: Id = None,
    at: At = None,
    meta: Meta = None,
    no_wait: NoWait = False,
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Store one message and extract its memories."""
    message = {
        "role": role,
        "content": _words(text),
        "name": name,
        "speaker_id": speaker_id,
        "id": id_,
        "at": at,
        "metadata": pairs(meta, "--meta"),
    }
    with open_space(db, space, org, provider=provider, model=model, base_url=base_url) as target:
        done = target.add(message, session=session, surface=surface, participants=participant, wait=not no_wait)
    output.receipt(done, as_json)


def remember(
    text: Text,
    name: Name = None,
    speaker_id: SpeakerId = None,
    subject: Annotated[str | None, typer.Option(help="Whom or what it is about.")] = None,
    category: Annotated[str | None, typer.Option(help="Such as fact, preference or task.")] = None,
    visibility: Annotated[Literal["public", "trusted", "private"] | None, typer.Option(help="Who may hear it.")] = None,
    pin: Annotated[bool, typer.Option("--pin", help="Put it first in every context.")] = False,
    session: Session = None,
    id_: Id = None,
    at: At = None,
    meta: Meta = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Keep a finished memory, exactly as it is given."""
    with open_space(db, space, org) as target:
        memory = target.remember(
            _words(text),
            name=name,
            speaker_id=speaker_id,
            subject=subject,
            category=category,
            visibility=visibility,
            pinned=pin,
            session=session,
            id=id_,
            at=at,
            metadata=pairs(meta, "--meta"),
        )
    output.one_memory(memory, as_json)


def end(
    session: SessionName,
    no_wait: NoWait = False,
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Complete a session: extract what is pending, and take a meeting's minutes."""
    with open_space(db, space, org, provider=provider, model=model, base_url=base_url) as target:
        output.receipt(target.end(session, wait=not no_wait), as_json)


def extract(
    session: SessionName,
    turns: Annotated[str | None, typer.Option(help="A JSON file of turns (turn_index, role, content), or -.")] = None,
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Run the batch task on a completed session."""
    given: Any = None if turns is None else read_json(turns)
    given = given["turns"] if isinstance(given, dict) and "turns" in given else given
    with open_store(db, provider=provider, model=model, base_url=base_url) as store:
        output.receipt(store.extract_session(org, space, session, given), as_json)


def sync(
    skill: Annotated[str, typer.Argument(help="The app, such as calendar.")],
    payload: Annotated[str, typer.Argument(help="A JSON file, or - for standard input.")] = "-",
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Turn an app's JSON data into working memory."""
    data = read_json(payload)
    with open_space(db, space, org) as target:
        report = target.sync(skill, data)
    if as_json:
        output.print_json(report)
    else:
        items = ", ".join(f"{count} {bucket}" for bucket, count in report.items.items())
        read = f"{report.scalars_scanned:,} values read, {report.sensitive_skipped} sensitive skipped"
        output.say(f"{report.status}: {read}; {items or 'no items'}; {report.entries:,} to recall")
        if report.entries_dropped:
            output.note(f"quoth: {report.entries_dropped:,} more entries were left out, the most remote first")
    if report.reason:
        output.note(f"quoth: {report.reason}")
    if report.status == "dead":
        raise typer.Exit(1)
