"""What a very large contest in one server does to a player in another.

The bot runs on the real clock. So whatever is to end is written into its database while the
contest is off, and switching the contest on has the bot look at the date.
"""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from bench.load.bystander import (
    PATIENCE_SECONDS,
    beside,
    bet,
    require,
    require_sound,
    stored,
    until_stored,
)
from bench.load.population import GUILDS, SERVERS, add_contest_days, player, populate, write
from bench.load.rig import Rig, progress, rig, target
from bench.payloads import PRIZE_ROLE, text_of
from bench.standin import CHANNEL, GUILD
from engine.league.scoring import CLOSED, PLAYING, SCORED, days_of, week_of
from engine.words.durations import DAY

PLAYERS, TIED = 100_000, 20_000
PRIZE, LATER_LOOKS, ROLES_AWAITED = 1_000_000, 50, 200
LEADER = player(0)
SETTINGS = {
    "contest": False,
    "announce_channel": CHANNEL,
    "contest_prize": PRIZE,
    "champion_role": PRIZE_ROLE,
}
_ANY_WINNER = "SELECT EXISTS (SELECT 1 FROM champions)"
_ROLES_TO_ORDER = "SELECT EXISTS (SELECT 1 FROM role_holders WHERE check_at > 0 AND check_at = 1)"


async def weeks(folder: Path, players: int = PLAYERS, tied: int = TIED) -> None:
    await week_in_play(folder, players)
    await _ended_week(folder / "ended.db", players, 1)
    few = await _ended_week(folder / "few-tied.db", tied // 4, tied // 4)
    many = await _ended_week(folder / "tied.db", tied, tied)
    target(
        "four times the winners are paid and announced in at most six times as long",
        f"{many:.1f} s for {tied:,}, and {few:.1f} s for {tied // 4:,}",
        many <= 6 * few,
    )
    await _restart(folder / "tied.db")


async def week_in_play(folder: Path, players: int) -> None:
    """All seven days count as ended whatever the weekday, which is more than a week can show."""
    await _make(db := folder / "in-play.db", _this_week(), SCORED, players, 1)
    async with _running(db) as bot:
        await beside(bot, "a bought role's expiry", _expire(bot, db))
        first = _look(bot, players, 1)
        await beside(bot, f"the first look at the standings of {players:,}", first)
        await beside(bot, f"{LATER_LOOKS} more looks", _look(bot, players, LATER_LOOKS))
    require("Purchases", stored(db, "SELECT count(*) FROM purchases"), 0)
    await require_sound(bot, db)


async def _ended_week(db: Path, players: int, winners: int) -> float:
    """Returns the seconds from the winners being named to their being announced."""
    await _make(db, _this_week() - 7, CLOSED, players, winners)
    async with _running(db) as bot:
        closing = asyncio.create_task(_close(bot, db, winners))
        what = f"the close of a week of {players:,} that {winners:,} won"
        more = await beside(bot, what, closing)
        target("under 150 MB more for that close", f"{more:.0f} MB", more < 150)
    paid = "SELECT {} FROM ledger WHERE reason = 'prize'"
    require("Winners paid", stored(db, paid.format("count(DISTINCT user_id)")), winners)
    require("Chips paid", stored(db, paid.format("sum(free)")), PRIZE)
    require("Champions", stored(db, "SELECT sum(champion) FROM role_holders"), winners)
    require("Announcements", _announcements(bot), 1)
    await require_sound(bot, db)
    return closing.result()


async def _restart(db: Path) -> None:
    """The last process was killed with most of its roles still to give."""
    waiting = stored(db, "SELECT count(*) FROM mail WHERE errand")
    async with rig(db, guilds=GUILDS) as bot:
        await bet(bot)  # The first is slow in any case.
        given = _until(lambda: len(bot.discord.roles.holders) >= ROLES_AWAITED)
        await beside(bot, f"a start with {waiting:,} roles to give", given)
    require("Announcements after the restart", _announcements(bot), 0)
    await require_sound(bot, db)


async def _expire(bot: Rig, db: Path) -> None:
    now, whose = int(time.time()), f"{GUILD}, {LEADER.id}, {PRIZE_ROLE}"
    bot.discord.roles.holders.add(LEADER.id)
    script = f"""
        BEGIN IMMEDIATE;
        INSERT INTO purchases VALUES ({whose}, {now + 2}, 1, 1, {now - DAY}, false);
        INSERT INTO role_holders (guild_id, user_id, role_id, champion, ours)
            VALUES ({whose}, false, true);
        COMMIT;
    """
    await asyncio.to_thread(write, db, script)
    await bot.set(LEADER, contest="on")
    await _until(lambda: not bot.discord.roles.holders)


async def _look(bot: Rig, players: int, times: int) -> None:
    seconds = []
    for number in range(times):
        asker = player((players - 1 - number) * SERVERS)
        asked = await bot.discord.send_slash(asker, "contest standings")
        shown = await asked.shown("This week's contest", PATIENCE_SECONDS)
        require("All are ranked", f"{players - 10:,} more players" in shown.text, True)
        seconds.append(shown.seconds)
    progress(f"the slowest look took {max(seconds):.3f} s")


async def _close(bot: Rig, db: Path, winners: int) -> float:
    """It ends once every role is on its way and the first have arrived."""
    reopen = f"UPDATE contest_days SET stage = iif(day % 7 = 3, {PLAYING}, {SCORED})"  # Sunday.
    await asyncio.to_thread(write, db, reopen)
    start = time.perf_counter()
    await bot.set(LEADER, contest="on")
    await until_stored(db, _ANY_WINNER, True)
    named = time.perf_counter()
    await _until(lambda: _announcements(bot) > 0)
    announced = time.perf_counter()
    progress(f"named after {named - start:.1f} s, and announced after {announced - start:.1f} s")
    await until_stored(db, _ROLES_TO_ORDER, False)
    await _until(lambda: len(bot.discord.roles.holders) >= min(winners, ROLES_AWAITED))
    return announced - named


async def _make(db: Path, week: int, stage: int, players: int, tied: int) -> None:
    progress(f"making a week of {players:,} players")
    await populate(db, 1000, int(time.time()))
    add_contest_days(db, days_of(week), stage, players, tied)
    write(db, f"UPDATE guilds SET settings = '{json.dumps(SETTINGS)}' WHERE id = {GUILD}")


@asynccontextmanager
async def _running(db: Path) -> AsyncIterator[Rig]:
    async with rig(db, guilds=GUILDS) as bot:
        await bot.process.logged("Ready in")
        await bet(bot)  # The first is slow in any case.
        yield bot


async def _until(is_so: Callable[[], bool]) -> None:
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not is_so():
            await asyncio.sleep(0.02)


def _announcements(bot: Rig) -> int:
    here = (m for m in bot.discord.messages.values() if m["channel_id"] == str(CHANNEL))
    return sum("The week of" in text_of(message) for message in here)


def _this_week() -> int:
    return week_of(int(time.time()) // DAY)
