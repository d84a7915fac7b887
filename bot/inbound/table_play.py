"""What every command and button of a table goes through: act, then draw the answer."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord
from discord import Interaction

from bot.delivery.answers import Answer, State
from bot.delivery.mail import deliver_mail
from bot.delivery.panels import Panels, is_on_panel
from bot.delivery.replies import acknowledge, reply
from bot.delivery.table_answers import TableAnswers
from bot.delivery.table_messages import TableMessages
from bot.inbound.context import request
from bot.ui import tables
from engine.casino import Casino
from engine.games.catalogue import HANDS, may_be
from engine.games.kinds.betting import WINDOW_MOVES
from engine.games.kinds.table import Table
from engine.games.kinds.terms import Move, MoveIs, Mover
from engine.tables.playing import Moved
from engine.words.amounts import Amount
from engine.words.errors import Refusal, Stale, WrongPrice
from engine.words.text import NOTHING, Strong, Text, Verbatim, all_of

_VIEW, _EMBED = Text("View Channel"), Text("Embed Links")
_SEND, _SEND_IN_THREADS = Text("Send Messages"), Text("Send Messages in Threads")


def _require_table_permissions(interaction: Interaction) -> None:
    """A table's clock may have no interaction to answer, so it needs the channel itself."""
    has, in_thread = interaction.app_permissions, isinstance(interaction.channel, discord.Thread)
    send = (
        (_SEND_IN_THREADS, has.send_messages_in_threads)
        if in_thread
        else (_SEND, has.send_messages)
    )
    needed = ((_VIEW, has.view_channel), send, (_EMBED, has.embed_links))
    if missing := [Strong(name) for name, granted in needed if not granted]:
        raise Refusal(
            "To run a table here I need {missing}. Ask an admin.", missing=all_of(missing)
        )


class TablePlay:
    def __init__(
        self,
        bot: discord.Client,
        casino: Casino,
        messages: TableMessages,
        answers: TableAnswers,
        panels: Panels,
        invite: str,
    ) -> None:
        self._bot = bot
        self._casino = casino
        self._messages = messages
        self._answers = answers
        self._panels = panels
        self._invite = invite

    async def open(
        self, interaction: Interaction, key: str, build: Callable[[Mover], Table]
    ) -> None:
        """Open a shared table, or move the one that is open down here."""
        self.require_channel(interaction)
        view, new = await self._casino.tables.open(request(interaction), key, build)
        Answer.of(interaction).at_table = True
        greeting = Text("The table is open. Take a seat!")
        if not new:
            greeting = Text("That table was already open, so it has moved down here as it was.")
        seated = any(place.player == interaction.user.id for place in view.felt.places)
        if new and view.hand_in_play:
            greeting = NOTHING
        await self._answers.as_table(interaction, view, False, greeting)
        if view.has_panels and seated:
            with suppress(Refusal):
                await self.show_panel(interaction, view.id)

    async def deal(
        self, interaction: Interaction, key: str, bet: Amount, in_place: bool = False
    ) -> None:
        """Deal a solo hand, or bring back the one that is under way."""
        self.require_channel(interaction)
        view = await self._casino.tables.deal_alone(request(interaction), HANDS[key](), bet)
        Answer.of(interaction).at_table = not view.closed
        await self._answers.as_table(interaction, view, in_place)

    async def move(self, interaction: Interaction, table_id: int, turn: int, move: Move) -> None:
        if may_be(move.action, MoveIs.OPENING):
            self.require_channel(interaction)
        making = self._casino.tables.move(request(interaction), table_id, move, turn)
        moved = await self._messages.while_moving(table_id, interaction.user.id, making)
        answer, on_panel = Answer.of(interaction), is_on_panel(interaction)
        answer.at_table = not moved.view.closed
        only_told = moved.secret and self._messages.keeps_up(table_id) and not answer.pick_is_open
        drawn = not only_told and await self._answers.with_table(interaction, moved.view)
        seat_changed = move.action == "leave" or may_be(move.action, MoveIs.OPENING)
        unshown = moved.unshown or (move.action in WINDOW_MOVES and tables.leaves_out(moved.view))
        private = moved.secret or unshown or moved.returned or (seat_changed and not drawn)
        if private or (moved.view.has_panels and (on_panel or move.action == "join")):
            await self.tell(interaction, moved)
        elif not drawn:
            await acknowledge(interaction)

    async def tell(self, interaction: Interaction, moved: Moved) -> None:
        """In private, where a move has left its player: on their panel, if they have a seat."""
        view, user_id = moved.view, interaction.user.id
        at_table = any(place.player == user_id for place in view.felt.places)
        if view.has_panels and not view.closed and at_table:
            with suppress(Refusal):  # The move was made, whatever becomes of its panel.
                if await self.show_panel(interaction, view.id):
                    await self._casino.replies.arrived(interaction.id)
                    return
        if in_place := view.has_panels and is_on_panel(interaction):
            self._panels.close(view.id, user_id)
        await reply(interaction, tables.standing(moved), in_place=in_place)

    async def show_panel(
        self,
        interaction: Interaction,
        table_id: int,
        said: Text = NOTHING,
        confirming: int | None = None,
    ) -> bool:
        if Answer.of(interaction).state is State.ANSWERED and not is_on_panel(interaction):
            await deliver_mail(interaction)  # A welcome below the panel would push it out of view.
        shown = await self._panels.answer(interaction, table_id, said, confirming)
        if shown and is_on_panel(interaction):
            self._answers.lend_token(interaction, table_id)
        return shown

    def require_channel(self, interaction: Interaction) -> None:
        if not self._bot.get_guild(interaction.guild_id or 0):
            raise Refusal(
                "This server has my commands but not my bot user, and a table needs both."
                " An admin can add it with this link: <{invite}>",
                invite=Verbatim(self._invite),
            )
        _require_table_permissions(interaction)

    async def catching_up(
        self, interaction: Interaction, table_id: int, press: Awaitable[None]
    ) -> None:
        """A refused press, above all, is a sign that the message it was made on is behind."""
        Answer.of(interaction).at_table = True
        try:
            await press
        except Refusal as refusal:
            await self._answers.catch_up(interaction, table_id, stale=isinstance(refusal, Stale))
            if is_on_panel(interaction) or isinstance(refusal, WrongPrice):
                with suppress(Refusal):
                    if await self.show_panel(interaction, table_id, refusal.text):
                        return
            raise
