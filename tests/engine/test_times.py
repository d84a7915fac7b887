from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.locales.choosing import habits_of
from engine.words.errors import Refusal
from engine.words.times import When, parse_schedule, parse_start
from engine.words.typed import Input
from engine.words.zones import parse_zone, zones_like

TODAY = date(2027, 3, 10)  # A Wednesday.


def at(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp())


@pytest.mark.parametrize(
    ("typed", "meant"),
    {
        "friday 20:00": "friday 20:00",
        "Fri 8pm": "friday 20:00",
        "8:30 p.m. on Fridays": "friday 20:30",
        "every tues & thurs at 19.15": "tuesday thursday 19:15",
        "every day 12am": "daily 00:00",
        "sun 12 pm": "sunday 12:00",
        "sat 21": "saturday 21:00",
        "tomorrow 20h30": "2027-03-11 20:30",
        "2027-04-02 20:00": "2027-04-02 20:00",
        "fri 2 april 8pm": "2027-04-02 20:00",
        "Jan 5th, 9pm": "2028-01-05 21:00",
        "2.4. 20:00": "2027-04-02 20:00",
        "4/13 8pm": "2027-04-13 20:00",
        "13/4/2027 8pm": "2027-04-13 20:00",
    }.items(),
)
def test_a_time_is_read_as_people_write_it(typed, meant):
    when = parse_schedule(typed, TODAY)
    assert (when.to_row(), When.from_row(meant)) == (meant, when)


@pytest.mark.parametrize(
    ("tag", "typed", "meant"),
    [
        ("de", "jeden Freitag um 20 Uhr", "friday 20:00"),
        ("de", "2. Mai 19:30", "2027-05-02 19:30"),
        ("es", "todos los días a las 21:00", "daily 21:00"),
        ("es", "el 2 de abril a las 20:00", "2027-04-02 20:00"),
        ("fr", "mardi et jeudi à 20h30", "tuesday thursday 20:30"),
        ("pt_BR", "toda sexta-feira às 20h", "friday 20:00"),
        ("ru", "по пятницам в 20:00", "friday 20:00"),
        ("ru", "2 апреля 20:00", "2027-04-02 20:00"),
    ],
)
def test_and_in_their_own_languages(tag, typed, meant):
    assert parse_schedule(Input(typed, habits_of(tag, tag, tag, "$")), TODAY).to_row() == meant


@pytest.mark.parametrize(
    ("typed", "why"),
    {
        "friday": "a day and a time",
        "20:00": "a day and a time",
        "friday 20:00 EST": "a day and a time",
        "friday 20:00 21:00": "a day and a time",
        "friday 8": "`08:00` or `20:00`",
        "friday 25:00": "no such time",
        "30 feb 20:00": "no such date",
        "3/4 20:00": "two dates",
        "monday 2027-04-02 20:00": "another day",
    }.items(),
)
def test_a_guess_is_never_made(typed, why):
    with pytest.raises(Refusal, match=why):
        parse_schedule(typed, TODAY)


PIECES = (*"0123456789:./- ²٣", "pm", "h", "fri", "may", "9999-12-31 ", "0001-01-01 ", " 23:59")


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_is_read_or_refused(typed):
    try:
        assert parse_start(typed, at("2027-03-10"), "Pacific/Auckland", 10**9) > at("2027-03-10")
    except Refusal:
        return


@pytest.mark.parametrize(
    ("after", "starts"),
    [
        ("2027-03-27 12:00", ["2027-03-28 01:30", "2027-03-29 00:30"]),  # There is no 02:30.
        ("2027-10-30 12:00", ["2027-10-31 00:30", "2027-11-01 01:30"]),  # There are two.
    ],
)
def test_a_time_that_is_skipped_or_repeated_happens_once(after, starts):
    when = When.from_row("daily 02:30")
    first = when.next_after(at(after), "Europe/Berlin")
    assert [first, when.next_after(first, "Europe/Berlin")] == [*map(at, starts)]


def test_a_zone_is_found_by_its_name_or_its_city():
    typed = ("europe/berlin", " new york", "São Paulo", "utc", "Buenos_Aires", "us/pacific")
    assert [parse_zone(text).rpartition("/")[2] for text in typed] == [
        *("Berlin", "New_York", "Sao_Paulo", "UTC", "Buenos_Aires", "Pacific")
    ]
    assert zones_like("lon")[0] == "Europe/London"
    for text in ("EST", "../../etc/passwd", "Europe", ""):
        with pytest.raises(Refusal):
            parse_zone(text)
