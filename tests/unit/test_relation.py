import random
from datetime import UTC, datetime

import numpy as np
import pytest

from quoth.reconcile.relation import handles, is_repetition, retires, same
from quoth.records.extraction import Claim


def claim(content, **fields):
    defaults = {"quote": content, "subject": "Mo", "key": "", "value": "", "category": "fact", "basis": "firsthand"}
    return Claim(content=content, labels=("factual",), durability="long_term", confidence=0.8, **defaults | fields)


def day(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def pairs(text):
    return [tuple(side.strip() for side in line.split("|")) for line in text.strip().splitlines()]


SAME = pairs("""
    Mo lives in Tartu. | Mo just moved to Tartu.
    Mo works at Quillet. | Mo's employer is Quillet.
    Mo is thirty-one. | Mo is 31 years old.
    Mo hates celery. | Mo can't stand celery.
    Mo has a parrot named Kiwi. | Mo's parrot is called Kiwi.
    Mo reports to Ilka. | Ilka is Mo's boss.
    Mo has two kids. | The user has 2 children.
    Mo prefers tea over coffee. | Mo prefers tea to coffee.
""")
CHANGES = pairs("""
    Mo lives in Tartu. | Mo has relocated to Riga.
    Mo works at Quillet. | Mo was hired by Dunmore.
    Mo works at Quillet. | Mo was laid off on 3 April 2026.
    Mo is a plumber. | Mo works as a surveyor now.
    Mo is 31. | Mo turned 32.
    Mo is dating Ilka. | Mo and Ilka split up.
    Mo's favourite tree is the larch. | Mo's favorite tree is the rowan.
    Mo's dentist is Dr Amadi. | Mo's dentist is Dr Brandt.
    The audit is on 2 May 2026. | The audit was pushed to 9 May 2026.
    Mo has 4 hens. | Mo has 6 hens.
    Mo loves celery. | Mo hates celery now.
    Mo does not like celery. | Mo likes celery now.
    Mo is vegan. | Mo eats bacon again.
    Mo rows every morning. | Mo used to row.
    Mo owns a canoe. | Mo sold their canoe.
    Mo uses Firefox. | Mo switched to Safari.
    Mo uses Zentrik for billing. | Mo switched from Zentrik to Payloom.
    Mo prefers tea over coffee. | Mo prefers coffee over tea.
    Mo keeps geese. | Mo keeps quail instead.
""")
BOTH_STAND = pairs("""
    Mo lives in Tartu. | Mo lives in Estonia.
    Mo lives in London. | Mo lives in Peckham.
    Mo lives in Tartu. | Mo used to live in Riga.
    Mo lives in Tartu. | Mo is moving to Riga.
    Mo lives in Tartu. | Mo is living in Riga for two months.
    Mo lives in Tartu. | Mo's firm moved to Riga.
    Mo lives in Tartu. | Mo moved to Linux.
    Mo works at Quillet. | Mo also works at Dunmore.
    Mo works at Spotify. | Mo cancelled Spotify.
    Mo is a plumber. | Mo is an amateur photographer.
    Mo owns plot 7. | Mo owns plot 8.
    Mo is allergic to kiwi. | Mo is allergic to mango.
    Mo drinks coffee. | Mo does not drink coffee before 9.
    Mo loves rowing. | Mo quit rowing.
    Mo has a cello teacher. | Mo sold their cello.
    Mo paints. | Mo sold a painting.
    Mo gets up at 6. | Mo gets up at 9 on Saturdays now.
    Mo fasts on Mondays. | Mo swims on Fridays instead of Mondays.
    Mo has 4 hens. | Mo has 6 ducks.
    Mo owes Ilka 5 euros. | Ilka owes Mo 5 euros.
    Mo flies to Riga. | Mo flies from Riga.
    Mo plays the lute. | Mo plays the lute in a quartet.
    Mo runs. | Mo ran.
    Mo wants a canoe. | Mo has a canoe.
    Mo raised the limit. | Mo lowered the limit.
    Mo's pulse went up. | Mo's pulse went down.
    Mo is planning a trip to Riga. | Mo does not have any trips planned.
    Mo has a cat. | Mo got a new cat.
    Mo's friend lives in Riga. | Mo's friend lives in Tartu.
    Mo needs to post the forms. | Mo has not posted the forms yet.
    Mo needs to post the forms. | Mo posted the parcel.
""")


@pytest.mark.parametrize(("first", "second"), SAME)
def test_a_restatement_is_the_same(first, second):
    a, b = claim(first), claim(second)
    assert same(a, b) and same(b, a) and handles(a) & handles(b)
    assert retires(b, a) is None and retires(a, b) is None


@pytest.mark.parametrize(("first", "second"), CHANGES)
def test_a_change_supersedes(first, second):
    a, b = claim(first), claim(second)
    assert not same(a, b) and handles(a) & handles(b)
    assert retires(b, a) == "superseded"


@pytest.mark.parametrize(("first", "second"), BOTH_STAND)
def test_what_can_both_be_true_both_stands(first, second):
    a, b = claim(first), claim(second)
    assert not same(a, b) and retires(b, a) is None


@pytest.mark.parametrize(
    ("task", "deed"),
    pairs("""
        Mo needs to post the forms to Ilka. | Mo posted the forms.
        Mo will write the summary. | The summary is done.
        Mo has to cancel the lease. | Mo cancelled the lease.
        Mo plans to move to Riga. | Mo moved to Riga.
    """),
)
def test_a_deed_completes_its_task(task, deed):
    assert retires(claim(deed), claim(task, category="task")) == "completed"


def test_only_an_answer_closes_a_question():
    question = claim("Which database should the team use?", category="open_question", subject="team")

    def said(content, category):
        return claim(content, category=category, subject="team")

    assert retires(said("The team decided to use Postgres.", "decision"), question) == "completed"
    assert retires(said("The team should use Postgres.", "position"), question) is None
    assert retires(said("The team decided to hire a designer.", "decision"), question) is None
    assert retires(said("The team decided to postpone the database question.", "decision"), question) is None


def test_a_later_decision_stands():
    first, second = (
        claim(f"The team will launch in {land}.", category="decision", subject="team") for land in ("Chile", "Peru")
    )
    assert retires(second, first) == "superseded"


def test_hearsay_does_not_overrule_a_persons_own_word():
    own, heard = claim("Mo lives in Tartu."), claim("Mo lives in Riga.", basis="hearsay")
    assert retires(heard, own, hinted=True) is None
    assert retires(own, heard) == "superseded"


def test_an_old_move_is_history_and_a_recent_one_is_news():
    home = claim("Mo lives in Tartu.", said_at=day("2026-03-01"))
    assert retires(claim("Mo moved to Riga in 2011.", occurred_at=day("2011-01-01")), home) is None
    assert retires(claim("Mo moved to Riga in March 2026.", occurred_at=day("2026-03-01")), home) == "superseded"


def test_one_wording_on_two_days_is_two_events():
    first, second = (
        claim("Mo gave blood.", category="event", occurred_at=day(on)) for on in ("2026-01-05", "2026-04-06")
    )
    assert not same(first, second) and same(first, first)


def test_a_hint_lowers_the_bar():
    old, new = claim("Mo commutes by scooter.", key="commute"), claim("Mo gets a lift from a neighbour.", key="commute")
    assert retires(new, old) is None
    assert retires(new, old, hinted=True) == "superseded"


@pytest.mark.parametrize(
    ("first", "second", "key"),
    pairs("""
        Mo lives in Tartu. | Mo lived in Riga as a child. | city
        Mo lives in Tartu. | Mo wants to live in Riga. | city
        Mo lives in Tartu. | Mo lives in Estonia. | city
        Mo works at Quillet. | Mo also works at Dunmore. | employer
        Mo is allergic to kiwi. | Mo is allergic to mango. | allergies
        Mo likes celery. | Mo does not like fennel. | likes
    """),
)
def test_a_hint_lifts_no_veto(first, second, key):
    assert retires(claim(second, key=key), claim(first, key=key), hinted=True) is None


def test_a_wrong_key_alone_retires_nothing():
    home = claim("Mo lives in Tartu.", key="home", value="Tartu")
    assert retires(claim("Mo's studio overlooks Riga.", key="home", value="Riga"), home) is None


@pytest.mark.parametrize("wording", ["Mo wohnt jetzt in {}.", "Mo vive en {}.", "Mo住在{}。"])
def test_other_languages_go_by_key_and_value(wording):
    old, new = (claim(wording.format(city), key="city", value=city) for city in ("Tartu", "Riga"))
    assert handles(old) & handles(new) and retires(new, old) == "superseded"


def test_other_languages_merge_no_negation_and_retire_no_second_hobby():
    def said(content, key, value):
        return claim(content, key=key, value=value)

    home = said("Mo wohnt in Riga.", "city", "Riga")
    assert same(home, said("Mo lebt jetzt in Riga.", "residence", "Riga"))
    assert not same(home, said("Mo wohnt nicht in Riga.", "city", "Riga"))
    assert (
        retires(said("Mo spielt gern Schach.", "hobby", "Schach"), said("Mo spielt gern Golf.", "hobby", "Golf"))
        is None
    )


def test_close_vectors_merge_a_synonym_and_never_a_name_or_number():
    vector, close = np.float32([1, 0]), np.float32([0.96, 0.28])

    def alike(first, second):
        return same(claim(first, vector=vector), claim(second, vector=close))

    assert alike("Mo has a sofa.", "Mo has a couch.") and not same(claim("Mo has a sofa."), claim("Mo has a couch."))
    assert not same(claim("Mo has a sofa.", vector=vector), claim("Mo has a desk.", vector=vector))
    assert not alike("Mo knows Ilka.", "Mo knows Inka.")
    assert not alike("Mo has 4 hens.", "Mo has 5 hens.")
    assert not alike("Mo is happy.", "Mo is unhappy.")
    assert not alike("Mo hurt their left hand.", "Mo hurt their right hand.")
    assert not alike("Mo has a son.", "Mo has a daughter.")


def test_saying_back_is_repetition_and_news_is_not():
    told = claim("Mo is allergic to kiwi.")
    assert is_repetition(claim("Pip noted that Mo is allergic to kiwi.", subject="Pip"), told)
    assert not is_repetition(claim("Pip removed kiwi from the shopping list.", subject="Pip"), told)
    assert not is_repetition(claim("Mo is not allergic to kiwi."), told)


def test_any_text_is_judged_evenly_and_without_error():
    words = " ".join(side for pair in CHANGES + BOTH_STAND for side in pair).split() + list("@^#,;()'\\") + ["", "京都"]
    chance = random.Random(7)
    keys = ["", "home", "partner", "diet", "occupation", "age"]
    claims = [
        claim(
            " ".join(chance.choices(words, k=chance.randrange(9))), key=chance.choice(keys), value=chance.choice(words)
        )
        for _ in range(300)
    ] + [claim("not " * 250_000)]
    for a in claims:
        assert same(a, a) and retires(a, a, hinted=True) in (None, "completed") and 0 < len(handles(a)) <= 9
        for b in chance.sample(claims, 10):
            assert same(a, b) == same(b, a)
            assert not (same(a, b) and retires(a, b, hinted=True) == "superseded")


def quoted_decision(speaker, words):
    content = f'The team seems to have decided, in {speaker}\'s words: "{words}".'
    return claim(content, subject="team", category="decision")


def test_quoted_decisions_are_judged_by_their_words_alone():
    glaze = quoted_decision("Ines", "I suppose the glazes would be blue and green")
    kiln = quoted_decision("Tariq", "We have more or less worked out that we are going with a smaller kiln")
    assert retires(kiln, glaze) is None
    assert same(quoted_decision("Wim", "We open on Monday"), quoted_decision("Ines", "We open on Monday"))
    assert retires(quoted_decision("Wim", "The fair moved to Friday"), quoted_decision("Ines", "The fair is on Monday"))
