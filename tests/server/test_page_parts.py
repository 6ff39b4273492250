import pytest

from quoth import Evidence, LimitError, Message
from quoth.server.ui import searches
from quoth.server.ui.excerpts import excerpt


class Cited:
    id = "memory"


def runs(text, *spans, reach=None, session="s"):
    said = {"session": "s", "at": None, "metadata": {}}
    message = Message(
        id="m", role="user", name="Noor", speaker_id="Noor", content=text, kind="speech", visibility="trusted", **said
    )
    said["session"] = session
    quotes = [Evidence(message_id="m", speaker="Noor", quote=text[a:b], start=a, end=b, **said) for a, b in spans]
    cut = excerpt(message, 0, [(quote, Cited) for quote in quotes], reach)
    return "".join(f"[{run.text}]" if run.quoted else run.text for run in cut.runs), cut.shortened


def test_the_quote_is_marked_where_it_stands_and_not_where_it_is_repeated():
    assert runs("🐐 tea, tea, tea", (7, 10)) == ("🐐 tea, [tea], tea", False)


def test_overlapping_quotes_make_one_mark():
    assert runs("abcdefghij", (4, 7), (1, 5), (2, 3), (8, 10)) == ("a[bcdefg]h[ij]", False)


def test_a_message_with_the_same_id_in_another_session_is_not_marked():
    assert runs("abc", (0, 2), session="other") == ("abc", False)


def test_long_text_is_shortened_around_whole_quotes():
    assert runs("0123456789" * 3, (5, 10), (20, 25), reach=2) == (" … 34[56789]01 … 89[01234]56 … ", True)


def test_the_oldest_searches_make_room_and_the_longest_fits():
    first, cookie = searches.keep("", "goats & 100% wool")
    assert searches.find(cookie, first) == "goats & 100% wool"
    for _ in range(3):
        last, cookie = searches.keep(cookie, "🐐" * searches.MAX_LENGTH)
    assert len(cookie) < 4000 and searches.find(cookie, first) is None
    assert searches.find(cookie, last) == "🐐" * searches.MAX_LENGTH
    with pytest.raises(LimitError):
        searches.keep(cookie, "x" * (searches.MAX_LENGTH + 1))
