"""The buttons of a cash table's ledger and house rules, and of a private table's host."""

from discord import Interaction

from bot.cogs.base import CasinoCog
from bot.delivery import forms
from bot.delivery.answers import Answer
from bot.delivery.panels import is_on_panel
from bot.delivery.replies import offer, reply
from bot.games.holdem import HOUSE_RULES
from bot.inbound.context import picked_people, request, typed_in_form
from bot.inbound.controls import control
from bot.ui import home_games as views
from bot.ui.message import Message
from engine.games.kinds.terms import Move
from engine.request import Request
from engine.tables.home_games import Home
from engine.words.text import NOTHING, Text


class HomeGameControls(CasinoCog):
    @control("home")
    async def screen(self, interaction: Interaction, table: str) -> None:
        await _show(interaction, await self.casino.homes.look(request(interaction), int(table)))

    @control("ledger")
    async def ledger(self, interaction: Interaction, table: str) -> None:
        Answer.of(interaction).at_table = True
        home = await self.casino.homes.look(request(interaction), int(table))
        await reply(interaction, views.ledger(home), in_place=is_on_panel(interaction))

    @control("invite")
    async def invite(self, interaction: Interaction, table: str, *_: str) -> None:
        asked, people = request(interaction), picked_people(interaction)
        home, left_out = await self.casino.homes.invite(asked, int(table), people)
        await _show(interaction, home, views.left_out(left_out))

    @control("direct")
    async def direct(self, interaction: Interaction, table: str, action: str, *words: str) -> None:
        move = Move(action, words=words)
        home = await self.casino.homes.direct(request(interaction), int(table), move)
        said = views.removed(home.view, int(words[0])) if action == "remove" else NOTHING
        await _show(interaction, home, said)

    @control("close table")
    async def close(self, interaction: Interaction, table: str) -> None:
        Answer.of(interaction).at_table = True

        async def close(confirmed: Request) -> Message:
            home = await self.casino.homes.direct(confirmed, int(table), Move("close"))
            return views.screen(home, confirmed.channel_id)

        await self.tools.confirmations.ask(interaction, views.ask_close(), close)

    @control("rules", opens_form=True)
    async def rules(self, interaction: Interaction, table: str) -> None:
        Answer.of(interaction).at_table = True
        filled, menus = await self.casino.homes.rules_form(request(interaction), int(table))
        then, language = ("ruled", table, interaction.id), Answer.of(interaction).language()
        form = forms.form(Text("House rules"), then, (*HOUSE_RULES,), language, filled, menus)
        await offer(interaction, form)

    @control("ruled")
    async def ruled(self, interaction: Interaction, table: str, _opening: str) -> None:
        move = Move("rules", words=tuple(typed_in_form(interaction).values()))
        await _show(
            interaction, await self.casino.homes.direct(request(interaction), int(table), move)
        )


async def _show(interaction: Interaction, home: Home, said: Text = NOTHING) -> None:
    Answer.of(interaction).at_table = True
    screen = views.screen(home, interaction.channel_id or 0, said)
    await reply(interaction, screen, in_place=is_on_panel(interaction))
