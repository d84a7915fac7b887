"""`/hands`."""

import re

import pytest

from bench import hand_counter
from bot.cogs import hand_histories as cog
from engine.ledger.jobs import Jobs
from engine.players.screen_names import screen_name
from tests.rigging import deck
from tests.scenes import positions, test_practice, test_tournaments
from tests.scenes.test_poker_stats import look
from tests.scenes.test_privacy import DAY

HAND = """\
PokerStars Hand #1:  Hold'em No Limit (1/2) - 2026/01/01 00:00:08 UTC [2025/12/31 19:00:08 ET]
Table 'Bubkiss 1' 9-max (Play Money) Seat #3 is the button
Seat 1: Ben (40 in chips)
Seat 2: Cat (40 in chips)
Seat 3: Ana (40 in chips)
Ben: posts small blind 1
Cat: posts big blind 2
*** HOLE CARDS ***
Dealt to Ben [Ks Kh]
Ana: calls 2
Ben: calls 1
Cat: checks
*** FLOP *** [2c 7d 8h]
Ben: checks
Cat: bets 2
Ana: calls 2
Ben: folds
*** TURN *** [2c 7d 8h] [3s]
Cat: checks
Ana: checks
*** RIVER *** [2c 7d 8h 3s] [Jc]
Cat: checks
Ana: checks
*** SHOW DOWN ***
Cat: shows [Qs Qh] (a pair of Queens)
Ana: shows [As Ah] (a pair of Aces)
Ana collected 10 from pot
*** SUMMARY ***
Total pot 10 | Rake 0
Board [2c 7d 8h 3s Jc]
Seat 1: Ben (small blind) folded on the Flop
Seat 2: Cat (big blind) showed [Qs Qh] and lost with a pair of Queens
Seat 3: Ana (button) showed [As Ah] and won (10) with a pair of Aces



"""


async def one_hand(floor, friends):
    ana, ben, cat = friends
    table = await positions.holdem_street(2)(floor, friends)
    await cat.fill(table, "Amount…", amount="2")
    await ana.press(table, "Call")
    await ben.press(table, "Fold")
    await positions.everyone([cat, ana] * 2, table, "Check")
    return table


def text_of(floor, message):
    return floor.file(message).decode()


def untagged(text):
    return re.sub(r"_[0-9a-f]{5}\b", "", text)


@pytest.mark.both_databases
async def test_the_file_has_the_callers_cards_and_the_shown_ones_only(floor, friends):
    ana, ben, _ = friends
    (await ben.slash("hands")).refuses("no hold'em or Omaha hands from the last 30 days")
    table = await one_hand(floor, friends)
    own = (await ben.slash("hands")).says("Here is 1 hand", "play money")
    assert (own.private, own.buttons) == (True, {})
    text = text_of(floor, own)
    assert untagged(text) == re.sub("(?m)(folds|checks)$", r"\1 ", HAND)
    assert f"Dealt to {screen_name(ben.id, 'Ben')} " in text
    assert "Ks" not in text_of(floor, await ana.slash("hands"))
    assert text_of(floor, await ben.press_id(own, "hands")) == text
    (await floor.admin.slash("hands")).refuses("no hold'em or Omaha hands")

    await ben.press(table, "Show")
    assert "Ben: shows [Ks Kh]\n" in untagged(text_of(floor, await ana.slash("hands")))

    counts = hand_counter.count([hand_counter.read(text.strip())])
    assert counts == hand_counter.Counts(hands=1, vpip=1, folds=1, flops_seen=1, big_blinds_won=-1)


async def test_only_this_servers_hands_from_those_days_are_given(floor, friends):
    ana, _, _ = friends
    await one_hand(floor, friends)
    await floor.admin.slash("admin close")
    elsewhere = floor.env.create_guild().create_text_channel("casino")
    await floor.restart(down_for=2 * DAY)
    (await ana.slash("hands", days=1)).refuses("from the last 1 day.")
    (await ana.slash("hands", days=3)).says("1 hand")
    away = floor.join("Ana", channel=elsewhere, user=ana.actor.user)
    (await away.slash("hands")).refuses("no hold'em or Omaha hands")


async def test_an_erased_player_gets_nothing_and_is_named_in_no_file(floor, friends, monkeypatch):
    ana, ben, _ = friends
    await one_hand(floor, friends)
    await ben.slash("table leave")

    async def interrupted(jobs, job):
        jobs.claim(job)
        return False

    monkeypatch.setattr(Jobs, "finish", interrupted)
    await floor.confirm("privacy delete", by=ben)
    (await ben.slash("hands")).refuses("being erased")
    text = text_of(floor, await ana.slash("hands"))
    assert "Unknown_1: folds" in text
    assert "Ben" not in text


async def test_a_refused_upload_is_told(floor, friends):
    await one_hand(floor, friends)
    floor.env.inject_error("PATCH", "/webhooks/*", status=400, code=400001, times=1)
    (await friends[0].slash("hands")).refuses("Discord would not take")


@pytest.mark.both_databases
async def test_what_does_not_fit_is_behind_a_button(floor, monkeypatch):
    ana = floor.join("Ana")
    table = await test_practice.deal(floor, ana, opponents=1)
    await test_practice.play_hands(floor, ana, table, 2)
    whole = text_of(floor, (await ana.slash("hands")).says("Here are 2 hands"))
    assert "Table 'Bubkiss Practice 1' 9-max (Play Money)" in whole
    assert "Computer_1: posts" in whole

    monkeypatch.setattr(cog, "MAX_FILE_BYTES", len(whole) - 1)
    newest = (await ana.slash("hands")).says("1 hand", "Only the newest")
    older = await ana.press(newest, "Older hands")
    assert (older.private, older.buttons) == (True, {})
    assert text_of(floor, older) + text_of(floor, newest) == whole


async def test_a_tournaments_hand_has_its_number_and_level(floor, friends):
    cards = deck("2c 7d", "2h 7s", "As Ah", board=test_tournaments.BOARD)
    _, table = await test_tournaments.begun(floor, friends, cards)
    await test_tournaments.all_in(floor, table, *friends)
    text = untagged(text_of(floor, await friends[0].slash("hands")))
    assert "Tournament #1, 0+0 Hold'em No Limit - Level I (50/100)" in text
    assert "\nTable '1 2' 9-max Seat #3 is the button\n" in text
    assert "Ana: raises 4900 to 5000 and is all-in" in text


async def test_the_button_under_the_statistics_gives_hands_of_any_age(floor, friends):
    await one_hand(floor, friends)
    await floor.admin.slash("admin close")
    await floor.restart(down_for=40 * DAY)
    screen = (await look(friends[0])).says("**1 hand**")
    (await friends[0].press(screen, "Export")).says("Here is 1 hand")
