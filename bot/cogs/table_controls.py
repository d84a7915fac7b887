"""The buttons and forms of every table and solo hand."""

from contextlib import suppress

from discord import Interaction

from bot.cogs.base import CasinoCog
from bot.delivery import forms
from bot.delivery.answers import Answer
from bot.delivery.panels import is_on_panel
from bot.delivery.replies import offer, reply
from bot.inbound.context import request, typed_in_form
from bot.inbound.controls import control
from bot.ui import hosted, tables
from bot.ui.message import note
from engine.games.catalogue import may_be
from engine.games.kinds.host import MY_SEAT
from engine.games.kinds.terms import Move, MoveIs
from engine.words.amounts import parse_amount
from engine.words.errors import Refusal, Stale


class TableControls(CasinoCog):
    @control("move")
    async def press(
        self, interaction: Interaction, table: str, turn: str, action: str, word: str
    ) -> None:
        if may_be(action, MoveIs.LOOK):
            press = self._look(interaction, int(table))
        else:
            move = Move(action, words=(word,))
            press = self.tools.tables.move(interaction, int(table), int(turn), move)
        await self.tools.tables.catching_up(interaction, int(table), press)

    async def _look(self, interaction: Interaction, table_id: int) -> None:
        await self.tools.table_answers.catch_up(interaction, table_id)
        if not await self.tools.tables.show_panel(interaction, table_id):
            private = await self.casino.tables.look(request(interaction), table_id)
            await reply(interaction, note(private))

    @control("hint")
    async def hint(self, interaction: Interaction, table: str) -> None:
        """It is shown on the player's panel, which a message of its own would push out of view."""

        async def advise() -> None:
            advice = await self.casino.tables.hint(request(interaction), int(table))
            if not await self.tools.tables.show_panel(interaction, int(table), advice):
                await reply(interaction, note(advice))

        await self.tools.tables.catching_up(interaction, int(table), advise())

    @control("sure")
    async def ask_again(self, interaction: Interaction, table: str, turn: str) -> None:
        """A move that takes a second tap, which is made on the player's own panel."""

        async def ask() -> None:
            await self.casino.tables.require_turn(request(interaction), int(table), int(turn))
            await self.tools.tables.show_panel(interaction, int(table), confirming=int(turn))

        await self.tools.tables.catching_up(interaction, int(table), ask())

    @control("ask", opens_form=True)
    async def ask(
        self, interaction: Interaction, table: str, turn: str, action: str, *asks: str
    ) -> None:
        Answer.of(interaction).at_table = True
        messages, answers = self.tools.table_messages, self.tools.table_answers
        if not is_on_panel(interaction) and messages.is_stuck_past(int(table), int(turn)):
            await answers.catch_up(interaction, int(table))
            raise Stale("The table had moved on, and is now up to date. Nothing was done.")
        if not forms.FIELDS.keys() >= set(asks):
            await answers.refuse_unknown(interaction)
        title, then = forms.FIELDS[asks[0]].title, ("told", table, turn, action, interaction.id)
        language = Answer.of(interaction).language()
        await offer(interaction, forms.form(title, then, asks, language))

    @control("told")
    async def told(
        self, interaction: Interaction, table: str, turn: str, action: str, _opening: str = ""
    ) -> None:
        """`action` may carry the button's own word, as in `bet=3`.

        Each opening has an id of its own, or a phone would fill it with what was typed in the last.
        """
        typed, (action, *word) = typed_in_form(interaction), action.split("=")

        async def make() -> None:
            amount = parse_amount(typed.pop("amount")) if "amount" in typed else None
            move = Move(action, amount, (*word, *typed.values()))
            await self.tools.tables.move(interaction, int(table), int(turn), move)

        await self.tools.tables.catching_up(interaction, int(table), make())

    @control("host")
    async def at_host(self, interaction: Interaction, host: str, action: str) -> None:
        """A press that is for a host, wherever its button is. It is answered in private."""
        Answer.of(interaction).at_table, asked = True, request(interaction)
        if action == MY_SEAT.action:
            status = await self.casino.hosts.status_of(asked, int(host))
            told = hosted.standing(status.host, status.user_id, status.standing, status.options)
        else:
            told = tables.standing(
                await self.casino.tables.move(asked, int(host), Move(action), None)
            )
            with suppress(Refusal):
                if action in ("rebuy", "join") and await self.tools.tables.show_panel(
                    interaction, int(host)
                ):
                    return
        await reply(
            interaction, told, in_place=action != MY_SEAT.action and is_on_panel(interaction)
        )
