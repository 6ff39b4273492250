"""From the names that the note taker marked to entities, and to words for speech recognition."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import cast

from quoth.language import lexicon
from quoth.language.sounds import likeness
from quoth.models.note_taker.reading import Name
from quoth.records import EntityKind, WordKind
from quoth.records.extraction import Extraction, Mention, Turn, WordUse

MAX_PER_TURN = 40
NEAR = 16  # characters between a person and the word for what they are to the speaker
ALIKE = 0.6  # "It's Oslo, not Bergen" corrects a fact and not a hearing

_ENTITIES = ("person", "ai", "organization", "place")
_WORD_KINDS = {"person": "name", "ai": "name", "place": "name", "organization": "brand"}


def names_in(turns: Iterable[tuple[int, Turn, Sequence[Name]]]) -> Extraction:
    """Each turn comes with its index and its marked names."""
    entities: dict[tuple[int, str], Mention] = {}
    words: dict[tuple[int, str], WordUse] = {}
    for index, turn, marked in turns:
        own = [name for name in marked if not _is_borrowed(name, turn)][:MAX_PER_TURN]
        own = [_put_right(name, own, turn) for name in own]
        wrongs = [_text(name, turn) for name in own if name.kind == "misheard"]
        for name in own:
            if name.kind in ("relation", "misheard"):
                continue
            text = _text(name, turn)
            if name.kind in _ENTITIES:
                text = text.title() if text.islower() else text
                kind, relation = cast(EntityKind, name.kind), _relation(name, own, turn)
                if relation or (index, text) not in entities:
                    entities[index, text] = Mention(turn_index=index, name=text, kind=kind, relation=relation)
            heard_as = [wrong for wrong in wrongs if likeness(text, wrong) >= ALIKE]
            if heard_as or _is_rare(text):
                word_kind = cast(WordKind, _WORD_KINDS.get(name.kind, name.kind))
                words[index, text] = WordUse(turn_index=index, word=text, kind=word_kind, misheard_as=heard_as)
    return Extraction(entities=list(entities.values()), words=list(words.values()))


def _put_right(name: Name, names: Sequence[Name], turn: Turn) -> Name:
    """The model may mark both forms as misheard. A transcriber writes words that it knows, so the rare one is right."""
    if name.kind != "misheard" or not _is_rare(_text(name, turn)):
        return name
    others = (_text(other, turn) for other in names if other.kind == "misheard")
    is_right = any(not _is_rare(other) and likeness(_text(name, turn), other) >= ALIKE for other in others)
    return replace(name, kind="technical") if is_right else name


def _text(name: Name, turn: Turn) -> str:
    return turn.content[name.start : name.end].strip("@`")


def _is_borrowed(name: Name, turn: Turn) -> bool:
    return any(not sentence.own and sentence.start <= name.start < sentence.end for sentence in turn.sentences)


def _relation(person: Name, names: Sequence[Name], turn: Turn) -> str | None:
    """The nearest word for a relation, unless another person stands nearer to that word."""

    def gap(one: Name, other: Name) -> int:
        return max(one.start - other.end, other.start - one.end)

    people = [name for name in names if name.kind == "person"]
    for word in sorted((name for name in names if name.kind == "relation"), key=lambda word: gap(word, person)):
        if gap(word, person) <= NEAR and min(people, key=lambda each: gap(word, each), default=None) == person:
            return _text(word, turn).lower()
    return None


def _is_rare(text: str) -> bool:
    """A transcriber needs no help with words of the dictionary, or with well-known places."""
    folded = lexicon.fold(text)
    return not (lexicon.place_rank(folded) or all(map(lexicon.is_ordinary, folded.split())))
