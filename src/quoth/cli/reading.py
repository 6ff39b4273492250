"""Commands that search and list."""

from typing import Annotated, Literal

import typer

from quoth.cli import output
from quoth.cli.common import DEFAULT, AsOf, Audience, Db, Json, MemoryId, Org, SpaceName, conditions, open_space

Query = Annotated[str, typer.Argument(help="A question, or a few words.")]
MinScore = Annotated[float, typer.Option(help="Leave out hits that score less, from 0 to 1.")]
Now = Annotated[str | None, typer.Option(help='The time from which "last week" is counted.')]
Where = Annotated[
    list[str] | None,
    typer.Option(help="KEY=VALUE in a message's metadata, or with !=, >, >=, < or <=. Repeat a KEY= for a choice."),
]
Agent = Annotated[str | None, typer.Option(help="One agent's view: its own memories and the team's.")]
Also = Annotated[list[str] | None, typer.Option(help="Another space to search too. Repeatable.")]
Session = Annotated[str | None, typer.Option(help="Only from this session.")]
Limit = Annotated[int | None, typer.Option(help="At most this many.")]
StatusOrAll = Literal["active", "superseded", "consolidated", "completed", "archived", "all"]


def recall(
    query: Query,
    k: Annotated[int, typer.Option("--k", "-k", help="How many hits.")] = 10,
    min_score: MinScore = 0.0,
    as_of: AsOf = None,
    now: Now = None,
    where: Where = None,
    agent: Agent = None,
    also: Also = None,
    audience: Audience = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Find memories and source messages, best first."""
    with open_space(db, space, org) as target:
        hits = target.recall(
            query,
            k=k,
            min_score=min_score,
            as_of=as_of,
            now=now,
            where=conditions(where),
            agent=agent,
            also=also or (),
            audience=audience,
        )
    if as_json:
        output.print_json(hits)
        return
    for number, hit in enumerate(hits, 1):
        cited = hit.evidence[0]
        source = ", ".join(filter(None, (cited.speaker, output.day(cited.at), cited.json_path)))
        output.say(f"{number:>2}. {output.one_line(hit.text)}" + ("  (outdated)" if hit.outdated else ""))
        quoted = f"“{cited.quote}” — {source}  [{hit.memory.id}]" if hit.memory else f"— {source}"
        output.say(f"    {output.one_line(quoted)}")
    if not hits:
        output.note("Nothing relevant is remembered.")


def context(
    query: Query,
    budget: Annotated[int, typer.Option(help="The most tokens that the block may take.")] = 1000,
    min_score: MinScore = 0.0,
    profile: Annotated[bool, typer.Option("--profile", help="Start with the profile.")] = False,
    as_of: AsOf = None,
    now: Now = None,
    where: Where = None,
    agent: Agent = None,
    also: Also = None,
    audience: Audience = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Print a block of relevant memory for a prompt, or nothing."""
    with open_space(db, space, org) as target:
        block = target.context(
            query,
            budget=budget,
            min_score=min_score,
            profile=profile,
            as_of=as_of,
            now=now,
            where=conditions(where),
            agent=agent,
            also=also or (),
            audience=audience,
        )
    if as_json:
        output.print_json({"context": block})
    elif block:
        output.say(block)


def profile(
    subject: Annotated[str | None, typer.Argument(help="A name or speaker id, if not the main speaker.")] = None,
    budget: Annotated[int, typer.Option(help="The most tokens that the block may take.")] = 300,
    as_of: AsOf = None,
    audience: Audience = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Print who someone is, or how a project works, as a block for a prompt."""
    with open_space(db, space, org) as target:
        found = target.profile(subject, budget=budget, as_of=as_of, audience=audience)
    if as_json:
        output.print_json(found)
    elif found.text:
        output.say(found.text)
    else:
        output.note("There is nothing lasting to show.")


def tasks(
    owner: Annotated[str | None, typer.Option(help="Only those of this name or speaker id.")] = None,
    status: Annotated[StatusOrAll, typer.Option(help="Only with this status.")] = "active",
    due_by: Annotated[str | None, typer.Option(help="Only those due on or before this ISO date.")] = None,
    as_of: AsOf = None,
    audience: Audience = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """List the tasks of every session, the soonest due first."""
    with open_space(db, space, org) as target:
        wanted = None if status == "all" else status
        found = target.tasks(owner=owner, status=wanted, due_by=due_by, as_of=as_of, audience=audience)
    if as_json:
        output.print_json(found)
        return
    rows = ((task.id, task.owner, task.deadline or "", task.status, task.text) for task in found)
    output.table(("id", "owner", "due", "status", "task"), rows, empty="No such tasks here.", wrap=("owner", "task"))


def memories(
    session: Session = None,
    category: Annotated[str | None, typer.Option(help="Only this category.")] = None,
    subject: Annotated[str | None, typer.Option(help="Only about this name, part of a name, or speaker id.")] = None,
    status: Annotated[StatusOrAll, typer.Option(help="Only with this status.")] = "active",
    contains: Annotated[str | None, typer.Option(help="Only with these words.")] = None,
    as_of: AsOf = None,
    limit: Limit = None,
    audience: Audience = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """List memories, oldest first."""
    with open_space(db, space, org) as target:
        found = target.memories(
            session=session,
            category=category,
            subject=subject,
            status=None if status == "all" else status,
            contains=contains,
            as_of=as_of,
            limit=limit,
            audience=audience,
        )
    output.memory_table(found, as_json, "No memories here. `quoth ingest PATH` reads a conversation.")


def show(
    id_: MemoryId,
    audience: Audience = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Show a memory with its quotes highlighted in their messages."""
    from quoth.cli import cards

    with open_space(db, space, org) as target:
        memory = target.get(id_, audience=audience)
        if as_json:
            output.print_json(memory)
            return
        sessions = {cited.session for cited in memory.evidence}
        sources = {(m.session, m.id): m.content for name in sessions for m in target.messages(name, audience=audience)}
    cards.print_memory(memory, sources)


def history(
    id_: MemoryId,
    audience: Audience = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Show what a memory replaced and what replaced it."""
    with open_space(db, space, org) as target:
        chain = target.history(id_, audience=audience)
    if as_json:
        output.print_json(chain)
        return
    rows = (
        (m.id, output.day(m.valid_from), output.day(m.valid_until) if m.valid_until else "", m.status, m.content)
        for m in chain
    )
    output.table(("id", "from", "until", "status", "memory"), rows, empty="", wrap=("memory",))


def messages(
    session: Session = None,
    limit: Limit = None,
    audience: Audience = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """List the stored messages, oldest first."""
    with open_space(db, space, org) as target:
        found = target.messages(session, limit=limit, audience=audience)
    if as_json:
        output.print_json(found)
        return
    rows = ((output.day(m.at), m.session, m.name, m.content) for m in found)
    output.table(
        ("said", "session", "by", "message"), rows, empty="No messages here.", wrap=("session", "by", "message")
    )


def sessions(
    audience: Audience = None, db: Db = None, space: SpaceName = DEFAULT, org: Org = DEFAULT, as_json: Json = False
) -> None:
    """List the sessions, the latest first."""
    with open_space(db, space, org) as target:
        found = target.sessions(audience=audience)
    if as_json:
        output.print_json(found)
        return
    rows = ((s.id, s.surface, output.day(s.last_at), s.messages, ", ".join(s.speakers)) for s in found)
    output.table(
        ("session", "surface", "last", "messages", "speakers"),
        rows,
        empty="No sessions here.",
        wrap=("session", "speakers"),
    )


def working_memory(
    audience: Audience = None, db: Db = None, space: SpaceName = DEFAULT, org: Org = DEFAULT, as_json: Json = False
) -> None:
    """Print the documents made from app syncs."""
    with open_space(db, space, org) as target:
        documents = target.working_memory(audience=audience)
    if as_json:
        output.print_json(documents)
    elif documents:
        output.say("\n\n".join(f"{key}\n{text}" for key, text in documents.items()))
    else:
        output.note("No app has been synced. `quoth sync SKILL FILE` does that.")
