"""The poker statistics behind `/stats`."""

import json

import pytest

from data import jobs
from data.sql import hand_counts
from data.sqlite.schema import MIGRATIONS
from engine.players import poker_stats
from engine.upkeep.housekeeping import Retention
from tests.floor import open_floor
from tests.house import sql
from tests.rigging import deck
from tests.scenes.positions import everyone
from tests.scenes.test_holdem import sit
from tests.scenes.test_practice import deal, play_hands
from tests.scenes.test_privacy import DAY, mentions_of

NONE_YET = "no hands of hold'em or Omaha this season"


async def look(player):
    return await player.press(await player.slash("stats"), "My poker statistics")


async def counts(player):
    found = await player.floor.bot.casino.poker_stats.counts(player.request())
    return {key: row._replace(round_id=0) for key, row in found.items()}


async def aces_are_cracked(floor, ana, ben, cat):
    """Ana raises, Ben reraises, and they are all-in on the turn, where he has 2 outs in 44."""
    cards = deck("Ks Kh", "Qs Qh", "As Ah", board="2c 7d 8h 3s Kc")
    table = await sit(floor, dict.fromkeys((ana, ben, cat), 40), cards)
    await ana.fill(table, "Amount…", amount="4")
    await ben.fill(table, "Amount…", amount="10")
    await cat.press(table, "Fold")
    await ana.press(table, "Call")
    await everyone([ben, ana], table, "Check")
    await ben.all_in(table)
    await ana.press(table, "Call")
    await floor.wait(3)
    await cat.press(table, "Show")
    await floor.admin.slash("admin close")


@pytest.mark.both_databases
async def test_whoever_presses_gets_their_own_figures_in_private(floor, friends):
    ana, ben, cat = friends
    (await look(ana)).refuses(NONE_YET)
    await aces_are_cracked(floor, *friends)
    assert not (await ana.slash("stats", player=ben)).buttons
    public = await ben.slash("stats")
    before = public.text

    his = await ben.press(public, "My poker statistics")
    his.refuses("Hold'em · Cash games", "**1 hand** · Season 1", "A small sample")
    his.says("VPIP 100%", "PFR 100%", "3-bet 100%", "Aggression ∞", "Showdowns won 100%")
    his.says("bb/100 +2,100", "Big blinds won: **+21**", "at their worth: **-18.1**")
    hers = await ana.press(public, "My poker statistics")
    hers.refuses("Aggression 0.0", "Showdowns won 0%", "**-20**", "at their worth: **+19.1**")
    (await ana.press(hers, "Explain")).says("**3-bet 0/0**", "**All-ins 1**")
    (await cat.press_id(public, "poker_page:figures:no/such")).refuses("VPIP 0%", "**-1**")
    assert public.text == before
    assert "VPIP" not in json.dumps(floor.public_payloads())


async def test_each_kind_of_play_is_apart_and_only_cash_has_chips(floor, friends):
    ana, ben, _ = friends
    await aces_are_cracked(floor, *friends)
    await floor.admin.slash("admin adjust", player=ana, amount="=100")
    await ben.press(await ana.slash("duel", player=ben, amount="5", game="holdem"), "Accept")
    await floor.wait(15)
    await ana.press(floor.table(), "Fold")
    await floor.admin.slash("admin close")
    await play_hands(floor, ana, await deal(floor, ana), 3)
    screen = (await look(ana)).says("Hold'em · Practice")
    assert len(screen.menu) == 3
    await ana.pick(screen, "Hold'em · Tournaments")
    screen.says("Hold'em · Tournaments", "won: **-0.5**")
    assert [(row.hands, row.chips) for row in (await counts(ana)).values()] == [
        (1, -40),
        (1, 0),
        (1, 0),
    ]

    # The same hands as an earlier release stored them, and as the migration finds them.
    as_played = await counts(ana)
    script = next(each for each in MIGRATIONS if "CREATE TABLE hand_counts" in each)
    for statement in (
        "DELETE FROM hand_counts",
        "UPDATE hands SET host_id = 0",
        script.split(";")[1],
    ):
        sql(floor.db, statement)
    await floor.assert_books_balance()
    assert await counts(ana) == as_played


@pytest.mark.both_databases
async def test_counts_outlive_folding_and_follow_resets_export_and_erasure(floor, friends):
    ana, ben, cat = friends
    await aces_are_cracked(floor, *friends)  # Nobody looks, so the all-in is valued on its way out.
    await floor.restart(down_for=100 * DAY, retention=Retention(backups_kept=0))
    await floor.wait(60)
    assert sql(floor.db, "SELECT * FROM hands") == []
    assert sql(floor.db, "SELECT DISTINCT at FROM hand_counts") == [(0,)]
    await floor.confirm("admin reset")
    (await look(ana)).says(NONE_YET)
    await floor.confirm("admin undo")
    (await look(ana)).says("**1 hand**", "at their worth: **+19.1**")
    await floor.admin.slash("admin reset", player=cat)
    (await look(cat)).says(NONE_YET)

    [row] = json.loads(floor.file(await ben.slash("privacy export")))["hand_counts"]
    assert (row["user_id"], row["three_bets"], row["chips"]) == (ben.id, 1, 42)
    await floor.confirm("privacy delete", by=ben)
    assert len(mentions_of(floor, ben.id)) == 1


@pytest.mark.both_databases
async def test_many_hands_are_gathered_without_changing_a_total(floor, monkeypatch):
    for name, size in {"SINGLES": 2, "BLOCK": 2, "STEP": 3}.items():
        monkeypatch.setattr(hand_counts, name, size)
    monkeypatch.setattr(poker_stats, "CHART_ROWS", 3)
    monkeypatch.setattr(jobs, "STEP", 2)
    ana = floor.join("Ana")
    table = await deal(floor, ana, opponents=1)
    await play_hands(floor, ana, table, 1)
    await floor.admin.slash("admin reset", player=ana)
    await play_hands(floor, ana, table, 8)
    await floor.admin.slash("admin close")
    before = await counts(ana)
    await floor.as_the_bot(floor.bot.casino.upkeep.run(Retention(0, backups_kept=0)))
    rows = sql(floor.db, "SELECT hands FROM hand_counts ORDER BY round_id")
    assert (rows, await counts(ana)) == ([(2,), (2,), (1,), (1,), (1,)], before)
    (await look(ana)).says("**7 hands**", "The chart has the last 3 hands.")
    await floor.assert_books_balance()
    await floor.confirm("privacy delete", by=ana)
    assert sql(floor.db, "SELECT * FROM hand_counts") == []


async def test_what_cannot_be_counted_is_owned_up_to(floor, friends):
    ana = friends[0]
    await aces_are_cracked(floor, *friends)
    sql(floor.db, "DELETE FROM hands WHERE user_id = ?", ana.id)
    sql(floor.db, "UPDATE tallies SET pushed = pushed + 2")
    screen = (await look(ana)).says("2 older hands are left out", "1 all-in is counted as it ended")
    assert "Refresh" not in screen.buttons
    sql(floor.db, "UPDATE tallies SET pushed = pushed - 2")


@pytest.mark.both_databases
async def test_the_check_finds_counts_that_are_wrong_or_lost(floor, friends):
    await aces_are_cracked(floor, *friends)
    for column, complaint in {
        "chips": "the poker statistics have 41",
        "vpip": "no hands could give",
        "uncounted": "1 hands are stored",
        "season_id": "the season or the player is missing",
    }.items():
        sql(floor.db, f"UPDATE hand_counts SET {column} = {column} - 1")
        assert complaint in str(await floor.bot.casino.check())
        sql(floor.db, f"UPDATE hand_counts SET {column} = {column} + 1")


async def test_the_chart_comes_with_the_figures_only(db):
    async with open_floor(db, pictures=True) as floor:
        friends = [floor.join(name) for name in ("Ana", "Ben", "Cat")]
        await aces_are_cracked(floor, *friends)
        screen = await look(friends[0])
        assert "ending at -20" in json.dumps(screen.stored.attachments)
        await friends[0].press(screen, "Explain")
        assert not screen.stored.attachments
        await friends[0].press(screen, "Back")
        assert screen.stored.attachments
