"""`/shop`."""

from discord import Interaction, app_commands

from bot.cogs.base import CasinoCog
from bot.delivery.replies import reply
from bot.delivery.roles import require_grantable
from bot.inbound.context import request
from bot.inbound.controls import control
from bot.ui import shop as views
from bot.ui.message import Message
from engine.league.shop import OFFER_CHANGED
from engine.request import Request
from engine.words.errors import Stale

GRANT_SECONDS = 5  # The answer waits this long to be able to say that the role is theirs.


class ShopCommands(CasinoCog):
    @app_commands.command()
    async def shop(self, interaction: Interaction) -> None:
        """Buy a role with your chips."""
        shelf = await self.casino.shop.shelf(request(interaction))
        names = (
            {role.id: role.name for role in interaction.guild.roles} if interaction.guild else {}
        )
        await reply(interaction, views.shelf(shelf, names))

    @control("shop")
    async def choose(self, interaction: Interaction, role: str) -> None:
        shop, guild, invite = self.casino.shop, interaction.guild, self.tools.invite_for_roles
        shelf = await shop.shelf(asked := request(interaction))
        if not (item := next((item for item in shelf.items if item.role_id == int(role)), None)):
            raise Stale(OFFER_CHANGED)
        require_grantable(guild, item.role_id, shelf.settings.manager_role, invite)
        offer = await shop.check(asked, item)

        async def buy(confirmed: Request) -> Message:
            bought = await shop.buy(confirmed, item, free=not offer.price)
            await self.tools.courier.wait_for(confirmed.guild_id, GRANT_SECONDS)
            return views.bought(bought, await shop.progress(confirmed, bought))

        await self.tools.confirmations.ask(interaction, views.ask_buy(item, shelf, offer), buy)
