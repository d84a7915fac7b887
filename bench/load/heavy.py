"""What an export, an erasure or an import in one server does to a player in another."""

import asyncio
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

from bench import payloads
from bench.interactions import COMMAND
from bench.load.bystander import PATIENCE_SECONDS, beside, confirm
from bench.load.population import GUILDS, SERVERS, add_rounds, player, populate
from bench.load.rig import FIRST_USER, Rig, progress, rig, target

ROUNDS, PLAYERS = 500_000, 100_000
REGULAR, ADMIN = player(0), player(SERVERS)._replace(admin=True)


async def heavy(folder: Path, rounds: int = ROUNDS, players: int = PLAYERS) -> None:
    progress(f"making {rounds:,} rounds")
    await populate(db := folder / "heavy.db", 1000, now := int(time.time()))
    add_rounds(db, 0, rounds, now)
    async with rig(db, guilds=GUILDS) as bot, _attachment(_sheet(players)) as attachment:
        await bot.process.logged("Ready in")
        await beside(bot, "nothing", asyncio.sleep(3))
        more = await beside(bot, f"an export of {rounds:,} rounds", _export(bot))
        target("under 100 MB more for that export", f"{more:.0f} MB", more < 100)
        await beside(bot, f"an erasure of {rounds:,} rounds", _erase(bot))
        await beside(bot, f"an import of {players:,} players", _import(bot, attachment, players))
        await beside(bot, f"an export of {players:,} players", _export_bankrolls(bot))


async def _export(bot: Rig) -> None:
    asked = await bot.discord.send_slash(REGULAR, "privacy export")
    first = await asked.shown("stores about you", PATIENCE_SECONDS)
    if files := next((word for word in first.text.split() if word.isdigit()), None):
        await asked.shown(f"File {files} of {files}", PATIENCE_SECONDS)


async def _export_bankrolls(bot: Rig) -> None:
    asked = await bot.discord.send_slash(ADMIN, "admin export")
    await asked.shown("bankrolls and tallies", PATIENCE_SECONDS)


async def _erase(bot: Rig) -> None:
    asked = await bot.discord.send_slash(REGULAR, "privacy delete")
    await confirm(bot, REGULAR, asked, "Erase your data?", "Your data is erased")


async def _import(bot: Rig, attachment: payloads.Json, players: int) -> None:
    data = payloads.command("admin import", {"file": attachment["id"]})
    data["options"][0]["options"][0]["type"] = 11  # An attachment.
    data["resolved"] = {"attachments": {attachment["id"]: attachment}}
    asked = await bot.discord._send(ADMIN, COMMAND, data)
    await confirm(bot, ADMIN, asked, "Import these balances?", f"Imported {players:,} players")


def _sheet(players: int) -> bytes:
    dice = random.Random(0)
    ids = dice.sample(range(FIRST_USER // 2, FIRST_USER), players)
    lines = (f"{user_id},player{n},{dice.randrange(10**6)}" for n, user_id in enumerate(ids))
    return "\n".join(["user_id,name,balance", *lines]).encode()


@asynccontextmanager
async def _attachment(content: bytes) -> AsyncIterator[payloads.Json]:
    """Serves a file on 127.0.0.1, as Discord's CDN would."""

    async def serve(_: web.Request) -> web.Response:
        return web.Response(body=content)

    app = web.Application()
    app.router.add_get("/sheet.csv", serve)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        url = f"http://127.0.0.1:{runner.addresses[0][1]}/sheet.csv"
        yield {
            "id": "1",
            "filename": "sheet.csv",
            "size": len(content),
            "url": url,
            "proxy_url": url,
        }
    finally:
        await runner.cleanup()
