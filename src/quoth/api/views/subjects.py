"""Whom a caller means by a name."""

from quoth.api.views.names import audible_names, listed_entities
from quoth.api.views.reader import Reader
from quoth.errors import InputError
from quoth.records import Entity
from quoth.storage import entities
from quoth.storage.entities import ID_PREFIX, name_lookup


class AmbiguousNameError(InputError):
    """A part of a name fits several people. `exact` holds any entities that go by that part alone."""

    def __init__(self, what: str, bearers: list[Entity], exact: set[int]) -> None:
        ids = ", ".join(entity.id for entity in bearers[:10])
        super().__init__(f"{what} is part of {len(bearers)} names (entities {ids}): give a full name or a speaker id")
        self.exact = exact


def called(reader: Reader, name: str, what: str = "subject") -> set[int]:
    """The entities with this name, alias or speaker id, and the one of whose name it is a part.

    Only names that the audience has heard count, so one that it has not can neither be found nor make a doubt.
    """
    exact = _exactly_called(reader, name)
    longer = entities.with_words(reader.conn, reader.space.id, name) - exact
    if not longer:
        return exact
    heard = listed_entities(reader, exact | longer)
    namesakes = [entity for entity in heard if int(entity.id) in exact]
    if any(entity.speaker_ids for entity in namesakes):
        return exact  # someone speaks under just this name
    bearers = [entity for entity in heard if int(entity.id) in longer and _bears(entity, name)]
    people = [entity for entity in bearers if entity.kind in ("person", "ai")]
    bearers = people if people or namesakes else bearers  # York is not New York
    if len(bearers) > 1:
        raise AmbiguousNameError(what, bearers, exact)
    return exact | {int(entity.id) for entity in bearers}


def _exactly_called(reader: Reader, name: str) -> set[int]:
    found = entities.called(reader.conn, reader.space.id, [name_lookup(name), ID_PREFIX + name])
    if reader.gate.is_owner:
        return {no for _, no in found}
    heard = audible_names(reader, {no for _, no in found})
    return {no for lookup, no in found if lookup.startswith(ID_PREFIX) or lookup in heard[no]}


def _bears(entity: Entity, part: str) -> bool:
    """In whole words. "Carlos Vega's sister" is not a Carlos."""
    names = (entities.padded(name) for name in (entity.name, *entity.aliases))
    return any(entities.padded(part) in name and "'s " not in name for name in names)
