"""Weekly nights in three time zones, through a year of clock changes and outages."""

import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from engine.casino import Casino
from engine.games.kinds.terms import Move
from engine.ledger.notices import NightCall, NightOff
from tests.house import ANA, BEN, GUILD, ask, run_out_the_clock

MINUTE, HOUR, DAY = 60, 3600, 86_400
CLUBS = {
    GUILD: ("America/New_York", "friday 8pm", (4, 20, 0)),
    GUILD + 1: ("Europe/Berlin", "sunday 02:30", (6, 2, 30)),  # Skipped in March, twice in October.
    GUILD + 2: ("Australia/Lord_Howe", "sat 19:00", (5, 19, 0)),  # Its clocks move by half an hour.
}


def by_the_wall_clock(zone, wanted, begin, end):
    """Watches the clock, half an hour at a time, for when it first reaches that time each week."""
    found = {}
    for at in range(begin, end, 30 * MINUTE):
        local = datetime.fromtimestamp(at, UTC).astimezone(ZoneInfo(zone))
        if local.weekday() == wanted[0] and (local.hour, local.minute) >= wanted[1:]:
            jumped = local.utcoffset() > (local - timedelta(hours=2)).utcoffset()
            found.setdefault(local.date(), at + 30 * MINUTE * jumped)
    return list(found.values())


def outages(chance, starts):
    """Most are close to a start. One lasts for weeks."""
    found = [(starts[70] - DAY, starts[70] + 16 * DAY)]
    for start in chance.sample(starts[3:-3], 45):
        down = start - chance.choice((3 * DAY, 2 * HOUR, 61 * MINUTE, 30 * MINUTE, 2 * MINUTE))
        up = start + chance.choice((-MINUTE, 10 * MINUTE, 15 * MINUTE, 16 * MINUTE, 5 * HOUR))
        if all(up + HOUR < begin or end + HOUR < down for begin, end in found):
            found.append((down, up))
    return sorted(found)


async def test_every_night_starts_once_at_its_local_time(db, clock, no_logged_errors):
    begin, end = clock.now, clock.now + 365 * DAY
    due = {g: by_the_wall_clock(zone, at, begin, end) for g, (zone, _, at) in CLUBS.items()}
    gaps = outages(random.Random(25), sorted(at for starts in due.values() for at in starts))
    started, reminded, said_off = ({guild: [] for guild in CLUBS} for _ in range(3))
    lobbies, to_come = {}, list(gaps)

    casino = await Casino.open(db, clock=clock)
    for guild, (zone, when, _) in CLUBS.items():
        await casino.configuring.set(ask(guild=guild), "timezone", zone)
        await casino.nights.add(ask(guild=guild), "Club", when, 10)
    try:
        while clock.now < end:
            for (guild, table_id), at in list(lobbies.items()):
                if at <= clock.now:
                    del lobbies[guild, table_id]
                    if (await run_out_the_clock(casino, table_id, guild)).closed:
                        said_off[guild].append(at)
                    else:
                        started[guild].append(clock.now)
                        await casino.admin.call_off(ask(guild=guild), "tournament", table_id)
            await casino.calendar.run()
            next_at = await casino.calendar.run()  # As a standby would, on taking over.
            for guild in await casino.errands.guilds():
                for task, letters, _ in await casino.errands.due(guild):
                    if isinstance(task, NightOff):
                        said_off[guild].append(task.starts_at)
                    elif isinstance(task, NightCall) and task.is_reminder:
                        reminded[guild].append(task.lobby_id)
                    elif isinstance(task, NightCall):
                        for who in (ANA, BEN):
                            asked = ask(who, guild)
                            moved = await casino.tables.move(asked, task.lobby_id, Move("join"), 0)
                        lobbies[guild, task.lobby_id] = moved.view.wait.until
                    await casino.errands.done(letters)
            next_at = min([next_at, *lobbies.values()])
            if to_come and to_come[0][0] < next_at:
                await casino.close()
                clock.now = to_come.pop(0)[1]
                casino = await Casino.open(db, clock=clock)
            else:
                clock.now = next_at
        assert await casino.check() == []
    finally:
        await casino.close()

    for guild, starts in due.items():
        expected, missed = [], set()
        for start in starts:
            down, up = next(((d, u) for d, u in gaps if d < start and start - HOUR < u), (0, 0))
            if up > start + 15 * MINUTE:
                missed.add(start)
            else:  # A lobby that opens late gives people five minutes to join.
                expected.append(max(start, up + 5 * MINUTE * (down < start - HOUR)))
        assert started[guild] == expected
        assert len(set(reminded[guild])) == len(reminded[guild]) > 30
        first_of_outage = {
            min(s for s in missed if d < s < u) for d, u in gaps if any(d < s < u for s in missed)
        }
        assert first_of_outage <= set(said_off[guild]) <= missed
        assert len(set(said_off[guild])) == len(said_off[guild]) > 0
