"""`/admin economy`: what it says, and that it adds up whatever has happened to the ledger."""

import asyncio
import os
import random
import re
from collections import Counter, defaultdict

import pytest

from bot.art.pictures import Chart
from bot.art.render import render
from data.jobs import Work
from data.rows import MAX_CHIPS
from engine.admin import economy
from engine.games.slots import Slots
from engine.upkeep.housekeeping import Retention
from engine.words.text import Text
from tests.floor import open_floor
from tests.house import ANA, BEN, GUILD, ask, sql
from tests.rigging import ball, hands
from tests.scenes.test_shop import buy

HOUR, DAY = 3_600, 86_400
SEEDS = range(int(os.environ.get("SIMULATION_SEEDS", 1)))
RED, BLACK = ball(1), ball(2)


async def look(floor, days=7):
    shown = await floor.admin.slash("admin economy")
    return shown if days == 7 else await floor.admin.press(shown, f"{days} days")


async def fold(floor, days):
    await floor.as_the_bot(floor.bot.casino.upkeep.run(Retention(days, backups_kept=0)))


def time_on(floor):
    with floor.env.time_context():
        return int(floor.bot.casino.now())


@pytest.mark.both_databases
async def test_a_week_and_a_month_each_add_up(floor, friends):
    ana, ben, cat = friends
    (await look(floor)).says("In play: **$0**", "0 active players")
    floor.stack(RED, BLACK, BLACK)
    await ana.slash("roulette", bet="50", on="red")
    await floor.wait(7 * DAY)
    await ben.slash("roulette", bet="30", on="red")
    await ben.slash("daily")
    await ben.slash("give", player=cat, amount="5")
    await cat.fill(await floor.open("roulette", by=cat), "Other bet", amount="40", on="red")

    week = await look(floor)
    assert week.private
    week.says("In play: **$420**", "at tables: $40", "3 bankrolls", ":R>: $150")
    week.says("**Came in +300**\nStarting bankrolls +200\nDaily chips +100")
    week.says("**Went out -30**\nRoulette -30", "**1 active player**\nRoulette\xa01")
    assert "Covers only" not in week.text
    assert "💡" not in week.text

    await floor.admin.press(week, "30 days")
    week.says("Covers only season 1", "**Came in +420**", "Roulette +20", "**2 active players**")
    assert (list(week.buttons), "Went out" in week.text) == (["7 days"], False)
    (await floor.admin.press_id(week, "economy:3650")).says("out of date")


async def test_it_is_for_managers(floor, friends):
    floor.unhide_admin(ana := friends[0])
    (await ana.slash("admin economy")).refuses("Manage Server")
    (await ana.press_id(await ana.slash("balance"), "economy:30")).refuses("Manage Server")


async def test_the_top_ten_are_the_richest(floor):
    for n in range(12):
        await floor.welcome(f"P{n}", 25 if n in (3, 7) else 95)
    (await look(floor)).says("In play: **$1,000**", "The top ten hold 95.00%", "12 bankrolls")


async def test_a_source_that_dwarfs_the_rest_has_its_setting_named(floor, friends):
    ana, _, _ = friends
    await ana.slash("daily")
    await floor.wait(8 * DAY)
    await floor.set("daily", 5)
    await ana.slash("daily")
    assert "💡" not in (await look(floor)).text  # It is alone, but small beside the $205 in play.

    floor.stack(hands("9 9 9 9"))
    await ana.slash("poker", bet="10")
    (await look(floor)).says("💡 Four-card poker: 99.99%", "came in", "`poker_payouts` · classic")
    await floor.wait(8 * DAY)
    floor.stack(BLACK)
    await ana.slash("roulette", bet="half", on="red")
    (await look(floor)).says("💡 Roulette: 100.00% of all that went out", "`max_bet` · none")
    await floor.admin.slash("admin adjust", player=ana, amount="+1m")
    (await look(floor)).says("💡 Admins", "admin log")


@pytest.mark.both_databases
async def test_folded_history_is_owned_up_to_even_once_more_is_kept(floor, friends):
    ana, _, _ = friends
    await ana.slash("daily")
    await floor.wait(20 * DAY)
    await ana.slash("daily")
    await fold(floor, 10)
    await fold(floor, 90)
    now = time_on(floor)
    assert "Covers only" not in (await look(floor)).says("Daily chips +100").text
    month = await look(floor, 30)
    month.says(f"Covers only since <t:{now - 10 * DAY}:f>", ":R>: $200", "**Came in +100**")

    sql(floor.db, "DELETE FROM meta WHERE key = 'folded_before'")  # As an earlier version left it.
    await floor.wait(DAY)
    (await look(floor)).says(f"Covers only since <t:{now + 1}:f>", ":R>: $300")


async def test_books_that_do_not_balance_are_not_made_to(floor, friends):
    await friends[0].slash("daily")
    sql(floor.db, "UPDATE accounts SET free = free + 7")
    (await look(floor)).says("**$207**", "**Came in +200**", "differ from the ledger by +7")
    sql(floor.db, "UPDATE accounts SET free = free - 7")


async def test_the_chart_follows_the_chips_hour_by_hour(db, no_logged_errors):
    async with open_floor(db, pictures=True) as floor:
        ana, start = floor.join("Ana"), time_on(floor)
        await ana.slash("daily")
        await floor.wait(2 * HOUR)
        floor.stack(BLACK)
        await ana.slash("roulette", bet="70", on="red")
        await floor.wait(HOUR)
        await floor.admin.slash("admin adjust", player=ana, amount="+5")
        points = tuple((start + n * HOUR, chips) for n, chips in enumerate((0, 200, 130, 135)))
        for days in (7, 30):
            assert floor.file(await look(floor, days)) == render(Chart(points, Text("IN PLAY")))
        await floor.set("pictures", "off")
        assert (await look(floor)).stored.attachments == []


@pytest.mark.both_databases
async def test_someone_half_erased_is_already_left_out(casino, clock):
    for person in (ANA, BEN):
        await casino.bank.daily(ask(person))
    await casino._ledger.store.edit(lambda db: db.begin_job(Work.ERASE, GUILD, BEN.id, clock.now))
    report = await casino.economy.report(ask(), 7)
    assert (report.opening, report.flows) == (0, {"daily": 100, "start": 100})
    assert (report.supply.players, report.supply.chips, report.folded) == (1, 200, False)


async def test_a_row_from_a_fast_clock_is_counted_as_the_latest(casino, clock):
    clock.now += 100 * DAY
    await casino.bank.daily(ask())
    clock.now -= 100 * DAY
    report = await casino.economy.report(ask(), 7)
    assert report.trend == [(clock.now, 0), (clock.now, 200)]


async def test_a_large_season_is_counted_once_a_minute(casino, clock, monkeypatch):
    monkeypatch.setattr(economy, "QUICK_ENTRIES", 1)
    await casino.bank.daily(ask())
    week, month = await asyncio.gather(*(casino.economy.report(ask(), days) for days in (7, 30)))
    assert week.supply is month.supply
    await casino.play(ask(), Slots())
    await casino.configuring.set(ask(), "daily", "7")
    kept = await casino.economy.report(ask(), 7)
    assert (kept.active, kept.settings.daily) == (0, 7)
    clock.now += economy.KEPT_SECONDS
    assert (await casino.economy.report(ask(), 7)).active == 1
    await casino.seasons.reset_server(ask(), week.season.id)
    assert (await casino.economy.report(ask(), 7)).supply.chips == 0


class Months:
    """Random play, with a diary of its own that is kept from the bankrolls and never the ledger."""

    def __init__(self, floor, seed):
        self.floor, self.random = floor, random.Random(seed)
        self.players = [floor.join(name) for name in ("Ana", "Ben", "Cat", "Dan")]
        self.diaries = defaultdict(list)  # By season: the time, the player, the line and the chips.
        self.rounds = defaultdict(list)  # By season: the time, the player and the game.
        self.folded_before = 0
        self.lines_seen = set()

    @property
    def now(self):
        return time_on(self.floor)

    def bankrolls(self):
        [(season,)] = sql(self.floor.db, "SELECT season_id FROM guilds")
        query = f"SELECT user_id, free + held FROM accounts WHERE season_id = {season}"
        return season, dict(sql(self.floor.db, query))

    def results(self):
        query = "SELECT id, user_id, game FROM results JOIN rounds ON id = round_id"
        return set(map(tuple, sql(self.floor.db, query)))

    async def noting(self, line, action):
        (season, before), played = self.bankrolls(), self.results()
        await action
        for user, chips in self.bankrolls()[1].items():
            self.diaries[season].append((self.now, user, line, chips - before.get(user, 0)))
        self.rounds[season] += [(self.now, *row[1:]) for row in self.results() - played]

    async def arrive(self, player):
        """A free guess opens the account, so that its start is not mixed up with anything else."""
        await self.noting("Starting bankrolls", player.slash("guess coin", side="h"))

    async def duel(self, player, other):
        challenge = await player.slash("duel", player=other, amount="9")
        if any(label.startswith("Accept") for label in challenge.buttons):
            await other.press(challenge, "Accept")

    async def erase(self, player):
        await self.floor.confirm("privacy delete", by=player)
        for rows in (*self.diaries.values(), *self.rounds.values()):
            rows[:] = [row for row in rows if row[1] != player.id]

    async def end_season(self, command):
        question = await self.floor.admin.slash(command)
        if "Confirm" in question.buttons:
            await self.floor.admin.press(question, "Confirm")

    async def fold(self):
        await fold(self.floor, days := self.random.choice([3, 12, 40]))
        self.folded_before = max(self.folded_before, self.now - days * DAY)

    async def wait(self):
        await self.floor.wait(self.random.choice([HOUR, DAY, 3 * DAY]))

    async def go_broke(self, player):
        await self.noting(
            "Admins", self.floor.admin.slash("admin adjust", player=player, amount="=0")
        )
        await self.noting("Rebuys", player.slash("rebuy"))

    async def step(self):
        one, other = self.random.sample(self.players, 2)
        floor, chips = self.floor, self.random.randrange(1, 500)
        sheet = ("x.csv", f"id,balance\n{one.id},{chips}\n".encode())
        actions = [
            (3, "Roulette", lambda: one.slash("roulette", bet="half", on="red")),
            (2, "Slots", lambda: one.slash("slots")),
            (2, "Four-card poker", lambda: one.slash("poker", bet="3")),
            (3, "Daily chips", lambda: one.slash("daily")),
            (3, "Erased players", lambda: one.slash("give", player=other, amount="7")),
            (3, "Erased players", lambda: self.duel(one, other)),
            (2, "The shop", lambda: buy(one)),
            (1, "Admins", lambda: floor.admin.slash("admin reset", player=one)),
            (1, "Imports", lambda: floor.confirm("admin import", file=sheet)),
            (1, None, lambda: self.go_broke(one)),
            (5, None, self.wait),
            (1.5, None, self.fold),
            (1, None, lambda: self.erase(one)),
            (0.6, None, lambda: self.end_season("admin reset")),
            (0.8, None, lambda: self.end_season("admin undo")),
        ]
        [(_, line, action)] = self.random.choices(actions, [odds for odds, *_ in actions])
        for player in (one, other):
            if player.id not in self.bankrolls()[1]:
                await self.arrive(player)
        await (self.noting(line, action()) if line else action())

    def check(self, text, days):
        season, bankrolls = self.bankrolls()
        since = self.now - days * DAY + 1
        if cut := re.search(r"Covers only since <t:(\d+)", text):
            assert since < int(cut[1]) <= self.folded_before
            since = int(cut[1])
        flows, opening = Counter(), 0
        for at, _, line, chips in self.diaries[season]:
            flows[line] += chips if at >= since else 0
            opening += chips if at < since else 0
        played = {(user, game) for at, user, game in self.rounds[season] if at >= since}

        def figure(pattern):
            return int(found[1].replace(",", "")) if (found := re.search(pattern, text)) else 0

        lines = re.findall(r"^(\w[^*\n]*) ([+-][\d,]+)$", text, re.MULTILINE)
        shown = {line: int(chips.replace(",", "")) for line, chips in lines}
        assert shown == {line: chips for line, chips in flows.items() if chips}
        assert figure(r":R>: \$([\d,]+)") == opening
        assert figure(r"In play: \*\*\$([\d,]+)") == opening + sum(shown.values())
        assert figure(r"In play: \*\*\$([\d,]+)") == sum(bankrolls.values())
        assert figure(r"(\d+) active") == len({user for user, _ in played})
        for game in ("roulette", "slots", "poker", "duel"):
            assert figure(rf"{game.title()}\xa0(\d)") == sum(game == key for _, key in played)
        self.lines_seen |= {*shown, *(["folded"] if cut else [])}


@pytest.mark.both_databases
@pytest.mark.parametrize("seed", SEEDS)
async def test_months_of_random_play_agree_with_a_separate_count(db, no_logged_errors, seed):
    async with open_floor(db, seed=seed) as floor:
        months, role = Months(floor, seed), floor.guild.create_role("VIP")
        await floor.admin.slash("admin shop add", role=role, price="30", days=1)
        for step in range(1000):
            if step >= 120 and len(months.lines_seen) == 11:
                break
            await months.step()
            if step % 3 == 0:
                months.check((shown := await look(floor)).text, 7)
                months.check((await floor.admin.press(shown, "30 days")).text, 30)
        assert len(months.lines_seen) == 11, months.lines_seen


@pytest.mark.both_databases
async def test_a_prize_the_cap_and_a_refund_are_accounted_for(floor, friends):
    ana, ben, _ = friends
    await floor.set("contest_prize", 500)
    await ben.slash("contest play", game="roulette", bet="1", on="red")
    await floor.wait(8 * DAY)
    await floor.admin.slash("admin adjust", player=ana, amount=f"={MAX_CHIPS - 10}")
    floor.stack(RED)
    await ana.slash("roulette", bet="50", on="red")
    await floor.admin.slash("admin shop add", role=floor.guild.create_role("VIP"), price="30")
    floor.env.inject_error("PUT", "/guilds/*/members/*/roles/*", status=403, code=50013)
    await buy(ben)
    assert sql(floor.db, "SELECT free FROM ledger WHERE reason = 'refund'") == [(30,)]
    month = await look(floor, 30)
    month.says(f"**${MAX_CHIPS + 600:,}**", "Contest prizes +500", "Roulette +50")
    month.says("**Went out -40**\nOver the bankroll cap -40")
