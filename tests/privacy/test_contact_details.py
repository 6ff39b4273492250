import pytest

from quoth.privacy.contacts import contact_spans, redact_contacts


@pytest.mark.parametrize(
    ("before", "detail", "kind"),
    [
        ("Write to ", "kit.o'hara+news@mail.example.co.uk", "email"),
        ("It's ", "kit [at] example [dot] org", "email"),
        ("It's ", "kit at example dot com", "email"),
        ("Try ", "+47 22 12 34 56", "phone"),
        ("Try ", "+44 (0)161 496 0000", "phone"),
        ("Try ", "+14155550132", "phone"),
        ("Try ", "+354 5551234", "phone"),
        ("Try ", "(415) 555-0132 x12", "phone"),
        ("Try ", "415.555.0132", "phone"),
        ("Try ", "07700 900123", "phone"),
        ("Try ", "06 12 34 56 78", "phone"),
        ("My number is ", "4155550132", "phone"),
        ("Call me on ", "555-0132", "phone"),
        ("Kit's mobile: ", "912 34 567", "phone"),
    ],
)
def test_addresses_and_numbers_are_redacted(before, detail, kind):
    assert redact_contacts(f"{before}{detail}. Thanks") == f"{before}[REDACTED:{kind}]. Thanks"


@pytest.mark.parametrize(
    "text",
    [
        "Call me on 2027-01-15 or 15.01.2027 at 10:30.",
        "Logged 2027-01-15T09:30:00+01:00 and 2027-01-15 09:30:00.",
        "Version 10.0.19045.3803 on 192.168.100.200.",
        "We raised $12 500 000, or 11,400,000 euros, in 2019-2023.",
        "My order number is 415-555-0132.",
        "The id is 1718031234567 and pi is 3.14159265.",
        "ISBN 978-0-306-40615-7",
        "git clone git@example.org:kit/repo.git, icon@2x.png, react@18.2.0",
        "I live in Leeds, on Harbour Street.",
        "It's a 10 minute drive, 3 miles down the road.",
        "My passport expires in 2031.",
    ],
)
def test_other_numbers_and_places_are_no_contact_details(text):
    assert contact_spans(text) == []


@pytest.mark.parametrize(
    ("text", "detail"),
    [
        ("We moved to 221B Harbour Street, Apt 4 in spring.", "221B Harbour Street, Apt 4"),
        ("im at 9 mill lane now", "9 mill lane"),
        ("Send it to Lindenstraße 12.", "Lindenstraße 12"),
        ("My address is Kirkeby 7, Tromsø.", "Kirkeby 7, Tromsø"),
        ("It is LS6 2AB.", "LS6 2AB"),
        ("Mine is 078-05-1120.", "078-05-1120"),
        ("My passport number is K1234567.", "K1234567"),
        ("Pay GB82 WEST 1234 5698 7654 32 today.", "GB82 WEST 1234 5698 7654 32"),
    ],
)
def test_homes_and_official_numbers_are_private_but_not_redacted(text, detail):
    assert [text[start:end] for start, end in contact_spans(text)] == [detail]
    assert redact_contacts(text) == text
