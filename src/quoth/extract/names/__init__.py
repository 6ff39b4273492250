"""Finding the entities and the rare words of a window, with no model."""

from collections.abc import Iterator

from quoth.extract.names.kinds import Verdict, judge
from quoth.extract.names.mishearings import mishearings
from quoth.extract.names.spotting import spots
from quoth.records.extraction import Extraction, Mention, Turn, Window, WordUse
from quoth.text import lexicon

MAX_PER_TURN = 40


def find_names(window: Window) -> Extraction:
    """In a chat, only people's turns are read: the names in an assistant's replies are the world's, not the user's."""
    entities: list[Mention] = []
    words: list[WordUse] = []
    for index, turn in enumerate(window.turns):
        if turn.role == "user" or window.surface != "chat":
            verdicts, heard_as = _read(turn)
            entities += [
                Mention(turn_index=index, name=name, kind=verdict.entity, relation=verdict.relation)
                for name, verdict in verdicts.items()
                if verdict.entity
            ]
            words += [
                WordUse(turn_index=index, word=name, kind=verdict.word or "name", misheard_as=heard_as.get(name, ()))
                for name, verdict in verdicts.items()
                if verdict.word or name in heard_as
            ]
    return Extraction(entities=entities, words=words)


def _read(turn: Turn) -> tuple[dict[str, Verdict], dict[str, tuple[str, ...]]]:
    verdicts: dict[str, Verdict] = {}
    heard_as: dict[str, tuple[str, ...]] = {}
    for sentence in _own_sentences(turn):
        for spot in spots(sentence):
            verdict, known = judge(spot), verdicts.get(spot.text, Verdict())
            if verdict.relation or ((verdict.entity or verdict.word) and not known.entity):
                verdicts[spot.text] = verdict
        for right, wrong in mishearings(sentence):
            heard_as[right] = (*heard_as.get(right, ()), wrong)
            verdicts.setdefault(right, Verdict(word="technical" if right.islower() else "name"))
        if len(verdicts) >= MAX_PER_TURN:
            break
    wrongs = [wrong.casefold() for found in heard_as.values() for wrong in found]
    kept = [name for name in verdicts if name in heard_as or not any(name.casefold() in wrong for wrong in wrongs)]
    return {name: verdicts[name] for name in kept[:MAX_PER_TURN]}, heard_as


def _own_sentences(turn: Turn) -> Iterator[str]:
    for sentence in turn.sentences:
        text = turn.content[sentence.start : sentence.end]
        if sentence.own and _is_english(text):
            yield text


def _is_english(sentence: str) -> bool:
    """In another language every word is rare, and in German every noun has a capital."""
    lower = [word for word in sentence.split() if word.isalpha() and word.islower()]
    return len(lower) < 3 or 3 * sum(map(lexicon.is_ordinary, lower)) >= 2 * len(lower)
