"""`/table`, and the buttons and forms of every table."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import discord
from discord import app_commands

from bot.cogs.base import CasinoCog
from bot.context import Interaction, request
from bot.controls import control
from bot.converters import AMOUNT_HELP, Ante, Bet, Blind, TableAmount, TableSpot, choices
from bot.replies import acknowledge, offer, reply
from bot.views import forms, tables
from bot.views.message import note
from engine.amounts import Amount, parse_amount
from engine.errors import Refusal, Stale
from engine.games.guess import KINDS, Prop
from engine.games.tables import TABLES
from engine.games.tables.base import Table
from engine.games.tables.blackjack import BlackjackTable
from engine.games.tables.craps import CrapsTable
from engine.games.tables.guess import GuessTable
from engine.games.tables.holdem import HoldemTable
from engine.games.tables.poker import PokerTable
from engine.games.tables.roulette import RouletteTable
from engine.games.tables.terms import Move, Mover
from engine.tables.sitting import OPENING_MOVES
from engine.text import listed

WHICH = "Which table, if there are several here"
NEVER_STALE = ("join", "bet", "sit")  # They mean the same whichever round is open.


def require_table_permissions(interaction: Interaction) -> None:
    """A table's clock has no interaction to answer, so it needs the channel itself."""
    if not interaction.client.get_guild(interaction.guild_id or 0):
        raise Refusal(
            "This server has my commands but not my bot user, and a table needs both."
            f" An admin can add it with this link: <{interaction.client.invite}>"
        )
    has, in_thread = interaction.app_permissions, isinstance(interaction.channel, discord.Thread)
    needed = {
        "View Channel": has.view_channel,
        "Send Messages in Threads" if in_thread else "Send Messages": (
            has.send_messages_in_threads if in_thread else has.send_messages
        ),
        "Embed Links": has.embed_links,
    }
    if missing := [f"**{name}**" for name, granted in needed.items() if not granted]:
        raise Refusal(f"To run a table here I need {listed(missing, 'and')}. Ask an admin.")


@asynccontextmanager
async def _catching_up(interaction: Interaction, table_id: int) -> AsyncIterator[None]:
    """A refused press, above all, is a sign that the table's message is behind."""
    try:
        yield
    except Refusal:
        await interaction.client.screens.catch_up(interaction, table_id)
        raise


class TableCommands(CasinoCog):
    table = app_commands.Group(name="table", description="Play together at a shared table.")

    @table.command()
    async def roulette(self, interaction: Interaction) -> None:
        """Open a roulette table for up to 25."""
        await self._open(interaction, "roulette", lambda _: RouletteTable())

    @table.command()
    async def craps(self, interaction: Interaction) -> None:
        """Open a craps table for up to 12."""
        await self._open(interaction, "craps", lambda _: CrapsTable())

    @table.command()
    @app_commands.describe(ante="What each hand costs. Staying in costs as much again")
    async def poker(self, interaction: Interaction, ante: Ante) -> None:
        """Open a four-card poker table for 2 to 9."""
        await self._open(interaction, "poker", lambda opener: PokerTable.opened(opener, ante))

    @table.command()
    @app_commands.describe(
        game="What to guess", rounds="1 to 10 draws", faces="For a die: its faces"
    )
    @app_commands.choices(game=choices(KINDS))
    async def guess(
        self, interaction: Interaction, game: str, rounds: int = 3, faces: int = 6
    ) -> None:
        """Start a guessing match for up to 25."""
        match = GuessTable(prop=Prop(game, faces), draws=rounds)
        await self._open(interaction, "guess", lambda _: match)

    @table.command(name="blackjack")
    async def shared_blackjack(self, interaction: Interaction) -> None:
        """Open a blackjack table for up to 7."""
        await self._open(interaction, "blackjack", lambda _: BlackjackTable())

    @table.command()
    @app_commands.describe(big_blind="$2 unless given. The buy-in is 20 to 200 of them")
    async def holdem(self, interaction: Interaction, big_blind: Blind = 2) -> None:
        """Open a no-limit hold'em table for 2 to 9."""
        await self._open(interaction, "holdem", lambda _: HoldemTable(big_blind=big_blind))

    @app_commands.command()
    @app_commands.describe(bet=AMOUNT_HELP)
    async def blackjack(self, interaction: Interaction, bet: Bet) -> None:
        """Get closer to 21 than the dealer."""
        await self._deal_alone(interaction, bet, in_place=False)

    @control("blackjack")
    async def blackjack_again(self, interaction: Interaction, owner: str, stake: str) -> None:
        await self._deal_alone(interaction, Amount(int(stake)), int(owner) == interaction.user.id)

    @table.command()
    @app_commands.describe(amount=AMOUNT_HELP, on="For roulette or craps: the bet", game=WHICH)
    @app_commands.choices(game=choices(key for key, table in TABLES.items() if table.takes_chips))
    async def bet(
        self,
        interaction: Interaction,
        amount: TableAmount,
        on: TableSpot = "",
        game: str | None = None,
    ) -> None:
        """Bet, or buy in, at this channel's table."""
        require_table_permissions(interaction)
        moved = await self.casino.tables.bet(request(interaction), amount, on, game)
        interaction.client.screens.wake(moved.view.id)
        await reply(interaction, note(moved.note))

    @table.command()
    @app_commands.describe(game=WHICH)
    @app_commands.choices(game=choices(TABLES))
    async def leave(self, interaction: Interaction, game: str | None = None) -> None:
        """Leave a table after the current round."""
        moved = await self.casino.tables.leave(request(interaction), game)
        await reply(interaction, tables.standing(moved))

    @table.command(name="list")
    async def list_(self, interaction: Interaction) -> None:
        """Links to the open tables."""
        await reply(
            interaction, tables.listing(await self.casino.tables.listing(request(interaction)))
        )

    @control("move")
    async def press(
        self, interaction: Interaction, table: str, turn: str, action: str, word: str
    ) -> None:
        if action in ("look", "hint"):
            async with _catching_up(interaction, int(table)):
                private = await self.casino.tables.look(request(interaction), int(table))
            await interaction.client.screens.catch_up(interaction, int(table))
            await reply(interaction, note(private))
        else:
            await self._move(interaction, table, turn, Move(action, words=(word,)))

    @control("ask", opens_form=True)
    async def ask(
        self, interaction: Interaction, table: str, turn: str, action: str, *asks: str
    ) -> None:
        screens = interaction.client.screens
        if screens.is_stuck_past(int(table), int(turn)):
            await screens.catch_up(interaction, int(table))
            raise Stale("The table had moved on, and is now up to date. Nothing was done.")
        await offer(interaction, forms.form(f"Your {action}", ("told", table, turn, action), asks))

    @control("told")
    async def told(self, interaction: Interaction, table: str, turn: str, action: str) -> None:
        typed = forms.answers(interaction)
        async with _catching_up(interaction, int(table)):
            amount = parse_amount(typed.pop("amount")) if "amount" in typed else None
        await self._move(interaction, table, turn, Move(action, amount, tuple(typed.values())))

    async def _open(
        self, interaction: Interaction, game: str, build: Callable[[Mover], Table]
    ) -> None:
        require_table_permissions(interaction)
        view, new = await self.casino.tables.open(request(interaction), game, build)
        again = "That table was already open, so it has moved down here as it was."
        greeting = "The table is open. Take a seat!" if new else again
        await interaction.client.screens.answer_as_table(interaction, view, False, greeting)

    async def _deal_alone(self, interaction: Interaction, bet: Amount, in_place: bool) -> None:
        require_table_permissions(interaction)
        view = await self.casino.tables.deal_alone(request(interaction), BlackjackTable(), bet)
        await interaction.client.screens.answer_as_table(interaction, view, in_place)

    async def _move(self, interaction: Interaction, table: str, turn: str, move: Move) -> None:
        decision = None if move.action in NEVER_STALE else int(turn)
        screens = interaction.client.screens
        async with _catching_up(interaction, int(table)):
            if move.action in OPENING_MOVES:
                require_table_permissions(interaction)
            moved = await self.casino.tables.move(request(interaction), int(table), move, decision)
        only_told = moved.secret and screens.keeps_up(moved.view.id)
        drawn = not only_told and await screens.answer_with_table(interaction, moved.view)
        seat_changed = move.action in (*OPENING_MOVES, "leave")
        if moved.secret or moved.unshown or moved.returned or (seat_changed and not drawn):
            await reply(interaction, tables.standing(moved))
        elif not drawn:
            await acknowledge(interaction)
