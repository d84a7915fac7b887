"""`/tournament`."""

from discord import Interaction, app_commands
from discord.app_commands import Transform

from bot.cogs.base import CasinoCog
from bot.delivery.answers import Answer
from bot.delivery.replies import reply
from bot.inbound.context import request
from bot.inbound.controls import control
from bot.inbound.converters import FreeText, choices
from bot.ui import lobby, tables
from bot.ui.message import Message, note
from engine.games.kinds.terms import Move, Mover
from engine.games.tournament import GAME
from engine.games.tournament.lobby import (
    MAX_BUY_IN,
    MAX_COMPUTERS,
    MAX_WAIT_SECONDS,
    SPEEDS,
    Tournament,
)
from engine.request import Request
from engine.words.amounts import parse_number
from engine.words.durations import parse_wait
from engine.words.text import NOTHING, Span, Text

_BUY_INS = FreeText(lambda text: parse_number(text, 0, MAX_BUY_IN), ("0", "10", "50", "100"))
_WAITS = FreeText(
    lambda text: parse_wait(text, MAX_WAIT_SECONDS),
    (
        Span("5 minutes", 5, "minute"),
        Span("30 minutes", 30, "minute"),
        Span("2 hours", 2, "hour"),
        Span("1 day", 1, "day"),
    ),
)
BuyIn = Transform[int, _BUY_INS]
StartsIn = Transform[int, _WAITS]


class TournamentCommands(CasinoCog):
    tournament = app_commands.Group(name="tournament", description="No-limit hold'em for 2 to 90.")

    @tournament.command()
    @app_commands.describe(
        buy_in="What each player puts into the prizes. 0 is a free game",
        speed="Nine players take about 75 minutes at normal, and 30 at turbo",
        starts_in="It starts by itself after this long: 10 minutes, 2 hours, up to a week",
        rebuys="One each, in the first three levels",
        computers="How many computers join a free game",
    )
    @app_commands.choices(speed=choices(SPEEDS))
    async def create(
        self,
        interaction: Interaction,
        buy_in: BuyIn,
        speed: str = "normal",
        starts_in: StartsIn = 0,
        rebuys: bool = False,
        computers: app_commands.Range[int, 0, MAX_COMPUTERS] = 0,
    ) -> None:
        """Open a tournament in this channel."""
        await self._create(interaction, buy_in, speed, starts_in, rebuys, computers)

    @control("tournament")
    async def again(
        self,
        interaction: Interaction,
        buy_in: str,
        speed: str = "normal",
        rebuys: str = "",
        computers: str = "0",
    ) -> None:
        await self._create(interaction, int(buy_in), speed, 0, rebuys == "rebuys", int(computers))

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
        host = await self.casino.hosts.check(request(interaction), GAME.key, Move("cancel"))

        async def call_off(confirmed: Request) -> Message:
            return note((await self.casino.admin.call_off(confirmed, GAME.key, host.id)).note)

        await self.tools.confirmations.ask(interaction, lobby.ask_cancel(host), call_off)

    async def _create(
        self,
        interaction: Interaction,
        buy_in: int,
        speed: str,
        starts_in: int,
        rebuys: bool,
        computers: int,
    ) -> None:
        def build(mover: Mover) -> Tournament:
            return Tournament.create(mover, buy_in, speed, starts_in, rebuys, computers)

        self.tools.tables.require_channel(interaction)
        view, new = await self.casino.tables.open(request(interaction), GAME.key, build)
        Answer.of(interaction).at_table = True
        greeting = Text("This channel already has a tournament, so here it is.")
        await self.tools.table_messages.answer_as_table(
            interaction, view, False, NOTHING if new else greeting
        )

    async def _ask(self, interaction: Interaction, action: str) -> None:
        Answer.of(interaction).at_table = True
        moved = await self.casino.hosts.move(request(interaction), GAME.key, Move(action))
        self.tools.table_messages.wake(moved.view.id)
        await reply(interaction, tables.standing(moved))
