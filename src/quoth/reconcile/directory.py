"""Who is who: speakers, subjects and the names they go by."""

from collections.abc import Iterable

from quoth.records import TEAM
from quoth.records.extraction import Mention
from quoth.records.stored import Passage, StoredMessage
from quoth.storage import entities
from quoth.storage.database import Transaction
from quoth.storage.entities import ID_PREFIX, EntityRow, MentionRow, name_lookup

MAX_NAME = 200
BEINGS = ("person", "ai")


class Directory:
    """Resolves names to entities within one transaction, and collects their mentions for `flush`."""

    def __init__(self, tx: Transaction, speaker_ids: Iterable[str] = ()) -> None:
        """Where two people share a name, it means the one among `speaker_ids`."""
        self.tx = tx
        self.mentions: list[MentionRow] = []
        self._present = {ID_PREFIX + speaker_id for speaker_id in speaker_ids}
        self._entities: dict[int, EntityRow] = {}
        self._lookups: dict[int, set[str]] = {}
        self._called: dict[str, list[int]] = {}
        self._new_entities: list[EntityRow] = []
        self._new_aliases: list[tuple[str, int]] = []

    def prefetch(self, names: Iterable[str], speaker_ids: Iterable[str] = ()) -> None:
        self._fetch({name_lookup(name[:MAX_NAME]) for name in names} | {ID_PREFIX + key for key in speaker_ids})

    def speaker(self, message: StoredMessage) -> EntityRow:
        """Identity is the speaker id. Someone only talked about so far becomes the first speaker so named."""
        own_id = ID_PREFIX + message.speaker_id
        known = self._find(own_id) or [
            entity
            for entity in self._find(name_lookup(message.speaker))
            if entity.kind in BEINGS and not self._ids(entity)
        ]
        entity = known[0] if known else self._create(message.speaker, "person")
        if message.role == "assistant" and entity.kind == "person" and not self._ids(entity):
            entity.kind = "ai"
            entities.save(self.tx, entity)
        self._alias(entity, own_id)
        self._mention(entity, message.speaker, Passage(message, 0, 0))
        return entity

    def named(self, name: str, where: Passage, kind: str | None = None) -> EntityRow:
        """With no `kind`, it is the subject of a statement, and any kind will do."""
        name = name[:MAX_NAME]
        entity = self._choose(name, kind) or self._create(name, TEAM if name == TEAM else kind or "person")
        self._mention(entity, name, where)
        return entity

    def mentioned(self, mention: Mention, where: Passage) -> None:
        """ "My sister Lena" makes "Ana's sister" and "Lena" two names of one entity."""
        if not mention.relation:
            self.named(mention.name, where, mention.kind)
            return
        role = f"{where.message.speaker}'s {mention.relation}"[:MAX_NAME]
        nameless = [entity for entity in self._find(name_lookup(role)) if name_lookup(entity.name) == name_lookup(role)]
        if nameless and not self._choose(mention.name, mention.kind):
            nameless[0].name = mention.name[:MAX_NAME]
            entities.save(self.tx, nameless[0])
            self._alias(nameless[0], name_lookup(nameless[0].name))
        self._mention(self.named(mention.name, where, mention.kind), role, where)

    def flush(self) -> None:
        entities.add(self.tx, self._new_entities)
        entities.add_aliases(self.tx, self._new_aliases)

    def _choose(self, name: str, kind: str | None) -> EntityRow | None:
        found = self._find(name_lookup(name[:MAX_NAME]))
        # A guess at a name's kind varies with its sentence, so it only decides between namesakes.
        found = [entity for entity in found if entity.kind == kind] or found
        if len(found) > 1:
            here = [entity for entity in found if self._ids(entity) & self._present]
            unclaimed = [e for e in found if not self._ids(e) and name_lookup(e.name) == name_lookup(name)]
            found = here if len(here) == 1 else unclaimed
        return found[0] if found else None

    def _ids(self, entity: EntityRow) -> set[str]:
        return {lookup for lookup in self._lookups[entity.no] if lookup.startswith(ID_PREFIX)}

    def _find(self, lookup: str) -> list[EntityRow]:
        self._fetch({lookup})
        return [self._entities[no] for no in self._called[lookup]]

    def _fetch(self, lookups: set[str]) -> None:
        conn, space_id = self.tx.conn, self.tx.space.id
        missing = lookups - self._called.keys()
        self._called |= {lookup: [] for lookup in missing}
        found = entities.called(conn, space_id, missing)
        for lookup, no in found:
            self._called[lookup].append(no)
        new = {no for _, no in found} - self._entities.keys()
        self._entities |= entities.load(conn, space_id, new)
        for lookup, no in entities.aliases_of(conn, space_id, new):
            self._lookups.setdefault(no, set()).add(lookup)

    def _create(self, name: str, kind: str) -> EntityRow:
        entity = EntityRow(self.tx.next_no(), name, kind)
        self._entities[entity.no], self._lookups[entity.no] = entity, set()
        self._new_entities.append(entity)
        return entity

    def _alias(self, entity: EntityRow, lookup: str) -> None:
        if lookup not in self._lookups[entity.no]:
            self._fetch({lookup})
            self._lookups[entity.no].add(lookup)
            self._called[lookup].append(entity.no)
            self._new_aliases.append((lookup, entity.no))

    def _mention(self, entity: EntityRow, name: str, where: Passage) -> None:
        self._alias(entity, name_lookup(name))
        self.mentions.append(MentionRow(where.message.no, entity.no, name, where.start, where.end))


def prune(tx: Transaction, nos: Iterable[int]) -> None:
    """Leave these entities only the names that some message still gives them, and drop those with no use left."""
    conn, space_id, affected = tx.conn, tx.space.id, set(nos)
    entities.remove(tx, entities.unused(conn, space_id, affected))
    names: dict[int, dict[str, str]] = {no: {} for no in affected}
    for mention in entities.mentions_of(conn, space_id, affected):
        names[mention.entity_no].setdefault(name_lookup(mention.name), mention.name)
    for entity in entities.load(conn, space_id, affected).values():
        if entity.named_by_owner:
            names[entity.no][name_lookup(entity.name)] = entity.name
        elif name_lookup(entity.name) not in names[entity.no]:
            entity.name = next(iter(names[entity.no].values()), "someone")
            entities.save(tx, entity)
    aliases = entities.aliases_of(conn, space_id, affected)
    entities.remove_aliases(
        tx, [(key, no) for key, no in aliases if not key.startswith(ID_PREFIX) and key not in names[no]]
    )
