"""Commands for entities and vocabulary."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from quoth.cli import output
from quoth.cli.common import DEFAULT, Audience, Db, Json, Org, SpaceName, open_space, read_text
from quoth.errors import InputError, NotFoundError

if TYPE_CHECKING:
    from quoth import Entity, Space

VocabularyFormat = Literal["whisper", "hotwords", "json"]
NAMES_TAKEN = {"list": 0, "show": 1, "rename": 2, "merge": 2}


def entities(
    action: Annotated[Literal["list", "show", "rename", "merge"], typer.Argument(help="What to do.")] = "list",
    names: Annotated[
        list[str] | None, typer.Argument(help="show ENTITY, rename ENTITY NAME, or merge ENTITY INTO.")
    ] = None,
    audience: Audience = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """List, show, rename or merge people, AIs, organisations and places."""
    names = names or []
    if len(names) != NAMES_TAKEN[action]:
        raise InputError(f"`entities {action}` takes {output.counted(NAMES_TAKEN[action], 'name')}")
    with open_space(db, space, org) as target:
        if action in ("rename", "merge"):
            (target.rename_entity if action == "rename" else target.merge_entities)(*names)
        found = [entity for entity in target.entities(audience=audience) if not names or _is_called(entity, names[-1])]
        if action == "show":
            _show(target, found, audience, as_json)
        else:
            _list(found, as_json)


def _is_called(entity: "Entity", name: str) -> bool:
    return name.casefold() in map(str.casefold, (entity.id, entity.name, *entity.aliases, *entity.speaker_ids))


def _list(found: list["Entity"], as_json: bool) -> None:
    if as_json:
        output.print_json(found)
        return
    rows = ((e.id, e.name, e.kind, e.mentions, ", ".join(dict.fromkeys(e.aliases + e.speaker_ids))) for e in found)
    output.table(("id", "name", "kind", "mentions", "also"), rows, empty="No entities here.", wrap=("name", "also"))


def _show(target: "Space", found: list["Entity"], audience: list[str] | None, as_json: bool) -> None:
    if not found:
        raise NotFoundError("there is no entity with that id or name")
    if len(found) > 1:
        raise InputError(f"several entities have that name; give one of the ids {', '.join(e.id for e in found)}")
    (entity,) = found
    try:
        about = target.memories(subject=next(iter(entity.speaker_ids), entity.name), status=None, audience=audience)
    except InputError:  # a first name that several people have, and that no memory is about
        about = []
    named = [] if entity.speaker_ids else target.memories(contains=entity.name, status=None, audience=audience)
    memories = list({memory.id: memory for memory in about + named}.values())
    if as_json:
        output.print_json({"entity": entity, "memories": memories})
    else:
        _list(found, as_json)
        output.say("")
        output.memory_table(memories, as_json, "Nothing is remembered about this entity.")


def vocabulary(
    format_: Annotated[
        VocabularyFormat | None, typer.Option("--format", help="For a speech service. Default: a table.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Write this file instead of printing.")] = None,
    correct: Annotated[
        str | None, typer.Option(help="Print this transcript (or -) with its mishearings corrected.")
    ] = None,
    audience: Audience = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """List the names and jargon that were learned, or export them for speech recognition."""
    from quoth import vocabulary as formats

    with open_space(db, space, org) as target:
        words = target.vocabulary(audience=audience)
    format_ = "json" if as_json else format_
    if correct is not None:
        output.say(formats.correct_transcript(read_text(correct), words).rstrip("\n"))
    elif out is not None:
        formats.write_file(out, words, format_ or "whisper")
    elif format_ == "json":
        output.print_json(words)
    elif format_ is not None:
        output.say(formats.whisper_prompt(words) if format_ == "whisper" else "\n".join(formats.hotwords(words)))
    else:
        rows = ((w.word, w.kind, w.count, ", ".join(w.misheard_as)) for w in words)
        output.table(
            ("word", "kind", "count", "misheard as"), rows, empty="No words learned yet.", wrap=("misheard as",)
        )
