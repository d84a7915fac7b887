"""The bots that Bubkiss is measured against.

`floor` answers with a fixed message of the same shape, and has no database.
`plain` is the floor plus one durable aiosqlite transaction for each bet.
Like Bubkiss, both use uvloop and orjson, unless the benchmark has hidden them.
"""

import asyncio
import os
import sys

import aiosqlite
import discord
from discord.ext import commands

SCHEMA = """
    PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
    CREATE TABLE accounts (user_id INTEGER PRIMARY KEY, chips INTEGER, hands INTEGER);
    CREATE TABLE ledger (user_id INTEGER, change INTEGER);
"""
TEXT = "Dealt: 9 1 9 7\nSorted: 9 9 7 1\nNet change this game: +1\nBankroll: $1,000,001"


class Books:
    def __init__(self, db: aiosqlite.Connection) -> None:
        self._db = db
        self._lock = asyncio.Lock()

    async def record(self, user_id: int) -> None:
        db = self._db
        async with self._lock:
            await db.execute("BEGIN IMMEDIATE")
            query = "SELECT chips, hands FROM accounts WHERE user_id = ?"
            chips, hands = next(iter(await db.execute_fetchall(query, [user_id])), (0, 0))
            await db.execute(
                "REPLACE INTO accounts VALUES (?, ?, ?)", [user_id, chips + 1, hands + 1]
            )
            await db.execute("INSERT INTO ledger VALUES (?, 1)", [user_id])
            await db.commit()


async def serve(books: Books | None) -> None:
    bot = commands.AutoShardedBot(
        commands.when_mentioned,
        intents=discord.Intents(guilds=True),
        allowed_mentions=discord.AllowedMentions.none(),
        max_messages=None,
    )

    async def answer(interaction: discord.Interaction) -> None:
        if books:
            await books.record(interaction.user.id)
        embed = discord.Embed(title="✅ Won $1 · Pair", description=TEXT, colour=0x3BA55D)
        embed.set_author(name="player").set_footer(text="Four-card poker · Round 1")
        view = discord.ui.View(timeout=None)
        view.add_item(discord.ui.Button(label="Play again ($1)", custom_id="again:1:1:poker"))
        view.stop()
        await interaction.response.send_message(embed=embed, view=view)

    @bot.tree.command()
    async def slots(interaction: discord.Interaction) -> None:
        await answer(interaction)

    @bot.tree.command()
    async def poker(interaction: discord.Interaction, bet: str) -> None:
        await answer(interaction)

    async with bot:
        await bot.start(os.environ["DISCORD_TOKEN"])


async def main(kind: str) -> None:
    if kind == "floor":
        await serve(None)
        return
    async with aiosqlite.connect(os.environ["BUBKISS_DB"], isolation_level=None) as db:
        await db.executescript(SCHEMA)
        await serve(Books(db))


if __name__ == "__main__":
    try:
        from uvloop import run
    except ModuleNotFoundError:
        from asyncio import run  # type: ignore[assignment, unused-ignore]
    run(main(sys.argv[1]))
