import random
from datetime import UTC, date, datetime, timedelta, timezone

import pytest

from quoth.language.dates import find_dates, mentions_time

WEDNESDAY = datetime(2025, 10, 15, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("I got back the day before yesterday.", "on 13 October 2025"),
        ("We met on Monday.", "on 13 October 2025"),
        ("We'll meet on Monday.", "on 20 October 2025"),
        ("On Friday I went sailing.", "on 10 October 2025"),
        ("It has to be finished by Friday.", "on 17 October 2025"),
        ("The review was moved to Thursday.", "on 16 October 2025"),
        ("I booked a cabin, and the lease begins on Monday.", "on 20 October 2025"),
        ("Got a new passport because mine expires in March.", "in March 2026"),
        ("I ordered a desk that arrives on the 3rd.", "on 3 November 2025"),
        ("The lease began on Monday.", "on 13 October 2025"),
        ("I've been ill since Sunday.", "on 12 October 2025"),
        ("See you next Tue.", "on 21 October 2025"),
        ("It was Thursday last week.", "on 9 October 2025"),
        ("I moved last week.", "in the week of 6 October 2025"),
        ("Last weekend was wet.", "on the weekend of 11 October 2025"),
        ("I quit two months ago.", "in August 2025"),
        ("a year and a half ago", "in April 2024"),
        ("It ships in 3 days.", "on 18 October 2025"),
        ("a week from tomorrow", "on 23 October 2025"),
        ("I was there in May.", "in May 2025"),
        ("I'm going in May.", "in May 2026"),
        ("I need it by the end of the month.", "on 31 October 2025"),
        ("by the end of next week", "on 24 October 2025"),
        ("Send it EOD.", "on 15 October 2025"),
        ("Rent is due on the 3rd.", "on 3 November 2025"),
        ("I paid on the 3rd.", "on 3 October 2025"),
        ("We married on June 5th, 2019.", "on 5 June 2019"),
        ("born on the sixth of May nineteen ninety one", "on 6 May 1991"),
        ("Let's say next Monday, 2025-10-20.", "on 20 October 2025"),
        ("due 11/3", "on 3 November 2025"),
        ("31.01.2026", "on 31 January 2026"),
        ("2026-02-01T09:00:00Z", "on 1 February 2026"),
        ("What happened in October 2023?", "in October 2023"),
        ("What did I do in the first week of June?", "in the first week of June 2025"),
        ("summer 2022", "in summer 2022"),
        ("last winter", "in winter 2024"),
        ("the Friday before 15 July 2023", "on 14 July 2023"),
        ("the last Monday of May 2026", "on 25 May 2026"),
        ("I saw her last Easter.", "on 20 April 2025"),
    ],
)
def test_a_date_is_resolved_against_its_message(text, phrase):
    assert [mention.phrase for mention in find_dates(text, WEDNESDAY)] == [phrase]
    assert mentions_time(text)


@pytest.mark.parametrize(
    "text",
    [
        "You may go, and this may help.",
        "The second may fail, so wait a second.",
        "We march on. I sat in the sun.",
        "April and June said hello.",
        "It's on the 3rd floor.",
        "I swim every Monday and Friday, and on Sundays.",
        "I wrote it in three days.",
        "At the end of the day it works.",
        "Use 1/2 a cup, on Python 3.11.7, in 2048 bytes.",
        "It was my last day. Batteries last two days.",
        "30 February 2026",
    ],
)
def test_look_alikes_are_no_dates(text):
    assert find_dates(text, WEDNESDAY) == []


def test_the_day_is_the_speakers_own():
    late = datetime(2025, 10, 15, 23, 30, tzinfo=timezone(timedelta(hours=-8)))
    assert find_dates("yesterday", late)[0].first == date(2025, 10, 14)


def test_with_no_time_only_absolute_dates_are_found():
    (mention,) = find_dates("Yesterday, or in May, or on 2 May 2021.", None)
    assert (mention.first, mention.last, mention.relative) == (date(2021, 5, 2), date(2021, 5, 2), False)


def test_a_preference_overrides_the_tense():
    assert find_dates("I said Friday.", WEDNESDAY, "future")[0].first == date(2025, 10, 17)


def test_a_phrase_reads_back_as_the_same_dates():
    chance = random.Random(3)
    for _ in range(100):
        at = WEDNESDAY + timedelta(chance.randrange(2000))
        text = chance.choice(["last week", "next weekend", "tomorrow", "3 months ago", "next year", "late next month"])
        (said,) = find_dates(text, at)
        (again,) = find_dates(said.phrase, None)
        assert (again.first, again.last) == (said.first, said.last)


def test_mentions_time():
    assert mentions_time("We left two weeks ago.") and not mentions_time("You may march on.")


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("I follow Sheffield Wednesday.", []),
        ("My uncle plays for Abergavenny Thursday.", []),
        ("I'm flying to Leeds Friday.", [date(2025, 10, 17)]),
        ("I signed up for the river swim on June 14.", [date(2026, 6, 14)]),
        ("We booked the hall on 2 March.", [date(2026, 3, 2)]),
        ("I signed up for the gym on October 3.", [date(2025, 10, 3)]),
        ("I paused the milk until 30 October.", [date(2025, 10, 30)]),
        ("I stayed there until 30 August.", [date(2025, 8, 30)]),
        ("I ran the river race on June 14.", [date(2025, 6, 14)]),
    ],
)
def test_a_day_in_a_name_is_no_date_and_what_is_booked_lies_ahead(text, days):
    assert [found.first for found in find_dates(text, WEDNESDAY)] == days
