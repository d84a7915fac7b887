"""A private table's errands: letting guests into its thread or out, and telling them of it."""

import discord

from bot.delivery.announcer import Announcer
from bot.delivery.failures import FAILURES, is_final
from bot.delivery.requests import by_bot
from bot.delivery.routes import Allowance
from bot.delivery.table_messages import TableMessages
from bot.ui import home_games
from engine.errands import Errand
from engine.games.stored import Thread

_MEMBER = "/channels/{channel_id}/thread-members/{user_id}"


class Guests:
    def __init__(
        self,
        bot: discord.Client,
        announcer: Announcer,
        messages: TableMessages,
        allowance: Allowance,
    ) -> None:
        self._messages = messages
        self._bot = bot
        self._announcer = announcer
        self._allowance = allowance

    async def run(self, errand: Errand) -> None:
        """It goes by who is a guest now, whichever change it was written for."""
        table, people = errand.table, list(dict.fromkeys(x.user_id for x in errand.letters))
        assert table
        assert table.party
        invited = [person for person in people if table.party.admits(person)]
        if table.thread is Thread.OWN:
            for person in people:
                stays = person in invited or person in table.seated
                await self._ask("PUT" if stays else "DELETE", table.channel_id, person)
        elif invited == [table.party.opener]:
            return  # Their table is in front of them.
        if invited:
            message = home_games.invitation(table, invited)
            await self._announcer.post(errand, table.channel_id, message)
            if not table.hand_in_play:  # So that it is what they see when they come.
                self._messages.move_down(table.id)

    async def tell_host(self, errand: Errand) -> None:
        table = errand.table
        assert table
        assert table.party
        if any(letter.user_id == table.party.opener for letter in errand.letters):
            message = home_games.handed_to(table, table.party.opener)
            await self._announcer.post(errand, table.channel_id, message)

    async def _ask(self, method: str, thread_id: int, user_id: int) -> None:
        """A refusal, as for someone who cannot see the channel, keeps nobody else out."""
        await self._allowance.wait()
        route = discord.http.Route(method, _MEMBER, channel_id=thread_id, user_id=user_id)
        try:
            await by_bot(self._bot, route)
        except FAILURES as failure:
            if not is_final(failure):
                raise
