"""What `/admin economy` in a server of 100,000 players does to a player in another."""

import asyncio
import time
from pathlib import Path

from bench import payloads
from bench.load.bystander import PATIENCE_SECONDS, beside, require, require_sound, stored
from bench.load.population import GUILDS, SERVERS, player, populate, write_history
from bench.load.rig import FIRST_USER, Rig, progress, rig
from bench.standin import GUILD

PLAYERS, ROUNDS_EACH = 100_000, 10
ADMIN = player(0)._replace(admin=True)

# More players for the first server. Each has a start, and won spins scattered over four weeks.
_CROWD = f"""
    PRAGMA synchronous = OFF; PRAGMA cache_size = -500000; BEGIN;
    CREATE TEMP TABLE p AS
        WITH RECURSIVE c(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM c WHERE n + 1 < {{players}})
        SELECT n, {FIRST_USER // 2} + n user FROM c;
    CREATE TEMP TABLE r AS
        SELECT user, (SELECT max(id) FROM rounds) + row_number() OVER (ORDER BY at) id, at FROM (
            SELECT user, {{now}} - (n * {ROUNDS_EACH} + value) * 7919 % (28 * 86400) at
            FROM p, json_each('{list(range(ROUNDS_EACH))}')
        );
    UPDATE seasons SET started_at = {{now}} - 40 * 86400 WHERE id = 1;
    UPDATE guilds SET settings = json_object() WHERE id = {GUILD};
    INSERT INTO players (guild_id, user_id, name) SELECT {GUILD}, user, 'player' || n FROM p;
    INSERT INTO accounts (season_id, user_id, free, wins, winnings, best_win)
        SELECT 1, user, 100 + {ROUNDS_EACH}, {ROUNDS_EACH}, {ROUNDS_EACH}, 1 FROM p;
    INSERT INTO tallies
        SELECT 1, user, 'roulette', {ROUNDS_EACH}, 0, 0, {ROUNDS_EACH}, 1, 0, 0, 0, 0 FROM p;
    INSERT INTO ledger (season_id, user_id, at, reason, free, held)
        SELECT 1, user, {{now}} - 40 * 86400, 'start', 100, 0 FROM p;
    INSERT INTO ledger (season_id, user_id, at, reason, free, held, round_id)
        SELECT 1, user, at, 'round', 1, 0, id FROM r ORDER BY id;
    INSERT INTO rounds
        SELECT id, 1, 'roulette', at, 'roulette', '1', hex(zeroblob(32)), '', 0, user FROM r;
    INSERT INTO results SELECT id, user, 1, 2, 0, 0, '1 red', 0 FROM r;
    COMMIT;
"""


async def economy(folder: Path, players: int = PLAYERS) -> None:
    progress(f"making {players * ROUNDS_EACH:,} rounds")
    await populate(db := folder / "economy.db", SERVERS, now := int(time.time()))
    write_history(db, _CROWD.format(players=players - 1, now=now))
    chips = stored(db, "SELECT sum(free + held) FROM accounts WHERE season_id = 1")
    async with rig(db, guilds=GUILDS) as bot:
        await bot.process.logged("Ready in")
        await beside(bot, "nothing", asyncio.sleep(3))
        what = f"/admin economy of {players:,} players"
        progress(f"it added {await beside(bot, what, _look(bot, players, chips)):.0f} MB")
    await require_sound(bot, db)


async def _look(bot: Rig, players: int, chips: int) -> None:
    asked = await bot.discord.send_slash(ADMIN, "admin economy")
    week = await asked.shown(f"In play: **${chips:,}**", PATIENCE_SECONDS)
    button = payloads.buttons_of(week.message)["30 days"]
    pressed = await bot.discord.send_press(ADMIN, week.message, button)
    month = await pressed.shown(f"{players:,} active players", PATIENCE_SECONDS)
    require("A chart", "image" in month.message["embeds"][0], True)
    progress(f"7 days took {week.seconds:.1f} s, and then 30 days {month.seconds:.2f} s")
