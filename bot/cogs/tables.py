"""`/table`, and the buttons and forms of every table and solo hand. Games add their commands."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import discord
from discord import app_commands

from bot.cogs.base import CasinoCog
from bot.delivery.answers import Answer
from bot.delivery.panels import is_on_panel
from bot.delivery.replies import acknowledge, offer, reply
from bot.inbound.context import Interaction, request
from bot.inbound.controls import control
from bot.inbound.converters import AMOUNT_HELP, TableAmount, TableSpot, choices
from bot.ui import forms, hosted, tables
from bot.ui.message import note
from engine.games.catalogue import HANDS, HOSTS, TABLES, may_be
from engine.games.kinds.capabilities import TakesBets
from engine.games.kinds.host import MY_SEAT
from engine.games.kinds.table import Table
from engine.games.kinds.terms import Move, MoveIs, Mover
from engine.tables.playing import Moved
from engine.words.amounts import Amount, parse_amount
from engine.words.errors import Refusal, Stale, WrongPrice
from engine.words.text import NOTHING, Strong, Text, Verbatim, all_of

WHICH = "Which table, if there are several here"

table_group = app_commands.Group(name="table", description="Play together at a shared table.")


def require_table_permissions(interaction: Interaction) -> None:
    """A table's clock may have no interaction to answer, so it needs the channel itself."""
    has, in_thread = interaction.app_permissions, isinstance(interaction.channel, discord.Thread)
    needed = {
        Text("View Channel"): has.view_channel,
        Text("Send Messages in Threads") if in_thread else Text("Send Messages"): (
            has.send_messages_in_threads if in_thread else has.send_messages
        ),
        Text("Embed Links"): has.embed_links,
    }
    if missing := [Strong(name) for name, granted in needed.items() if not granted]:
        raise Refusal(
            Text("To run a table here I need {missing}. Ask an admin.", missing=all_of(missing))
        )


class TablePlay(CasinoCog):
    table = table_group

    @table.command()
    @app_commands.describe(
        amount=AMOUNT_HELP, on="What to bet on, if there is a choice", game=WHICH
    )
    @app_commands.choices(
        game=choices(key for key, table in TABLES.items() if issubclass(table, TakesBets))
    )
    async def bet(
        self,
        interaction: Interaction,
        amount: TableAmount,
        on: TableSpot = "",
        game: str | None = None,
    ) -> None:
        """Bet, or buy in, at this channel's table."""
        self.require_channel(interaction)
        Answer.of(interaction).at_table = True
        moved = await self.casino.tables.bet(request(interaction), amount, on, game)
        self.tools.table_messages.wake(moved.view.id)
        await self._tell(interaction, moved)

    @table.command()
    @app_commands.describe(game=WHICH)
    @app_commands.choices(game=choices(TABLES | HOSTS))
    async def leave(self, interaction: Interaction, game: str | None = None) -> None:
        """Leave a table after the current round."""
        moved = await self.casino.tables.leave(request(interaction), game)
        await reply(interaction, tables.standing(moved))

    @table.command(name="list")
    async def list_(self, interaction: Interaction) -> None:
        """Links to the open tables."""
        views = await self.casino.tables.listing(request(interaction))
        await reply(interaction, tables.listing(views))

    @control("move")
    async def press(
        self, interaction: Interaction, table: str, turn: str, action: str, word: str
    ) -> None:
        async with self._catching_up(interaction, int(table)):
            if not may_be(action, MoveIs.LOOK):
                await self._move(interaction, int(table), int(turn), Move(action, words=(word,)))
                return
            await self.tools.table_messages.catch_up(interaction, int(table))
            if not await self._show_panel(interaction, int(table)):
                private = await self.casino.tables.look(request(interaction), int(table))
                await reply(interaction, note(private))

    @control("ask", opens_form=True)
    async def ask(
        self, interaction: Interaction, table: str, turn: str, action: str, *asks: str
    ) -> None:
        Answer.of(interaction).at_table = True
        messages = self.tools.table_messages
        if not is_on_panel(interaction) and messages.is_stuck_past(int(table), int(turn)):
            await messages.catch_up(interaction, int(table))
            raise Stale(Text("The table had moved on, and is now up to date. Nothing was done."))
        title, then = forms.fields()[asks[0]].title, ("told", table, turn, action)
        language = self.tools.languages.of_reply(interaction)
        await offer(interaction, forms.form(title, then, asks, language))

    @control("told")
    async def told(self, interaction: Interaction, table: str, turn: str, action: str) -> None:
        """`action` may carry the button's own word, as in `bet=3`."""
        typed, (action, *word) = forms.answers(interaction), action.split("=")
        async with self._catching_up(interaction, int(table)):
            amount = parse_amount(typed.pop("amount")) if "amount" in typed else None
            move = Move(action, amount, (*word, *typed.values()))
            await self._move(interaction, int(table), int(turn), move)

    @control("host")
    async def at_host(self, interaction: Interaction, host: str, action: str) -> None:
        """A press that is for a host, wherever its button is. It is answered in private."""
        Answer.of(interaction).at_table, asked = True, request(interaction)
        if action == MY_SEAT.action:
            status = await self.casino.hosts.status_of(asked, int(host))
            told = hosted.standing(status.host, status.user_id, status.standing)
        else:
            told = tables.standing(
                await self.casino.tables.move(asked, int(host), Move(action), None)
            )
        await reply(interaction, told, in_place=is_on_panel(interaction))

    @control("hand")
    async def hand_again(self, interaction: Interaction, owner: str, stake: str, key: str) -> None:
        await self.deal(interaction, key, Amount(int(stake)), int(owner) == interaction.user.id)

    async def open(
        self, interaction: Interaction, key: str, build: Callable[[Mover], Table]
    ) -> None:
        """Open a shared table, or move the one that is open down here."""
        self.require_channel(interaction)
        view, new = await self.casino.tables.open(request(interaction), key, build)
        Answer.of(interaction).at_table = True
        greeting = Text("The table is open. Take a seat!")
        if not new:
            greeting = Text("That table was already open, so it has moved down here as it was.")
        seated = any(place.player == interaction.user.id for place in view.felt.places)
        if new and view.hand_in_play:
            greeting = NOTHING
        await self.tools.table_messages.answer_as_table(interaction, view, False, greeting)
        if view.has_panels and seated:
            with suppress(Refusal):
                await self.tools.panels.answer(interaction, view.id)

    async def deal(
        self, interaction: Interaction, key: str, bet: Amount, in_place: bool = False
    ) -> None:
        """Deal a solo hand, or bring back the one that is under way."""
        self.require_channel(interaction)
        view = await self.casino.tables.deal_alone(request(interaction), HANDS[key](), bet)
        Answer.of(interaction).at_table = not view.closed
        await self.tools.table_messages.answer_as_table(interaction, view, in_place)

    async def _move(self, interaction: Interaction, table_id: int, turn: int, move: Move) -> None:
        if may_be(move.action, MoveIs.OPENING):
            self.require_channel(interaction)
        moved = await self.casino.tables.move(request(interaction), table_id, move, turn)
        messages, on_panel = self.tools.table_messages, is_on_panel(interaction)
        Answer.of(interaction).at_table = not moved.view.closed
        only_told = moved.secret and messages.keeps_up(table_id)
        drawn = not only_told and await messages.answer_with_table(interaction, moved.view)
        seat_changed = move.action == "leave" or may_be(move.action, MoveIs.OPENING)
        unshown = moved.unshown or tables.leaves_out(moved.view, move.action)
        private = moved.secret or unshown or moved.returned or (seat_changed and not drawn)
        if private or (moved.view.has_panels and (on_panel or move.action == "join")):
            await self._tell(interaction, moved)
        elif not drawn:
            await acknowledge(interaction)

    async def _tell(self, interaction: Interaction, moved: Moved) -> None:
        """In private, where a move has left its player: on their panel, if they have a seat."""
        view, user_id = moved.view, interaction.user.id
        if (
            view.has_panels
            and not view.closed
            and any(p.player == user_id for p in view.felt.places)
        ):
            with suppress(Refusal):  # The move was made, whatever becomes of its panel.
                if await self._show_panel(interaction, view.id):
                    await self.casino.replies.arrived(interaction.id)
                    return
        if in_place := view.has_panels and is_on_panel(interaction):
            self.tools.panels.close(view.id, user_id)
        await reply(interaction, tables.standing(moved), in_place=in_place)

    async def _show_panel(
        self, interaction: Interaction, table_id: int, said: Text = NOTHING
    ) -> bool:
        shown = await self.tools.panels.answer(interaction, table_id, said)
        if shown and is_on_panel(interaction):
            self.tools.table_messages.lend_token(interaction, table_id)
        return shown

    def require_channel(self, interaction: Interaction) -> None:
        if not self.tools.is_in(interaction.guild_id or 0):
            raise Refusal(
                Text(
                    "This server has my commands but not my bot user, and a table needs both."
                    " An admin can add it with this link: <{invite}>",
                    invite=Verbatim(self.tools.invite),
                )
            )
        require_table_permissions(interaction)

    @asynccontextmanager
    async def _catching_up(self, interaction: Interaction, table_id: int) -> AsyncIterator[None]:
        """A refused press, above all, is a sign that the message it was made on is behind."""
        Answer.of(interaction).at_table = True
        try:
            yield
        except Refusal as refusal:
            await self.tools.table_messages.catch_up(interaction, table_id)
            if is_on_panel(interaction) or isinstance(refusal, WrongPrice):
                with suppress(Refusal):
                    if await self._show_panel(interaction, table_id, refusal.text):
                        return
            raise
