"""What ending the season of a server full of tables does to a player in another."""

import asyncio
import time
from itertools import count
from pathlib import Path

from bench.load.bystander import beside, confirm, require, require_sound, stored, until_stored
from bench.load.population import GUILDS, SERVERS, player, populate
from bench.load.rig import Rig, progress, rig
from bench.standin import CHANNEL, GUILD
from engine.casino import Casino
from engine.games.kinds.terms import Move
from engine.games.roulette.table import RouletteTable
from engine.request import Person, Request
from engine.tables.limits import MAX_PER_SERVER
from engine.words.amounts import Amount

SEATS_EACH = RouletteTable.max_players
ADMIN = player(0)._replace(admin=True)
WORDS = {
    "reset": ("Reset the whole server?", "Season 3 is open"),
    "undo": ("Undo the last reset?", "Season 1 is back"),
}
_HOLDING = "SELECT count(*) FROM accounts WHERE held > 0"
_SEASON = f"SELECT number FROM seasons WHERE id = (SELECT season_id FROM guilds WHERE id = {GUILD})"
_interaction_ids = count(1)


async def resets(folder: Path, tables: int = MAX_PER_SERVER) -> None:
    seats, channels = tables * SEATS_EACH, [CHANNEL + 1000 + n for n in range(tables)]
    for command, season in (("reset", 3), ("undo", 1)):
        progress(f"seating {seats:,} players")
        await populate(db := folder / f"{command}.db", 1000, int(time.time()))
        await _fill_season_two(db, channels)
        async with rig(db, guilds=GUILDS | {GUILD: [CHANNEL, *channels]}) as bot:
            await bot.process.logged("Ready in")
            await until_stored(db, "SELECT count(*) FROM tables WHERE message_id > 0", tables)
            await beside(bot, f"nothing, at {tables} tables", asyncio.sleep(2))
            require("Players with chips at a table", stored(db, _HOLDING), seats)
            await beside(bot, f"/admin {command} with {seats:,} seats", _end(bot, db, command))
            shown = [m for m in bot.discord.messages.values() if int(m["channel_id"]) in channels]
        require("Tables drawn without buttons", sum(not m["components"] for m in shown), tables)
        require("Players with chips at a table", stored(db, _HOLDING), 0)
        require("Stakes returned", stored(db, _ledger_rows("release")), seats)
        require("The season", stored(db, _SEASON), season)
        await require_sound(bot, db)


async def _end(bot: Rig, db: Path, command: str) -> None:
    """A table's row goes once its message says that it has closed."""
    start, asked = time.perf_counter(), await bot.discord.send_slash(ADMIN, f"admin {command}")
    await confirm(bot, ADMIN, asked, *WORDS[command])
    progress(f"the admin had their answer in {time.perf_counter() - start:.1f} s")
    await until_stored(db, "SELECT count(*) FROM tables", 0)


async def _fill_season_two(db: Path, channels: list[int]) -> None:
    casino = await Casino.open(db)

    async def fill(number: int, channel_id: int) -> None:
        first = number * SEATS_EACH
        opener = _request(first, channel_id)
        table, _ = await casino.tables.open(opener, "roulette", lambda _: RouletteTable())
        for seat in range(first, first + SEATS_EACH):
            bet = Move("bet", Amount(2), ("red",))
            await casino.tables.move(_request(seat, channel_id), table.id, bet, None)

    try:
        await casino.configuring.set(_request(0), "turn_seconds", "300")
        await casino.configuring.set(_request(0), "pictures", "on")
        await casino.seasons.reset_server(_request(0), season_id=1)
        await asyncio.gather(*(fill(*table) for table in enumerate(channels)))
    finally:
        await casino.close()


def _request(number: int, channel_id: int = CHANNEL) -> Request:
    person = Person(player(number * SERVERS).id, f"player{number * SERVERS}")
    return Request(next(_interaction_ids), GUILD, channel_id, person, manages_guild=not number)


def _ledger_rows(reason: str) -> str:
    return f"SELECT count(*) FROM ledger WHERE reason = '{reason}'"
