"""Whom `subject=` means."""

import pytest
from kit import Parrot

import quoth


@pytest.fixture
def space(location):
    with quoth.open(location, extractor=Parrot()) as store:
        space = store.space("team")
        space.trust("Ben")
        space.remember("Carlos Vega owns the pricing page.", subject="Carlos Vega")
        yield space


def about(space, subject, **options):
    return [memory.subject for memory in space.memories(subject=subject, **options)]


def test_a_part_of_a_name_finds_its_one_bearer(space):
    space.remember("Carlos Vega's sister keeps bees.", subject="Carlos Vega's sister")
    assert about(space, "Carlos") == about(space, "vega") == ["Carlos Vega"]
    assert about(space, "Carl") == about(space, "%") == about(space, "Carlos Ruiz") == []
    space.remember("Carlos likes tea.", subject="Carlos")
    assert about(space, "Carlos") == ["Carlos Vega", "Carlos"]


def test_two_bearers_are_an_error_that_holds_no_name(space):
    space.remember("Carlos Ruiz runs the lab.", subject="Carlos Ruiz")
    with pytest.raises(quoth.InputError, match="part of 2 names") as raised:
        about(space, "Carlos")
    assert "Carlos" not in str(raised.value) and about(space, "Ruiz") == ["Carlos Ruiz"]
    space.remember("Carlos likes tea.", subject="Carlos")
    assert about(space, "Carlos") == ["Carlos"]


def test_a_speaker_with_just_that_name_is_found_alone(space):
    space.remember("Carlos likes tea.", subject="Carlos", name="Carlos")
    assert about(space, "Carlos") == ["Carlos"]


@pytest.mark.parametrize("hidden", ["Carlos Ruiz", "Carlos"])
def test_a_name_that_a_listener_has_not_heard_changes_nothing(space, hidden):
    space.remember(f"{hidden} is leaving.", subject=hidden, name=hidden, visibility="private")
    assert about(space, "Carlos", audience=["Ben"]) == ["Carlos Vega"]
    assert about(space, "Ruiz", audience=["Ben"]) == about(space, "Carlos", audience=["Stranger"]) == []
