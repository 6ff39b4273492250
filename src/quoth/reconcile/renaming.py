"""Renaming and merging entities, in every message and memory that names them."""

import re
from dataclasses import replace

from quoth.errors import InputError, NotFoundError
from quoth.reconcile.changes import MemoryChanges
from quoth.reconcile.heads import head_row
from quoth.reconcile.placing import Placer
from quoth.reconcile.verdicts import Verdicts
from quoth.records.stored import Statement
from quoth.storage import entities, memories, messages, spaces, stored_memories
from quoth.storage.database import Transaction
from quoth.storage.entities import ID_PREFIX, EntityRow, MentionRow, name_lookup


def find_entity(tx: Transaction, reference: str) -> EntityRow:
    """By id, speaker id or name."""
    conn, space_id = tx.conn, tx.space.id
    found = entities.load(conn, space_id, [int(reference)] if re.fullmatch(r"[0-9]{1,18}", reference) else [])
    for lookup in (ID_PREFIX + reference, name_lookup(reference)):
        found = found or entities.load(conn, space_id, [no for _, no in entities.called(conn, space_id, [lookup])])
    if len(found) > 1:
        raise InputError(f"several entities have that name; give one of the ids {', '.join(map(str, sorted(found)))}")
    if not found:
        raise NotFoundError("there is no entity with that id or name")
    return next(iter(found.values()))


def rename(tx: Transaction, entity: EntityRow, name: str) -> None:
    """Quotes stay as they were spoken, and the old name stays an alias."""
    conn, space_id = tx.conn, tx.space.id
    named = entities.mentions_of(conn, space_id, [entity.no])
    spoken = messages.load(conn, space_id, [row.message_no for row in named if row.start == row.end])
    for message in spoken.values():
        message.speaker = name
        tx.space.renamed[message.speaker_id] = name
    messages.save(tx, spoken.values(), "speaker")
    spaces.save(conn, tx.space, "renamed")
    entities.add_uses(tx, spoken.keys(), [MentionRow(no, entity.no, name, 0, 0) for no in spoken], [])

    # A reply that says "you" was worded with the speaker's name too, so their whole sessions are read.
    nearby = {
        place.no for no in {m.session_no for m in spoken.values()} for place in messages.places(conn, space_id, no)
    }
    changes = MemoryChanges(tx)
    nearby |= {row.message_no for row in named}
    others = {row.name for row in entities.mentions_in(conn, space_id, nearby) if row.entity_no != entity.no}
    old = _old_name(entity.name, {name, *others})
    cited = changes.citing(nearby)
    changes.rewrite([new for said in cited if (new := _reworded(said, entity.no, old, name))])
    summary_ids = {d.summary_id for d in changes.load({said.memory_id for said in cited}) if d.summary_id}
    changes.flush()
    for summary in stored_memories.load(conn, space_id, summary_ids).values():
        summary.summary = old.sub(lambda _: name, summary.summary or "")
        memories.save_heads(tx, [head_row(summary, tx.next_no())])

    entity.name, entity.named_by_owner = name, True
    entities.save(tx, entity)
    entities.add_aliases(
        tx, {(name_lookup(name), entity.no)}.difference(entities.aliases_of(conn, space_id, [entity.no]))
    )
    tx.start_epoch()


def _old_name(old: str, kept: set[str]) -> re.Pattern[str]:
    """Finds it as whole words, except within a longer name that is `kept`: renaming "Ann" leaves "Ann Lee" alone."""
    whole = rf"(?<!\w){re.escape(old)}(?!\w)"
    exceptions = ""
    for longer in sorted(kept - {old}):
        if within := re.search(whole, longer):
            before, rest = re.escape(longer[: within.start()]), re.escape(longer[within.start() :])
            exceptions += rf"(?!(?<={before}){rest}(?!\w))"
    return re.compile(exceptions + whole)


def _reworded(said: Statement, entity_no: int, old: re.Pattern[str], name: str) -> Statement | None:
    def renamed(text: str) -> str:
        return old.sub(lambda _: name, text)

    claim, item = said.claim, said.claim.item
    subject = name if said.subject_no == entity_no else renamed(claim.subject)
    if subject == claim.subject and not old.search(claim.content):
        return None
    item = item and replace(item, text=renamed(item.text), topic=renamed(item.topic))
    reworded = replace(claim, subject=subject, content=renamed(claim.content), value=renamed(claim.value), item=item)
    # Words that hold the old name would not be read this way again, so extraction must leave the statement alone.
    was_spoken = any(old.search(cited.message.content) for cited in said.passages)
    return replace(said, claim=reworded, locked=said.locked or was_spoken)


def merge_entities(tx: Transaction, source: EntityRow, target: EntityRow, verdicts: Verdicts) -> None:
    """The source's memories are weighed again, so that they reinforce and supersede the target's."""
    if source.no == target.no:
        raise InputError("an entity cannot be merged with itself")
    conn, space_id = tx.conn, tx.space.id
    rename(tx, source, target.name)
    named = entities.mentions_of(conn, space_id, [source.no])
    lookups = {(lookup, target.no) for lookup, _ in entities.aliases_of(conn, space_id, [source.no])}
    entities.remove(tx, [source.no])
    entities.add_uses(tx, {row.message_no for row in named}, [row._replace(entity_no=target.no) for row in named], [])
    entities.add_aliases(tx, lookups.difference(entities.aliases_of(conn, space_id, [target.no])))

    changes = MemoryChanges(tx)
    theirs = changes.load(stored_memories.ids_about(conn, space_id, [source.no]))
    changes.rewrite([replace(said, subject_no=target.no) for stored in theirs for said in stored.statements])
    memories.remove_handles(tx, [stored.id for stored in theirs])
    Placer(changes, verdicts).adopt(theirs)
    changes.flush()
