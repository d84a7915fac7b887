"""`/tournament`."""

from dataclasses import replace

import discord
from discord import Interaction, app_commands
from discord.app_commands import Transform

from bot.cogs.base import CasinoCog
from bot.delivery import forms
from bot.delivery.answers import Answer
from bot.delivery.replies import offer, reply
from bot.games.tournament import OPTIONS
from bot.inbound.context import request, typed_in_form
from bot.inbound.controls import control
from bot.inbound.converters import FreeText, choices
from bot.inbound.times import Times
from bot.ui import lobby, tables
from bot.ui.message import Message, note
from engine.games.kinds.terms import Move, Mover
from engine.games.tournament import GAME, options
from engine.games.tournament.lobby import (
    MAX_BUY_IN,
    MAX_COMPUTERS,
    MAX_WAIT_SECONDS,
    SPEEDS,
    Tournament,
)
from engine.games.tournament.structure import SPEEDS as PRESETS
from engine.games.tournament.structure import Structure
from engine.games.tournament.table import TABLE_FOR
from engine.request import Request
from engine.settings import one_of
from engine.tables.hosted_games import Tried
from engine.words.amounts import parse_number
from engine.words.text import NOTHING, Span, Text
from engine.words.times import parse_start
from engine.words.zones import UTC

_BUY_INS = FreeText(lambda text: parse_number(text, 0, MAX_BUY_IN), ("0", "10", "50", "100"))
_STARTS = Times(
    lambda now, text: parse_start(text, now, UTC, MAX_WAIT_SECONDS),
    (
        Span("5 minutes", 5, "minute"),
        Span("30 minutes", 30, "minute"),
        Span("2 hours", 2, "hour"),
        Span("1 day", 1, "day"),
        "20:00",
    ),
)
BuyIn = Transform[int, _BUY_INS]
Start = Transform[str, _STARTS]


GAME_AND_ANTE = {
    "game": "No-limit hold'em unless given, or pot-limit Omaha",
    "ante": "The big blind also pays an ante of one big blind, for the table",
}


def playing(structure: Structure, game: str, *, ante: bool) -> Structure:
    return replace(structure, game=one_of(game, tuple(TABLE_FOR)), big_ante=ante)


def _preset(speed: str, rebuys: bool) -> Structure:
    return replace(PRESETS[one_of(speed, SPEEDS)], rebuys=int(rebuys))


class TournamentCommands(CasinoCog):
    tournament = app_commands.Group(name="tournament", description="Hold'em or Omaha for 2 to 90.")

    @tournament.command()
    @app_commands.describe(
        buy_in="What each player puts into the prizes. 0 is a free game",
        speed="Nine players take about 75 minutes at normal, and 30 at turbo",
        starts_in="When it starts by itself: 10 minutes, 2 hours or 20:00, up to a week ahead",
        rebuys="One each, in the first three levels",
        computers="How many computers join a free game",
        **GAME_AND_ANTE,
    )
    @app_commands.choices(speed=choices(SPEEDS), game=choices(TABLE_FOR))
    async def create(
        self,
        interaction: Interaction,
        buy_in: BuyIn,
        speed: str = "normal",
        starts_in: Start = "",
        rebuys: bool = False,
        computers: app_commands.Range[int, 0, MAX_COMPUTERS] = 0,
        game: str = "holdem",
        ante: bool = False,
    ) -> None:
        """Open a tournament in this channel."""
        structure = playing(_preset(speed, rebuys), game, ante=ante)
        await self._create(interaction, buy_in, structure, starts_in, computers)

    @control("tournament")
    async def again(
        self,
        interaction: Interaction,
        buy_in: str,
        speed: str = "normal",
        rebuys: str = "",
        computers: str = "0",
    ) -> None:
        structure = _preset(speed, rebuys == "rebuys")
        await self._create(interaction, int(buy_in), structure, "", int(computers))

    @control("tournament of")
    async def of_game(self, interaction: Interaction, game: str, buy_in: str) -> None:
        await self._create(interaction, int(buy_in), playing(Structure(), game, ante=False), "", 0)

    @control("alike")
    async def alike(
        self, interaction: Interaction, buy_in: str, computers: str, *boxes: str
    ) -> None:
        *typed, game, ante = boxes
        structure = playing(options.read(Structure(), ("", *typed)), game, ante=bool(int(ante)))
        await self._create(interaction, int(buy_in), structure, "", int(computers))

    @tournament.command()
    async def join(self, interaction: Interaction) -> None:
        """Sign up for this channel's tournament."""
        await self._ask(interaction, "join")

    @tournament.command()
    async def leave(self, interaction: Interaction) -> None:
        """Take your buy-in back or, once play has begun, sit out."""
        await self._ask(interaction, "leave")

    @tournament.command()
    async def start(self, interaction: Interaction) -> None:
        """Start the tournament now, if you created it or manage the casino."""
        await self._ask(interaction, "start")

    @tournament.command()
    async def status(self, interaction: Interaction) -> None:
        """The level, the stacks, and where your seat is."""
        Answer.of(interaction).at_table = True
        status = await self.casino.hosts.status(request(interaction), GAME.key)
        await reply(interaction, lobby.status(status))

    @tournament.command()
    async def cancel(self, interaction: Interaction) -> None:
        """Call the tournament off, and return every buy-in."""
        host = (await self._try(interaction, Move("cancel"))).status.host

        async def call_off(confirmed: Request) -> Message:
            return note((await self.casino.admin.call_off(confirmed, GAME.key, host.id)).note)

        await self.tools.confirmations.ask(interaction, lobby.ask_cancel(host), call_off)

    @tournament.command()
    async def pause(self, interaction: Interaction) -> None:
        """Stop every clock once the hands in play are over, for up to an hour."""
        await self._direct(interaction, Move("pause"))

    @tournament.command()
    async def resume(self, interaction: Interaction) -> None:
        """Go on after a pause or a break."""
        await self._direct(interaction, Move("resume"))

    @tournament.command()
    @app_commands.describe(player="Who is to leave the tournament for good")
    async def remove(self, interaction: Interaction, player: discord.User) -> None:
        """Take a player out. Once play has begun, that needs a manager."""
        await self._ask_to_remove(interaction, 0, player.id)

    @tournament.command()
    async def finish(self, interaction: Interaction) -> None:
        """End it early, by the stacks: as a manager, or with the other last players."""
        await self._ask_to_finish(interaction, 0)

    @control("remove")
    async def press_remove(self, interaction: Interaction, host: str, player: str = "") -> None:
        if player:
            await self._ask_to_remove(interaction, int(host), int(player))
        else:
            tried = await self._try(interaction, Move("remove"), int(host))
            await reply(interaction, lobby.pick_to_remove(tried.status.host))

    @control("finish")
    async def press_finish(self, interaction: Interaction, host: str) -> None:
        await self._ask_to_finish(interaction, int(host))

    @control("quit")
    async def press_quit(self, interaction: Interaction, host: str) -> None:
        await self._try(interaction, Move("quit"), int(host))

        async def give_up(confirmed: Request) -> Message:
            moved = await self.casino.tables.move(confirmed, int(host), Move("quit"), None)
            return note(moved.note)

        await self.tools.confirmations.ask(interaction, lobby.ask_quit(), give_up)

    @control("options", opens_form=True)
    async def press_options(self, interaction: Interaction, host: str) -> None:
        found = (await self._try(interaction, Move("options"), int(host))).host
        assert isinstance(found, Tournament)
        then, language = ("opted", host, interaction.id), Answer.of(interaction).language()
        filled = options.as_typed(found.structure)
        await offer(interaction, forms.form(Text("Options"), then, (*OPTIONS,), language, filled))

    @control("opted")
    async def opted(self, interaction: Interaction, host: str, _opening: str) -> None:
        Answer.of(interaction).at_table = True
        move = Move("options", words=tuple(typed_in_form(interaction).values()))
        moved = await self.casino.tables.move(request(interaction), int(host), move, None)
        if not await self.tools.table_answers.with_table(interaction, moved.view):
            await reply(interaction, lobby.as_it_stands(moved.view))

    async def _try(self, interaction: Interaction, move: Move, host_id: int = 0) -> Tried:
        Answer.of(interaction).at_table = True
        return await self.casino.hosts.check(request(interaction), GAME.key, move, host_id)

    async def _direct(self, interaction: Interaction, move: Move) -> None:
        Answer.of(interaction).at_table = True
        moved = await self.casino.hosts.move(request(interaction), GAME.key, move)
        await reply(interaction, lobby.as_it_stands(moved.view))

    async def _ask_to_remove(self, interaction: Interaction, host_id: int, player: int) -> None:
        move = Move("remove", words=(str(player),))
        host = (await self._try(interaction, move, host_id)).status.host

        async def remove(confirmed: Request) -> Message:
            early = not host.hosted_tables
            await self.casino.admin.cut_short(confirmed, host.id, move, before_the_start=early)
            return note(Text("They are out, or will be when their hand ends."))

        await self.tools.confirmations.ask(interaction, lobby.ask_remove(host, player), remove)

    async def _ask_to_finish(self, interaction: Interaction, host_id: int) -> None:
        status, _, by_a_manager = await self._try(interaction, Move("finish"), host_id)

        async def finish(confirmed: Request) -> Message:
            moved = await self.casino.admin.cut_short(confirmed, status.host.id, Move("finish"))
            return lobby.as_it_stands(moved.view)

        question = lobby.ask_finish(status, by_a_manager=by_a_manager)
        await self.tools.confirmations.ask(interaction, question, finish)

    async def _create(
        self,
        interaction: Interaction,
        buy_in: int,
        structure: Structure,
        starts: str,
        computers: int,
    ) -> None:
        now = int(self.casino.now())
        zone = self.casino.last_settings(interaction.guild_id or 0).timezone
        due_at = parse_start(starts, now, zone, MAX_WAIT_SECONDS) if starts else 0

        def build(mover: Mover) -> Tournament:
            lobby = Tournament.create(mover, buy_in, structure, due_at and due_at - now, computers)
            return replace(lobby, due_at=due_at)

        self.tools.tables.require_channel(interaction)
        view, new = await self.casino.tables.open(request(interaction), GAME.key, build)
        Answer.of(interaction).at_table = True
        greeting = Text("This channel already has a tournament, so here it is.")
        await self.tools.table_answers.as_table(
            interaction, view, False, NOTHING if new else greeting
        )

    async def _ask(self, interaction: Interaction, action: str) -> None:
        Answer.of(interaction).at_table = True
        moved = await self.casino.hosts.move(request(interaction), GAME.key, Move(action))
        self.tools.table_messages.wake(moved.view.id)
        await reply(interaction, tables.standing(moved))
