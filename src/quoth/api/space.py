"""One body of memory. Every front end goes through this class and `Store`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, get_args

from quoth.api import arguments
from quoth.api.runtime import Runtime
from quoth.api.views import briefs, memories, names, profiles, sessions, tasks
from quoth.api.views.reader import Reader
from quoth.errors import InputError, NotFoundError
from quoth.intake.limits import checked_count, checked_name
from quoth.records import (
    Brief,
    Entity,
    Erasure,
    Explanation,
    Hit,
    Label,
    Listener,
    Memory,
    Message,
    Profile,
    Receipt,
    Session,
    SpaceConfig,
    Status,
    Surface,
    SyncReport,
    Task,
    Visibility,
    Word,
)
from quoth.records.extraction import Basis
from quoth.records.gate import checked_audience, rank_of
from quoth.records.times import When, micros, parse_time
from quoth.storage import spaces

if TYPE_CHECKING:
    from quoth.api.writer import Target, Writer

Audience = Iterable[str] | None


class Space:
    """Get one from `Store.space`. It comes into being with its first write.

    Every read takes `audience`: the speaker ids of all who will hear the answer, or None for the owner's own view.
    """

    def __init__(self, runtime: Runtime, name: str, org: str) -> None:
        self._runtime = runtime
        self.name, self.org = checked_name(name, "the space's name"), checked_name(org, "the org")

    def __repr__(self) -> str:
        return f"Space({self.name!r}, org={self.org!r})"

    @property
    def _writer(self) -> "Writer":
        from quoth.api.writer import Writer  # a process that only reads never loads the stages that write

        return Writer(self._runtime, self.org, self.name)

    @contextmanager
    def _reading(self, audience: Audience) -> Iterator[Reader]:
        listeners = checked_audience(audience)
        with self._runtime.db.read() as conn:
            space = spaces.find_or_blank(conn, self.org, self.name)
            if "terms" not in space.stale_parts():
                yield Reader(conn, space, spaces.gate_for(conn, space, listeners))
                return
        self._runtime.refresh_terms(self.org, self.name)
        with Space._reading(self, listeners) as reader:
            yield reader

    def add(
        self,
        messages: Any,
        *,
        session: str | None = None,
        surface: Surface = "chat",
        participants: Iterable[str] | None = None,
        wait: bool = True,
    ) -> Receipt:
        """Store a string, a message or a list of them, and extract memories. With `wait=False`, only store."""
        arguments.one_of(surface, "surface", get_args(Surface))
        return self._writer.add(
            messages, arguments.optional_name(session, "session"), surface, arguments.participants(participants), wait
        )

    def end(self, session: str, *, wait: bool = True) -> Receipt:
        """Complete a session: extract what is pending, and take the minutes of a meeting or team chat."""
        return self._writer.end(checked_name(session, "session"), wait)

    def remember(
        self,
        content: str,
        *,
        session: str | None = None,
        id: str | None = None,
        at: When | None = None,
        name: str | None = None,
        speaker_id: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        subject: str | None = None,
        category: str | None = None,
        labels: Sequence[Label] | None = None,
        confidence: float | None = None,
        basis: Basis | None = None,
        valid_from: When | None = None,
        valid_until: When | None = None,
        visibility: Visibility | None = None,
        pinned: bool = False,
        participants: Iterable[str] | None = None,
        evidence: Sequence[Mapping[str, Any]] = (),
    ) -> Memory:
        """Keep a finished memory as it is given. It cites `evidence`, or else this call, which is logged as a message.

        The same `id` and content again change nothing, and raise `ForgottenError` once the memory is forgotten.
        """
        message = {"content": content, "id": id, "at": at, "name": name, "speaker_id": speaker_id, "metadata": metadata}
        fields: dict[str, Any] = {"subject": subject, "category": category, "labels": labels, "confidence": confidence}
        fields |= {"basis": basis, "valid_from": valid_from, "valid_until": valid_until}
        memory_id = self._writer.remember(
            message,
            fields,
            session=arguments.optional_name(session, "session"),
            visibility=None if visibility is None else rank_of(visibility),
            pinned=bool(pinned),
            participants=arguments.participants(participants),
            evidence=evidence,
        )
        return self.get(memory_id)

    def correct(
        self,
        id: str,
        content: str,
        *,
        name: str | None = None,
        speaker_id: str | None = None,
        audience: Audience = None,
    ) -> Memory:
        """Supersede a memory with the right wording, which is returned. The old one stays in its history."""
        message, listeners = {"content": content, "name": name, "speaker_id": speaker_id}, checked_audience(audience)
        return self.get(self._writer.correct(checked_name(id, "id"), message, listeners))

    def update(
        self,
        id: str,
        *,
        visibility: Visibility | None = None,
        pinned: bool | None = None,
        status: Status | None = None,
        audience: Audience = None,
    ) -> Memory:
        """Change who may hear a memory, pin it, or set it `active`, `completed` or `archived`.

        `superseded` only takes back a status that was set on a memory which something had replaced.
        """
        if pinned is not None and not isinstance(pinned, bool):
            raise InputError("pinned must be true or false")
        rank = None if visibility is None else rank_of(visibility)
        return self._writer.update(checked_name(id, "id"), rank, pinned, status, checked_audience(audience))

    def forget(
        self,
        id: str | None = None,
        *,
        ids: Sequence[str] | None = None,
        session: str | None = None,
        speaker: str | None = None,
        skill: str | None = None,
        everything: bool = False,
        dry_run: bool = False,
        audience: Audience = None,
    ) -> Erasure:
        """Erase one memory, a session, a speaker (by speaker id), an app's syncs, or the whole space, for good.

        `ids` erases several memories at once, or none if one is unknown. With `dry_run`, nothing changes, and the
        result lists the words and the memories that would go.
        """
        if not isinstance(dry_run, bool):
            raise InputError("dry_run must be true or false")
        given = {"id": id, "session": session, "speaker": speaker, "skill": skill}
        named: dict[str, Target] = {
            what: checked_name(value, what) for what, value in given.items() if value is not None
        }
        if ids is not None:
            named["ids"] = arguments.memory_ids(ids)
        if len(named) + (everything is True) != 1:
            raise InputError("forget takes exactly one of an id, ids, session, speaker, skill and everything=True")
        what, target = next(iter(named.items()), ("everything", ""))
        if (erasure := self._writer.forget(what, target, checked_audience(audience), dry_run=dry_run)) is None:
            is_memory = what in ("id", "ids")
            raise NotFoundError("there is no memory with that id" if is_memory else f"this space has no such {what}")
        return erasure

    def sync(self, skill: str, payload: Any, *, wait: bool = True) -> SyncReport:
        """Turn an app's data into five bounded documents of working memory, and entries that can be recalled."""
        return self._writer.sync(skill, payload, wait)

    def reextract(self, *, dry_run: bool = False, wait: bool = True) -> Receipt:
        """Derive the memories again with the current extractor. `Receipt.calls` says how many model calls it takes."""
        return self._writer.reextract(dry_run, wait)

    def trust(self, speaker_id: str) -> None:
        """Let this listener hear `trusted` memories from conversations that they were not part of."""
        self._writer.set_trust(checked_name(speaker_id, "speaker_id"), True)

    def untrust(self, speaker_id: str) -> None:
        """Take a listener off the trusted list."""
        self._writer.set_trust(checked_name(speaker_id, "speaker_id"), False)

    def configure(
        self,
        *,
        instructions: str | None = None,
        categories: Sequence[str] | None = None,
        timezone: str | None = None,
        default_visibility: Mapping[str, Visibility] | None = None,
    ) -> SpaceConfig:
        """Change the given settings of this space. `default_visibility` sets speakers' standing defaults, by id."""
        self._writer.configure(
            arguments.config(instructions, categories, timezone), arguments.defaults(default_visibility)
        )
        return self.config()

    def config(self) -> SpaceConfig:
        """This space's own settings."""
        with self._reading(None) as reader:
            return reader.config(self._runtime.settings.timezone)

    def rename_entity(self, entity: str, name: str) -> None:
        """Give an entity (by id or name) another name, in every memory and as the speaker of its messages."""
        self._writer.rename_entity(checked_name(entity, "entity"), " ".join(checked_name(name, "name").split()))

    def merge_entities(self, entity: str, into: str) -> None:
        """Make two entities one, under the name of `into`."""
        self._writer.merge_entities(checked_name(entity, "entity"), checked_name(into, "into"))

    def recall(
        self,
        query: str,
        *,
        k: int = 10,
        min_score: float = 0.0,
        as_of: When | None = None,
        now: When | None = None,
        where: Mapping[str, Any] | None = None,
        agent: str | None = None,
        also: Iterable[str] = (),
        audience: Audience = None,
    ) -> list[Hit]:
        """The best `k` memories, source messages and synced entries. `also` names more spaces of this org to search."""
        with self._reading(audience := checked_audience(audience)) as reader:
            asked = arguments.query(query, k, min_score, as_of, now, where, agent, self._runtime.zone_of(reader.space))
            hits = self._runtime.recaller.recall(reader.conn, reader.scopes(arguments.spaces(also), audience), asked)
            with_apps = self._runtime.settings.working_memory_enabled
            hits = reader.with_app_hits(hits, asked, self._runtime.encoder) if with_apps else hits
            return [hit for hit in hits if hit.score >= asked.min_score]

    def context(
        self,
        query: str,
        *,
        budget: int = 1000,
        profile: bool = False,
        k: int = 50,
        min_score: float = 0.0,
        as_of: When | None = None,
        now: When | None = None,
        where: Mapping[str, Any] | None = None,
        agent: str | None = None,
        also: Iterable[str] = (),
        audience: Audience = None,
    ) -> str:
        """A dated, attributed block for a prompt, within `budget` tokens. It is empty when nothing is relevant.

        With `profile`, it starts with this space's profile, whatever the query.
        """
        options: dict[str, Any] = {"budget": budget, "profile": profile, "k": k, "min_score": min_score, "as_of": as_of}
        return self.explain(query, now=now, where=where, agent=agent, also=also, audience=audience, **options).text

    def explain(
        self,
        query: str,
        *,
        budget: int = 1000,
        profile: bool = False,
        k: int = 50,
        min_score: float = 0.0,
        as_of: When | None = None,
        now: When | None = None,
        where: Mapping[str, Any] | None = None,
        agent: str | None = None,
        also: Iterable[str] = (),
        audience: Audience = None,
    ) -> Explanation:
        """The block that `context` gives for the same arguments, with the reason for each of its lines."""
        checked_count(budget, "budget", arguments.MAX_BUDGET)
        if not isinstance(profile, bool):
            raise InputError("profile must be true or false")
        with self._reading(audience := checked_audience(audience)) as reader:
            asked = arguments.query(query, k, min_score, as_of, now, where, agent, self._runtime.zone_of(reader.space))
            scopes = reader.scopes(arguments.spaces(also), audience)
            with_apps = self._runtime.settings.working_memory_enabled and as_of is None and not where
            apps = partial(reader.app_section, now=asked.now) if with_apps else None
            opening = profiles.opening(reader, asked, budget) if profile else []
            return self._runtime.recaller.context(reader.conn, scopes, asked, budget, apps, opening)

    def profile(
        self, subject: str | None = None, *, budget: int = 300, as_of: When | None = None, audience: Audience = None
    ) -> Profile:
        """Who someone is now, or how a project works, within `budget` tokens. What must not be missed comes first.

        `subject` is a name or a speaker id. The default is the space's main speaker, or the project.
        """
        checked_count(budget, "budget", arguments.MAX_BUDGET)
        name = arguments.optional_name(subject, "subject")
        with self._reading(audience) as reader:
            return profiles.profile(reader, name, budget, arguments.as_of(as_of, self._runtime.zone_of(reader.space)))

    def tasks(
        self,
        *,
        owner: str | None = None,
        status: Status | None = "active",
        due_by: When | None = None,
        as_of: When | None = None,
        audience: Audience = None,
    ) -> list[Task]:
        """The tasks of every session, the soonest due first. `status=None` lists all, and `due_by` includes its day."""
        arguments.one_of(status, "status", (*get_args(Status), None))
        name = arguments.optional_name(owner, "owner")
        with self._reading(audience) as reader:
            zone = self._runtime.zone_of(reader.space)
            last_day = None if due_by is None else parse_time(due_by, "due_by", zone).date()
            return tasks.listed(reader, name, status, last_day, arguments.as_of(as_of, zone))

    def memories(
        self,
        *,
        session: str | None = None,
        category: str | None = None,
        subject: str | None = None,
        status: Status | None = "active",
        contains: str | None = None,
        entity: str | None = None,
        naming: str | None = None,
        as_of: When | None = None,
        limit: int | None = None,
        after: str | None = None,
        newest_first: bool = False,
        audience: Audience = None,
    ) -> list[Memory]:
        """Oldest first. `status=None` lists all; `after` is the id of the last memory of the page before.

        `entity` keeps those about the entity with this id, and `naming` those that hold a name as whole words.
        """
        arguments.one_of(status, "status", (*get_args(Status), None))
        given = {
            "session": session,
            "category": category,
            "subject": subject,
            "contains": contains or None,
            "entity": entity,
            "naming": naming,
            "after": after,
        }
        texts = {what: arguments.optional_name(value, what) for what, value in given.items()}
        with self._reading(audience) as reader:
            moment = arguments.as_of(as_of, self._runtime.zone_of(reader.space))
            wanted = memories.Filter(
                **texts, status=status, as_of=micros(moment) if moment else None, newest_first=newest_first
            )
            return list(islice(memories.listed(reader, wanted), arguments.limit(limit)))

    def get(self, id: str, *, audience: Audience = None) -> Memory:
        """One memory, with all of its evidence."""
        with self._reading(audience) as reader:
            return reader.require(checked_name(id, "id"))[1]

    def history(self, id: str, *, audience: Audience = None) -> list[Memory]:
        """The memory with what it replaced and what replaced it, oldest first."""
        with self._reading(audience) as reader:
            return memories.history(reader, checked_name(id, "id"))

    def messages(
        self, session: str | None = None, *, limit: int | None = None, offset: int = 0, audience: Audience = None
    ) -> list[Message]:
        """The stored messages of one session or of all, oldest first."""
        name, most = arguments.optional_name(session, "session"), arguments.limit(limit)
        with self._reading(audience) as reader:
            return list(sessions.listed_messages(reader, name, arguments.limit(offset, "offset") or 0, most))

    def sessions(
        self,
        *,
        id: str | None = None,
        prefixes: Sequence[str] = (),
        limit: int | None = None,
        audience: Audience = None,
    ) -> list[Session]:
        """The latest first, or only the one with this `id`. With `prefixes`, only those whose id starts with one."""
        starts = arguments.names(prefixes, "prefixes", arguments.MAX_CONDITIONS)
        with self._reading(audience) as reader:
            return sessions.listed(reader, arguments.optional_name(id, "id"), arguments.limit(limit), starts)

    def brief(self, session: str, *, audience: Audience = None) -> Brief:
        """The decisions, action items, disputes and open questions of a meeting or team chat."""
        with self._reading(audience) as reader:
            return briefs.brief(reader, checked_name(session, "session"))

    def digest(self, session: str, *, audience: Audience = None) -> list[Memory]:
        """A session's most important memories: up to 6 of a 1:1 chat, else up to 8 for each participant."""
        with self._reading(audience) as reader:
            return memories.digest(reader, checked_name(session, "session"))

    def entities(self, *, limit: int | None = None, audience: Audience = None) -> list[Entity]:
        """The people, assistants, organizations and places that the space knows of, the most mentioned first."""
        with self._reading(audience) as reader:
            return names.listed_entities(reader, limit=arguments.limit(limit))

    def listeners(self) -> list[Listener]:
        """The people who have spoken here or are trusted, by name. Their ids are what `audience` takes."""
        with self._reading(None) as reader:
            return names.listeners(reader)

    def vocabulary(self, *, audience: Audience = None) -> list[Word]:
        """Names and rare words, for a speech recogniser."""
        with self._reading(audience) as reader:
            return names.vocabulary(reader)

    def working_memory(self, *, audience: Audience = None) -> dict[str, str]:
        """The documents made from app syncs, by key."""
        with self._reading(audience) as reader:
            return reader.app_documents() if self._runtime.settings.working_memory_enabled else {}

    def export(self, *, audience: Audience = None) -> list[dict[str, Any]]:
        """JSON records for `Store.restore`. With an audience, just the messages and memories that it may hear."""
        from quoth.api import transfer

        with self._reading(audience) as reader:
            if not reader.gate.is_owner:
                return list(transfer.export_view(reader))
            return list(transfer.export(reader.conn, [reader.space] if reader.space.id else []))
