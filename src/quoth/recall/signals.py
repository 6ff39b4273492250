"""What speaks for each turn of a field as the answer to a question. `weights.json` says how loudly."""

import numpy as np

from quoth.language.terms import term_id
from quoth.models.bearing import Need
from quoth.recall import traits
from quoth.recall.arrays import Array
from quoth.recall.field import Field, Likeness, summed
from quoth.recall.index import NONE
from quoth.recall.keywords import Keywords, saturated
from quoth.recall.question import Period, Question
from quoth.recall.view import View

Signals = dict[str, Array]

# These count in full only where there is a real conversation. Each of the surroundings names the turn's own signal.
SURROUNDINGS = {
    **dict.fromkeys(("words_before", "words_around", "words_of_sitting"), "words"),
    **dict.fromkeys(("meaning_around", "meaning_of_sitting"), "meaning_best"),
}
MANNER = frozenset(
    """first_mention opens_sitting length has_time has_name first_person asks ends_asking
    time_wanted number_wanted name_wanted""".split()
)
COSINE_OF_A_FULL_MATCH = 0.6  # stands in for the vectors of a turn that has none yet
DAYS_TOLD_AFTER, DAYS_TOLD_BEFORE = 10, 5  # people tell of a day soon after it, and less often ahead of it
DAYS_IN_YEAR = 365.2425
RECENCY_DAYS = 60
MENTION = 0.7  # being spoken of in a group, beside speaking


def word_signals(field: Field, keywords: Keywords, counts: Array) -> Signals:
    framed = summed(counts, field.word_frames)
    own, before, around = np.einsum("t,tfn->fn", keywords.weights, saturated(framed[:, :3], field.word_damping))
    return {
        "words": own,
        "words_before": before,
        "words_around": around,
        "words_of_sitting": keywords.sitting_scores()[field.sittings],
        "first_mention": keywords.weights @ ((counts > 0) & (framed[:, 3] == 0)),
    }


def meaning_signals(field: Field, likeness: Likeness | None, coverage: Array) -> Signals:
    guess = COSINE_OF_A_FULL_MATCH * coverage
    if likeness is None:
        return {f"meaning_{kind}": guess for kind in ("told", "best", "whole", "around", "of_sitting")}
    told, asked = field.best(likeness.centred * ~field.asks), field.best(likeness.centred * field.asks)
    told, whole = np.where(field.encoded, told, guess), np.where(field.encoded, likeness.pooled, guess)
    of_sitting = np.zeros(int(field.sittings[-1]) + 1)
    np.maximum.at(of_sitting, field.sittings, whole)
    return {
        "meaning_told": told,
        "meaning_best": np.maximum(told, asked),
        "meaning_whole": whole,
        "meaning_around": np.where(field.encoded, likeness.around, guess),
        "meaning_of_sitting": of_sitting[field.sittings],
        "answers_like_question": np.append(asked, 0)[field.prompt] * field.prompt_pull,
    }


def bearing_signals(bearing: Array, need: Need) -> Signals:
    """A question is mostly answered by what is like it. A request depends on what bears on it."""
    return {"bears_on_question": need.question * bearing, "bears_on_request": (1 - need.question) * bearing}


def manner_signals(field: Field) -> Signals:
    """The signals that no question changes."""
    return {
        "holds_memory": field.stating,
        "opens_sitting": 1 / (1 + field.place / 2),
        "length": np.log(np.clip(field.lengths, 0.1, 2)),
        "has_time": field.traits & traits.TIME > 0,
        "has_name": field.traits & traits.NAME > 0,
        "first_person": field.traits & traits.FIRST_PERSON > 0,
        "ends_asking": field.traits & traits.ENDS_ASKING > 0,
        "asks": field.best(field.asks.astype(np.float32)),
    }


def request_signals(field: Field, question: Question) -> Signals:
    """How a turn fits the people, the days and the kind of answer that are asked for."""
    age = np.maximum(question.today - field.turns["day"], 0)
    signals: Signals = {"recency": np.exp(-age / RECENCY_DAYS)}
    if question.speakers:
        signals["first_named"] = _concerning(field, question.speakers[0])
        everyone = [code for speakers in question.speakers for code in speakers]
        named = signals["first_named"] if len(question.speakers) == 1 else _concerning(field, everyone)
        signals["named"] = np.maximum(named, MENTION * _mentioning(field, question))
    elif not question.of_assistant:
        signals["assistant_unasked"] = field.turns["assistant"]
    if question.attributes:
        signals["attribute_asked"] = np.zeros(len(field))
        np.maximum.at(
            signals["attribute_asked"], field.slot_of_text, attribute_shares(field.view, field.texts, question)
        )
    if question.periods:
        signals["in_period"] = closeness_in_time(field.turns, question.periods)
        signals["in_period"][field.slot_of_text[occurring_in(field.texts, question.periods)]] = 1
    for name, trait in (("time_wanted", traits.TIME), ("number_wanted", traits.NUMBER), ("name_wanted", traits.NAME)):
        if question.wants & trait:
            signals[name] = field.traits & trait > 0
    return signals


def attribute_shares(view: View, texts: Array, question: Question) -> Array:
    """For each text, how much of the question asks for the attribute that it states."""
    shares = [question.attributes.get(attribute, 0.0) for attribute in view.index.attributes.values]
    return np.asarray(np.array([*shares, 0.0])[texts["attribute"]])


def closeness_in_time(turns: Array, periods: list[Period]) -> Array:
    """1 for a turn said within a period, and less the further from it."""
    days, of_turn = _distinct_days(turns["day"])
    closeness = np.zeros(len(days))
    for period in periods:
        late = _days_outside(days, period)
        fading = np.exp(-np.abs(late) / np.where(late < 0, DAYS_TOLD_BEFORE, DAYS_TOLD_AFTER))
        closeness = np.maximum(closeness, np.where(late < 0, fading / 2, fading))
    return np.asarray(closeness[of_turn] * turns["dated"])


def occurring_in(texts: Array, periods: list[Period]) -> Array:
    """The statements that tell of a day within a period, whenever they were made."""
    dated = np.flatnonzero(~np.isnan(texts["occurred_on"]))
    days = texts["occurred_on"][dated].astype(np.int64)
    return np.asarray(dated[np.any([_days_outside(days, period) == 0 for period in periods], axis=0)])


def _distinct_days(days: Array) -> tuple[Array, Array]:
    """A calendar that holds these days, and where each is in it. A large space has far fewer days than turns."""
    first, last = int(days.min()), int(days.max())
    return (np.arange(first, last + 1), days - first) if last - first < len(days) else (days, np.arange(len(days)))


def _days_outside(days: Array, period: Period) -> Array:
    """Negative before the period, positive after it."""
    if period.yearly:
        years = np.rint((days - (period.first + period.last) / 2) / DAYS_IN_YEAR).astype(np.int64)
        days = days - _days_in(years, period.first)
    return np.asarray(days - np.clip(days, period.first, period.last))


def _days_in(years: Array, since: int) -> Array:
    """How many days so many years are, counted from a day's month."""
    month = np.datetime64(since, "D").astype("datetime64[M]")
    return np.asarray(((month + 12 * years).astype("datetime64[D]") - month.astype("datetime64[D]")).astype(np.int64))


def _concerning(field: Field, speakers: list[int]) -> Array:
    """The turns that these speakers said, or that state something about them."""
    is_named = np.zeros(len(field.view.index.names.values) + 1, np.bool_)
    is_named[speakers] = True
    concerned: Array = is_named[field.turns["speaker"]]
    concerned[field.slot_of_text[is_named[field.texts["subject"]]]] = True
    return concerned


def _mentioning(field: Field, question: Question) -> Array:
    """Between two people a name is a greeting. Among more, it is as likely to be news of the one named."""
    mentions = np.zeros(len(field) + 1, np.bool_)
    view = field.view
    if len(view.speakers) > 2:
        positions = view.position_of_text[view.postings.find([term_id(term) for term in question.name_terms])[1]]
        mentions[field.slot_of[positions[positions != NONE]]] = True
    return mentions[:-1]
