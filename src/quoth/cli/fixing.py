"""Commands that correct, adjust and erase, and that set who may hear what."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from quoth.cli import output
from quoth.cli.common import DEFAULT, Db, Json, MemoryId, Org, SpaceName, Yes, confirm, open_space, open_store, pairs
from quoth.errors import InputError, NotFoundError
from quoth.records import Erasure

if TYPE_CHECKING:
    from quoth.api.space import Space
    from quoth.api.store import Store

SpeakerId = Annotated[str, typer.Argument(help="A speaker id.")]


def correct(
    id_: MemoryId,
    content: Annotated[str, typer.Argument(help="The right wording, as one standalone sentence.")],
    name: Annotated[str | None, typer.Option(help="Who makes the correction.")] = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Replace a memory with the right one, keeping its history."""
    with open_space(db, space, org) as target:
        output.one_memory(target.correct(id_, content, name=name), as_json)


def update(
    id_: MemoryId,
    visibility: Annotated[Literal["public", "trusted", "private"] | None, typer.Option(help="Who may hear it.")] = None,
    pin: Annotated[bool | None, typer.Option("--pin/--unpin", help="Whether it comes first in every context.")] = None,
    status: Annotated[Literal["active", "completed", "archived"] | None, typer.Option(help="Its status.")] = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Change a memory's visibility, pin or status."""
    if (visibility, pin, status) == (None, None, None):
        raise InputError("give --visibility, --pin, --unpin or --status")
    with open_space(db, space, org) as target:
        output.one_memory(target.update(id_, visibility=visibility, pinned=pin, status=status), as_json)


def forget(
    id_: Annotated[str | None, typer.Argument(metavar="[ID]", help="One memory's id.")] = None,
    session: Annotated[str | None, typer.Option(help="A whole session.")] = None,
    speaker: Annotated[str | None, typer.Option(help="All that this speaker id said, and all about them.")] = None,
    all_spaces: Annotated[
        bool, typer.Option("--all-spaces", help="With --speaker: in every space of the org.")
    ] = False,
    skill: Annotated[str | None, typer.Option(help="An app's syncs and working memory.")] = None,
    everything: Annotated[bool, typer.Option("--everything", help="The whole space.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would go, and change nothing.")] = False,
    yes: Yes = False,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Erase a memory, a session, a speaker, an app's data or a space, for good."""
    named = {
        "memory": id_,
        "session": session,
        "speaker": speaker,
        "app": skill,
        "space": space if everything else None,
    }
    chosen = [f"the {what} {name!r}" for what, name in named.items() if name is not None]
    if len(chosen) != 1 or (all_spaces and speaker is None):
        raise InputError(
            "give one of an ID, --session, --speaker (with or without --all-spaces), --skill and --everything"
        )
    with open_store(db) as store:
        target = store.space(space, org=org)
        if not dry_run and (id_ is None or _is_summary(target, id_)):
            confirm(
                f"This erases {chosen[0]}{' in every space' if all_spaces else ''}, with all its memories, for good.",
                yes,
            )
        if all_spaces and speaker is not None:
            erased = _preview_everywhere(store, speaker, org) if dry_run else store.forget(speaker=speaker, org=org)
        else:
            erased = target.forget(
                id_, session=session, speaker=speaker, skill=skill, everything=everything, dry_run=dry_run
            )
    if as_json:
        output.print_json(erased)
    else:
        _report(erased, dry_run)


def _is_summary(space: "Space", memory_id: str) -> bool:
    try:
        return space.get(memory_id).key == "summary"
    except NotFoundError:
        return False  # `forget` says so itself, unless it has an earlier try to finish


def _preview_everywhere(store: "Store", speaker: str, org: str) -> Erasure:
    found = []
    for space in store.spaces(org=org):
        with suppress(NotFoundError):
            found.append(space.forget(speaker=speaker, dry_run=True))
    if not found:
        raise NotFoundError("this org has no such speaker")
    return Erasure(
        memories=sum(each.memories for each in found),
        messages=sum(each.messages for each in found),
        doubtful=[cited for each in found for cited in each.doubtful],
        quotes=[cited for each in found for cited in each.quotes],
        contents=[content for each in found for content in each.contents],
    )


def _report(erased: Erasure, dry_run: bool) -> None:
    memories, messages = output.counted(erased.memories, "memory"), output.counted(erased.messages, "message")
    output.say(f"{'Would erase' if dry_run else 'Erased'} {memories}, and text in {messages}.")
    for cited in erased.quotes:
        output.say(output.one_line(f"- {cited.speaker}, in {cited.session}: {cited.quote}"))
    if erased.doubtful:
        output.say("These words stay, and may tell the same:")
    for cited in erased.doubtful:
        output.say(output.one_line(f"- {cited.speaker}, in {cited.session}: {cited.quote}"))


def trust(
    speaker_id: SpeakerId, db: Db = None, space: SpaceName = DEFAULT, org: Org = DEFAULT, as_json: Json = False
) -> None:
    """Let a listener hear the space's trusted memories."""
    with open_space(db, space, org) as target:
        target.trust(speaker_id)
        _print_trusted(target.config().trusted, as_json)


def untrust(
    speaker_id: SpeakerId, db: Db = None, space: SpaceName = DEFAULT, org: Org = DEFAULT, as_json: Json = False
) -> None:
    """Take a listener off the trusted list."""
    with open_space(db, space, org) as target:
        target.untrust(speaker_id)
        _print_trusted(target.config().trusted, as_json)


def _print_trusted(trusted: list[str], as_json: bool) -> None:
    if as_json:
        output.print_json(trusted)
    else:
        output.say(f"trusted: {', '.join(trusted) or 'nobody'}")


def configure(
    instructions: Annotated[str | None, typer.Option(help="What an LLM should keep in this space.")] = None,
    category: Annotated[list[str] | None, typer.Option(help="A category of its own. Repeatable.")] = None,
    timezone: Annotated[str | None, typer.Option(help="The zone of times that have no offset.")] = None,
    default_visibility: Annotated[list[str] | None, typer.Option(help="SPEAKER_ID=VISIBILITY. Repeatable.")] = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Show or change a space's own settings."""
    changes: dict[str, Any] = {"instructions": instructions, "categories": category, "timezone": timezone}
    changes["default_visibility"] = pairs(default_visibility, "--default-visibility")
    with open_space(db, space, org) as target:
        config = (
            target.configure(**changes) if any(value is not None for value in changes.values()) else target.config()
        )
    if as_json:
        output.print_json(config)
    else:
        output.table(("setting", "value"), vars(config).items(), empty="", wrap=("value",))
