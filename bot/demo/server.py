"""A simulated server with the real bot in it, and a clock that follows the real one."""

import logging
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

import discord
import simcord
from simcord.backend.models import Message

from bot.client import Bubkiss
from bot.demo.cast import ADMIN, NAMES, PLAYERS, ROLES
from bot.demo.notes import Notes
from bot.demo.simulator import Simulator
from bot.locales.choosing import Languages
from bot.locales.language import Language
from bot.locales.wording import render
from engine.database import Location, sole_use
from engine.fairness.entropy import SeededEntropy
from engine.words.text import Text

SETTLE_SECONDS = 1.5  # SimCord waits out any timer due sooner than this.
GUILD_ID = 1456074443980800022  # Kept databases hold it, and the ids that follow from it.


class Server:
    def __init__(
        self, env: simcord.Env, bot: Bubkiss, notes: Notes, players: Sequence[str]
    ) -> None:
        self.env = env
        self.bot = bot
        self.notes = notes
        env.backend.bot_user.name = "Bubkiss"
        while env.backend.snowflake() < GUILD_ID - 1:
            pass
        self.guild = env.create_guild("Bubkiss demo")
        # Only this channel is shown, so a tournament's tables all play in it.
        no_threads = discord.PermissionOverwrite(
            create_public_threads=False, create_private_threads=False
        )
        self.channel = self.guild.create_text_channel(
            "casino", overwrites={self.guild.default_role: no_threads}
        )
        admin = self.guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True))
        # A kept database holds these ids, so they are always given out in this order.
        users = {name: env.create_user(name) for name in players[: len(PLAYERS)]}
        roles = {name: self.guild.create_role(name) for name in ROLES}
        users |= {name: env.create_user(name) for name in players[len(PLAYERS) :]}
        self.players = {
            name: self.guild.add_member(
                user,
                roles=[admin] * (name == ADMIN) + [roles[r] for r in notes.roles.get(name, ())],
            )
            for name, user in users.items()
        }
        self.named: dict[str, object] = {**self.players, **roles}
        self._greeting: tuple[Message, Text] | None = None

    @property
    def player(self) -> simcord.MemberActor:
        """The one who was chosen last."""
        return self.players.get(self.notes.player) or self.players[ADMIN]

    @property
    def language(self) -> Language:
        return Languages(self.bot, self.bot.casino.last_settings).of_server(GUILD_ID)

    def roles_of(self, name: str) -> list[str]:
        backend = self.env.backend
        held = backend.get_member(self.guild.id, self.players[name].id).role_ids
        return [backend.get_role(self.guild.id, role_id).name for role_id in held]

    def greet(self, text: Text) -> None:
        host = self.guild.add_member(self.env.create_user("host"))
        self._greeting = self.env.backend.create_message(self.channel.id, host.id, str(text)), text

    def translate_greeting(self) -> None:
        """It is posted before the bot has started, and so before the language is known."""
        if self._greeting:
            message, text = self._greeting
            message.content = render(text, self.language)

    async def note_roles(self) -> None:
        given = {name: [r for r in self.roles_of(name) if r in ROLES] for name in self.players}
        await self.notes.change(self.bot.casino, roles=given)

    def seconds_behind(self) -> float:
        return time.time() + self.notes.skipped - self.env.now().timestamp()

    async def wait(self, seconds: float) -> None:
        """Skip ahead, firing every timer on the way."""
        await self.notes.change(self.bot.casino, skipped=self.notes.skipped + seconds)
        await self.keep_time()

    async def keep_time(self) -> None:
        """Bring the simulated clock, which stands still by itself, up to the real one."""
        target = self.env.now().timestamp() + self.seconds_behind()
        while (behind := target - self.env.now().timestamp()) > 0.001:
            with suppress(TimeoutError):  # A long skip may take several goes.
                await self.env.advance_time(behind)
        await self.note_roles()


@asynccontextmanager
async def simulated(
    db: Location | None,
    seed: int | None,
    batch_size: int,
    greeting: Text | None = None,
    players: Sequence[str] = PLAYERS,
    language: str | None = None,
) -> AsyncIterator[Server]:
    logging.getLogger("discord").setLevel(logging.ERROR)
    # It would warn that a kept table's message is gone, as they all are, before posting it again.
    logging.getLogger("bot.delivery.table_messages").setLevel(logging.ERROR)
    with (
        tempfile.TemporaryDirectory(prefix="bubkiss-") as folder,
        sole_use(path := db or Path(folder, "demo.db")),
    ):
        notes = await Notes.claim(path)
        players = (*players, *NAMES[len(players) : notes.players])  # Nobody leaves a kept game.
        bot = Bubkiss(
            path,
            batch_size=batch_size,
            entropy=None if seed is None else SeededEntropy(seed, notes.restarts),
            shard_count=1,
            edit_gap=0,  # A simulated channel has no rate limit to spare.
        )
        env = Simulator(bot, settle_timeout=SETTLE_SECONDS)
        # The server is built before the clock moves, so that its ids are the same in every run.
        # The bot starts last, so that its tables resume in their channel and in the present.
        server = Server(env, bot, notes, players)
        env.backend.advance_clock(max(0, server.seconds_behind()))
        if greeting:
            server.greet(greeting)
        async with AsyncExitStack() as stack:
            stack.push_async_callback(bot.close_casino)
            await env.start()
            stack.enter_context(env.time_context())
            stack.push_async_callback(env.shutdown)
            stack.push_async_callback(bot.casino.custody.stop)  # While it is the simulated time.
            stack.push_async_callback(server.note_roles)
            await notes.change(bot.casino, players=len(players))
            await bot.casino.configuring.note_pointed(GUILD_ID)  # The greeting does that.
            if language:
                await bot.casino.configuring.choose_language(GUILD_ID, language)
            server.translate_greeting()
            await server.keep_time()
            yield server
