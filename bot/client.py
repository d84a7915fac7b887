"""The bot: opens the casino, loads the cogs and sends every interaction through the door."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

import discord
from discord import Interaction, app_commands
from discord.ext import commands

from bot.art.cache import LONGEST_REST_SECONDS, PictureCache
from bot.checking.check import Check
from bot.cogs.admin import AdminCommands
from bot.cogs.base import Tools
from bot.cogs.boards import BoardCommands
from bot.cogs.confirm import Confirmations
from bot.cogs.contest import ContestCommands
from bot.cogs.duel import DuelCommands
from bot.cogs.fair import FairCommands
from bot.cogs.front_door import FrontDoor
from bot.cogs.guide import GuideCommands
from bot.cogs.guilds import GuildWatch
from bot.cogs.hand_histories import HandHistoryCommands
from bot.cogs.holdem import HoldemCommands
from bot.cogs.home_games import HomeGameControls
from bot.cogs.night import NightCommands
from bot.cogs.players import PlayerCommands
from bot.cogs.poker_stats import PokerStatsControls
from bot.cogs.privacy import PrivacyCommands
from bot.cogs.replays import ReplayCommands
from bot.cogs.shop import ShopCommands
from bot.cogs.solo import SoloCommands
from bot.cogs.table_controls import TableControls
from bot.cogs.tables import TableCommands
from bot.cogs.tournament import TournamentCommands
from bot.delivery.announcer import Announcer
from bot.delivery.clock import DiscordClock
from bot.delivery.courier import Courier
from bot.delivery.guests import Guests
from bot.delivery.identifies import Identifies
from bot.delivery.members import look_up_in_turn
from bot.delivery.night_events import NightEvents
from bot.delivery.night_posts import NightPosts
from bot.delivery.outlets import Outlets
from bot.delivery.panels import Panels
from bot.delivery.role_keeper import RoleKeeper
from bot.delivery.routes import Allowance, ChannelRoute
from bot.delivery.sync import sync_commands
from bot.delivery.table_answers import TableAnswers
from bot.delivery.table_messages import EDIT_GAP_SECONDS, TableMessages
from bot.delivery.threads import Threads
from bot.delivery.wire import Wire
from bot.inbound.controls import Handler, controls_of, read_press
from bot.inbound.door import Door
from bot.inbound.gateway import Gateway
from bot.inbound.posts import Posts
from bot.inbound.pressed import parse_less_of_moves
from bot.inbound.table_play import TablePlay
from bot.locales.choosing import Languages
from engine.casino import BATCH_SIZE, Casino
from engine.database import Claim, Location
from engine.fairness.entropy import Entropy
from engine.ledger import notices
from engine.upkeep.housekeeping import Retention
from engine.words.errors import Unavailable

log = logging.getLogger(__name__)

COGS = (
    FrontDoor,
    SoloCommands,
    TableCommands,
    TableControls,
    HoldemCommands,
    HandHistoryCommands,
    HomeGameControls,
    ReplayCommands,
    TournamentCommands,
    NightCommands,
    DuelCommands,
    PlayerCommands,
    PokerStatsControls,
    BoardCommands,
    ContestCommands,
    ShopCommands,
    FairCommands,
    PrivacyCommands,
    AdminCommands,
    GuideCommands,
    GuildWatch,
)
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    embed_links=True,
    attach_files=True,
)
RESUMED_A_SECOND = 100  # Roughly, with those that are pressed. Pictures wait until then.
_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class Tree(app_commands.CommandTree["Bubkiss"]):
    async def interaction_check(self, interaction: Interaction, /) -> bool:
        if interaction.type is discord.InteractionType.autocomplete:
            self.client.door.equip(interaction)
            return True
        try:
            await self.client.door.enter(interaction)
        except Exception as error:  # Raised from a check, it would reach no handler.
            await self.client.door.explain(interaction, error)
            return False
        self.client.door.leave_when_done(interaction)
        return True

    async def on_error(
        self, interaction: Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        await self.client.door.explain(interaction, error)


class Bubkiss(commands.AutoShardedBot):
    casino: Casino
    door: Door
    table_messages: TableMessages
    panels: Panels
    threads: Threads
    courier: Courier
    gateway: Gateway

    def __init__(
        self,
        db: Location,
        *,
        batch_size: int = BATCH_SIZE,
        rate_limit: int = 0,
        entropy: Entropy | None = None,
        shard_count: int | None = None,
        edit_gap: float = EDIT_GAP_SECONDS,
        retention: Retention | None = None,
        claim: Claim | None = None,
    ) -> None:
        """With a `shard_count`, it opens only the shards that its `claim` names."""
        self.time = DiscordClock(self.clock)
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            shard_count=shard_count,
            http_trace=self.time.trace(),
        )
        if claim and shard_count:
            self.shard_ids = list(claim.shards.ids)
        parse_less_of_moves(self)
        self.claim = claim
        self._identifies = Identifies(self)
        self._db = db
        self._batch_size = batch_size
        self._entropy = entropy
        self._edit_gap = edit_gap
        self.retention = retention  # Without it there is no housekeeping.
        self._rate_limit = rate_limit
        self._resumed = False
        self._controls: dict[str, Handler] = {}
        self._command_ids: dict[str, int] = {}
        self.pictures = PictureCache()

    @staticmethod
    def clock() -> float:
        """The host's. `time` is Discord's."""
        return discord.utils.utcnow().timestamp()

    @property
    def invite(self) -> str:
        return self._invite_with(PERMISSIONS)

    def _invite_with(self, permissions: discord.Permissions) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=permissions)

    def mention(self, command: str) -> str:
        """A command that can be clicked."""
        return f"</{command}:{self._command_ids[command.split()[0]]}>"

    async def setup_hook(self) -> None:
        self._wire = Wire(discord.http.Route.BASE)
        self.casino = await Casino.open(
            self._db,
            clock=self.time.now,
            entropy=self._entropy,
            batch_size=self._batch_size,
            claim=self.claim,
        )
        share = self.claim.shards.share if self.claim else 1
        allowance = self._allowance = Allowance(share)
        casino, languages = self.casino, Languages(self, self.casino.last_settings)
        language = languages.of_server
        outlets = Outlets(
            asyncio.get_running_loop(),
            self.time,
            self._wire,
            languages,
            self.pictures,
            casino.mailbox,
            casino.replies,
            lambda channel_id: ChannelRoute(self, channel_id, allowance),
            self.mention,
        )
        self.table_messages = TableMessages(self, casino, outlets, allowance, self._edit_gap)
        answers = self._table_answers = TableAnswers(casino, self.table_messages)
        self.threads = Threads(self, casino.display, self.table_messages.show, allowance, language)
        announcer = Announcer(self, self.casino, allowance, language)
        roles = RoleKeeper(self, self.casino.granting, allowance)
        guests = Guests(self, announcer, self.table_messages, allowance)
        nights = NightPosts(self, casino, allowance, language)
        self.courier = Courier(
            self.casino.errands,
            {
                notices.Called: announcer.call,
                notices.SyncGuest: guests.run,
                notices.NewHost: guests.tell_host,
                notices.DayEnded: announcer.contest,
                notices.WeekEnded: announcer.contest,
                notices.NightEnded: announcer.standings,
                notices.CopyLog: announcer.log,
                notices.SyncRole: roles.run,
                notices.SyncNotice: nights.notice,
                notices.DropNotice: nights.drop_notice,
                notices.NightCall: nights.call,
                notices.NightOff: nights.called_off,
                notices.SyncEvents: NightEvents(self, casino, allowance, language).run,
            },
        )
        self.panels = Panels(self.casino.seats, self.pictures, self._edit_gap)
        self.casino.display.watch(self.threads.show)
        self.gateway = Gateway(self, self.casino.running.clocks)
        self.door = Door(self, casino, outlets, self.gateway, self._rate_limit)
        tools = Tools(
            TablePlay(self, casino, self.table_messages, answers, self.panels, self.invite),
            self.table_messages,
            answers,
            Confirmations(self.time.now),
            self.courier,
            Posts(self, allowance, language),
            self.mention,
            for_roles := self._invite_with(PERMISSIONS | discord.Permissions(manage_roles=True)),
            self.retention,
            Check(casino, self.retention, self.invite, for_roles),
            self.threads,
            self._invite_with(PERMISSIONS | discord.Permissions(create_private_threads=True)),
        )
        for cog in (tools.confirmations, *(make(casino, tools) for make in COGS)):
            await self.add_cog(cog)
            self._controls |= controls_of(cog)
        self._command_ids = await sync_commands(self.tree, self.casino, with_others=share < 1)
        with suppress(Unavailable):
            waiting = await casino.running.resuming.prepare()
            self.pictures.rest(min(waiting // RESUMED_A_SECOND, LONGEST_REST_SECONDS))
        log.info("Invite the bot to a server: %s", self.invite)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        await self._identifies.wait(self.casino, shard_id or 0)

    async def on_ready(self) -> None:
        self.dispatch("roll_call", self)
        if not self._resumed:  # A reconnect can fire this again.
            self._resumed = True
            await self._once_storage_answers(
                partial(self.casino.running.resuming.every_table, self._allowance.has_room)
            )
            await self._once_storage_answers(self.courier.resume)
            self.casino.calendar.start(partial(look_up_in_turn, self))
            if self.retention:
                self.casino.upkeep.start(self.retention)
                self.casino.custody.start()
            log.info("Ready in %d servers", len(self.guilds))

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self.gateway.closed(shard_id)

    async def on_shard_connect(self, shard_id: int) -> None:
        self.gateway.opened(shard_id)

    async def on_shard_resumed(self, shard_id: int) -> None:
        self.gateway.opened(shard_id)

    async def _once_storage_answers(self, work: Callable[[], Awaitable[None]]) -> None:
        while not self.is_closed():
            try:
                await work()
                return
            except Unavailable:
                await asyncio.sleep(1)

    def dispatch(self, event_name: str, /, *args: Any, **kwargs: Any) -> None:
        """A command raises three events that nothing here wants, and a listener costs a task."""
        if event_name == "interaction" and args[0].type in _PRESSES:
            self._schedule_event(self.on_press, "on_press", *args)
        elif event_name not in ("interaction", "socket_event_type", "app_command_completion"):
            super().dispatch(event_name, *args, **kwargs)

    async def on_press(self, interaction: Interaction) -> None:
        """A button, or a submitted form."""
        name, *arguments = read_press(interaction.data or {})
        try:
            handler = self._controls.get(name)
            await self.door.enter(interaction, opens_form=getattr(handler, "opens_form", False))
            if not handler:
                await self._table_answers.refuse_unknown(interaction)
            await handler(interaction, *arguments)
        except Exception as error:
            await self.door.explain(interaction, error)
        else:
            await self.door.leave(interaction)
        interaction.extras.clear()  # Its answer refers back to it, so this frees both now.

    async def close(self) -> None:
        await super().close()
        if hasattr(self, "_wire"):
            self._wire.close()

    async def close_door(self, patience_seconds: float) -> None:
        if hasattr(self, "door"):  # A start may have failed before there was one.
            await self.door.close(patience_seconds)

    async def close_casino(self) -> None:
        """Finish what is under way and close the database."""
        if hasattr(self, "casino"):
            self.casino.stop_waiting()
        await self.close_door(patience_seconds=5)
        if hasattr(self, "door"):
            await self.casino.running.stop()
            self.gateway.stop()
            await self.casino.calendar.stop()
            await asyncio.gather(
                self.table_messages.stop(),
                self.panels.stop(),
                self.threads.stop(),
                self.courier.stop(),
            )
        if hasattr(self, "casino"):
            await self.casino.close()
        self.pictures.close()
