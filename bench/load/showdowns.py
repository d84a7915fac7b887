"""Nine players go all-in at Omaha, with unequal stacks, while someone bets in another server."""

import asyncio
import time
from pathlib import Path

from bench.load.bystander import BYSTANDER, bet, require, stored
from bench.load.rig import FIRST_USER, Rig, rig, target
from bench.messages import is_private
from bench.payloads import Json, buttons_of, decision_of, text_of, user
from bench.standin import CHANNEL, GUILD, Player

HANDS, MOST_SECONDS = 3, 0.05
TABLE_GUILD = GUILD + 1000
NINE = [Player(FIRST_USER + 5000 + seat, TABLE_GUILD, CHANNEL + 1000) for seat in range(9)]


async def _one_hand(bot: Rig, shown: list[Json]) -> None:
    """At a new table, so that the stacks differ as they did."""
    discord = bot.discord
    await discord.slash(NINE[0], "table omaha")
    for seat, player in enumerate(NINE):
        await discord.slash(player, "table bet", amount=str(40 + 10 * seat))
    while "🏁" not in (text := text_of(table := shown[-1])):
        for player in (p for p in NINE if f"👉 {user(p.id)['username']}" in text):
            buttons, (table_id, turn) = buttons_of(table), decision_of(table) or (0, 0)
            pot = next((id_ for label, id_ in buttons.items() if label.startswith("Pot")), "")
            call = f"move:{table_id}:{turn}:call:"
            button = buttons.get("All-in", pot or call)
            answer = await (await discord.send_press(player, table, button)).answer()
            if button.startswith("sure:"):
                confirm = buttons_of(answer.body)["Confirm all-in"]
                await (await discord.send_press(player, table, confirm)).answer()
        await asyncio.sleep(0.05)
    await discord.slash(NINE[0]._replace(admin=True), "admin close")
    await asyncio.sleep(2)


async def _slowest_bet(bot: Rig, job: asyncio.Future[None]) -> float:
    times = []
    while not job.done():
        times.append(await bet(bot))
        await asyncio.sleep(0.005)
    await job
    return max(times)


async def showdowns(folder: Path) -> None:
    guilds = {BYSTANDER.guild_id: [BYSTANDER.channel_id], TABLE_GUILD: [NINE[0].channel_id]}
    shown: list[Json] = []

    def see(message: Json, _: int | None) -> None:
        here = int(message["channel_id"]) == NINE[0].channel_id
        if here and message["embeds"] and not is_private(message):
            shown.append(message)

    async def play() -> None:
        for _ in range(HANDS):
            await _one_hand(bot, shown)

    async with rig(db := folder / "showdowns.db", guilds=guilds) as bot:
        bot.discord.on_shown = see
        await bot.process.logged("Ready in")
        await bot.set(BYSTANDER, starting_bankroll="1b", pictures="off")
        await bot.set(NINE[0], starting_bankroll="1m")
        await _one_hand(bot, shown)  # The first loads PokerKit and draws the sprites.
        began = time.monotonic()
        slowest = await _slowest_bet(bot, asyncio.ensure_future(play()))
        idle = asyncio.ensure_future(asyncio.sleep((time.monotonic() - began) / 2))
        quiet = await _slowest_bet(bot, idle)
    hands = "SELECT count(*) FROM results JOIN rounds ON id = round_id WHERE game = 'omaha'"
    require("Hands shown down", stored(db, f"{hands} AND stake >= 40"), 9 * (HANDS + 1))
    target(
        f"another server's slowest bet during {HANDS} Omaha showdowns of nine, at most 50 ms",
        f"{1000 * slowest:.0f} ms, against {1000 * quiet:.0f} ms with no table in play",
        slowest <= MOST_SECONDS,
    )
