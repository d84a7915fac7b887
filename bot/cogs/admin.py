"""`/admin`. Discord only hides it from ordinary members; the casino is what checks them."""

import asyncio
from contextlib import suppress

import discord
from discord import Interaction, app_commands

from bot.cogs.setup import SetupScreen
from bot.delivery import members
from bot.delivery.failures import FAILURES
from bot.delivery.replies import acknowledge, reply
from bot.delivery.roles import require_grantable
from bot.games.catalogue import LOOKS
from bot.inbound.context import person, request, typed_in
from bot.inbound.controls import control
from bot.inbound.converters import BanLength, Price, SettingName, SettingValue, SignedAmount
from bot.ui import admin as views
from bot.ui import economy, moderation, transfers
from bot.ui.history import statement
from bot.ui.message import Message, note
from data.records import Standing
from engine.admin.economy import PERIODS
from engine.admin.seasons import SeasonPreview
from engine.imports import MAX_BYTES, Balances, parse_scale, read_balances
from engine.league.shop import MAX_DAYS
from engine.ledger.admin_log import check_reason
from engine.players.boards import BoardChoice
from engine.request import Request
from engine.words.errors import Refusal, Unavailable
from engine.words.text import Command, Role, Text

WHY = "Why, for the admin log"


async def _sample(guild: discord.Guild | None, balances: Balances) -> transfers.Sample:
    """From all through the file, since its top is often the people most likely to be there."""
    rows = balances.rows
    size = min(len(rows), members.MAX_IDS)
    user_ids = [rows[n * len(rows) // size].user_id for n in range(size)]
    return transfers.Sample(size, await members.look_up(guild, user_ids))


class AdminCommands(SetupScreen):
    admin = app_commands.Group(
        name="admin",
        description="Run this server's casino.",
        default_permissions=discord.Permissions(manage_guild=True),
    )
    shop = app_commands.Group(name="shop", description="Roles for chips.", parent=admin)

    @admin.command()
    @app_commands.describe(player="Leave out to start the whole server over", reason=WHY)
    async def reset(
        self, interaction: Interaction, player: discord.User | None = None, reason: str = ""
    ) -> None:
        """Start one player over, or open a new season for everyone."""
        if player:
            change = await self.casino.admin.reset_player(
                request(interaction), person(player), reason
            )
            await reply(interaction, views.bankroll_changed(Text("Started over"), change))
            return
        preview = await self.casino.seasons.preview_reset(request(interaction))
        check_reason(reason)

        async def reset(confirmed: Request) -> Message:
            change, winners = await self.casino.seasons.reset_server(
                confirmed, preview.season.id, reason
            )
            winners = await self._still_here(interaction.guild, confirmed, preview, winners)
            return views.new_season(change, winners)

        await self.tools.confirmations.ask(interaction, views.ask_reset(preview), reset)

    async def _still_here(
        self,
        guild: discord.Guild | None,
        asked: Request,
        ended: SeasonPreview,
        winners: list[Standing],
    ) -> list[Standing]:
        """The winners once leavers are off the board, as they would be after a look at it."""
        boards = self.casino.boards
        with suppress(Refusal, Unavailable):  # The reset stands, whatever happens here.
            for _ in range(members.MAX_LOOKUPS):
                choice = BoardChoice(season=ended.season.number)
                top = await boards.page(asked, choice, members.MAX_IDS)
                if not winners or not await members.refresh(
                    self.casino.membership, guild, winners + top.standings
                ):
                    break
                winners = await boards.winners(asked, ended.season.id)
        return winners

    @admin.command()
    async def undo(self, interaction: Interaction) -> None:
        """Take back the last server-wide reset."""
        preview = await self.casino.seasons.preview_undo(request(interaction))

        async def undo(confirmed: Request) -> Message:
            return views.undone(await self.casino.seasons.undo(confirmed, preview.season.id))

        await self.tools.confirmations.ask(interaction, views.ask_undo(preview), undo)

    @admin.command()
    @app_commands.describe(player="Whose chips", amount="+500, -200 or =1k", reason=WHY)
    async def adjust(
        self, interaction: Interaction, player: discord.User, amount: SignedAmount, reason: str = ""
    ) -> None:
        """Add to, take from or set a player's bankroll."""
        change = await self.casino.admin.adjust(
            request(interaction), person(player), amount, reason
        )
        await reply(interaction, views.bankroll_changed(Text("Bankroll adjusted"), change))

    @admin.command()
    async def close(self, interaction: Interaction) -> None:
        """Close this channel's tables. A round under way finishes first."""
        _, tables = await self.casino.admin.close_tables(request(interaction))
        await reply(interaction, views.closed(LOOKS, tables))

    @admin.command()
    async def setup(self, interaction: Interaction) -> None:
        """Choose the rules, the channels and the contest's trimmings, on one screen."""
        await self.on_screen(interaction, "open")

    @admin.command()
    async def check(self, interaction: Interaction) -> None:
        """Test my permissions, and try a few messages in this channel."""
        await self.on_check(interaction)

    @control("check")
    async def on_check(self, interaction: Interaction) -> None:
        await self.tools.check.run(interaction)

    @admin.command()
    @app_commands.describe(
        player="Whom to ban", duration="1 hour to 1 year. No end unless given", reason=WHY
    )
    async def ban(
        self,
        interaction: Interaction,
        player: discord.User,
        duration: BanLength = 0,
        reason: str = "",
    ) -> None:
        """Keep someone from play, free chips, gifts and the boards."""
        asked, who = request(interaction), person(player)
        change = await self.casino.moderation.ban(asked, who, duration, reason)
        await reply(interaction, moderation.banned(change))

    @admin.command()
    @app_commands.describe(player="Whose ban to lift", reason=WHY)
    async def unban(self, interaction: Interaction, player: discord.User, reason: str = "") -> None:
        """Lift a ban."""
        change = await self.casino.moderation.unban(request(interaction), person(player), reason)
        await reply(interaction, moderation.unbanned(change))

    @admin.command()
    @app_commands.describe(player="Whom to look at")
    async def player(self, interaction: Interaction, player: discord.User) -> None:
        """Someone's history, and whom their chips came from and went to."""
        found = await self.casino.moderation.dossier(request(interaction), player.id)
        await reply(interaction, moderation.dossier(player.id, person(player).name, found))

    @control("player")
    async def player_history(self, interaction: Interaction, player: str, page: str) -> None:
        asked, of, number = request(interaction), int(player), int(page)
        name, lines, has_more = await self.casino.moderation.statement(asked, of, number)
        await reply(interaction, statement(lines, number, has_more, of, name), in_place=True)

    @admin.command()
    async def economy(self, interaction: Interaction) -> None:
        """The chips in play, where they came from and went, and who is playing."""
        await self.economy_for(interaction, str(PERIODS[0]))

    @control("economy")
    async def economy_for(self, interaction: Interaction, days: str) -> None:
        await self.casino.admin.authorise(asked := request(interaction))
        await acknowledge(interaction)  # A late first response would go without its chart.
        report = await self.casino.economy.report(asked, int(days))
        await reply(interaction, economy.economy(report), in_place=interaction.message is not None)

    @shop.command(name="add")
    @app_commands.describe(
        role="A role with no moderating permission",
        price="In chips",
        days="How long it lasts. For good unless given",
    )
    async def shop_add(
        self,
        interaction: Interaction,
        role: discord.Role,
        price: Price,
        days: app_commands.Range[int, 1, MAX_DAYS] = 0,
    ) -> None:
        """Sell a role for chips, or change its terms."""
        settings = await self.casino.admin.settings(asked := request(interaction))
        invite, guild = self.tools.invite_for_roles, interaction.guild
        require_grantable(guild, role.id, settings.manager_role, invite, interaction.user)
        existing = [role.id for role in role.guild.roles]
        change = await self.casino.shop.add(asked, role.id, price, days, existing)
        told = Text("Now in {shop}: {item}", shop=Command("shop"), item=change.after)
        await reply(interaction, note(told))

    @shop.command(name="remove")
    @app_commands.describe(role="A role in the shop")
    async def shop_remove(self, interaction: Interaction, role: discord.Role) -> None:
        """Stop selling a role."""
        await self.casino.shop.remove(request(interaction), role.id)
        told = Text(
            "{role} is no longer for sale. Whoever bought it keeps it for their time.",
            role=Role(role.id),
        )
        await reply(interaction, note(told))

    @admin.command()
    async def settings(self, interaction: Interaction) -> None:
        """Show this server's settings."""
        await reply(
            interaction,
            views.settings(LOOKS, await self.casino.admin.settings(request(interaction))),
        )

    @admin.command(name="set")
    @app_commands.describe(name="The setting", value="Its new value")
    async def set_(self, interaction: Interaction, name: SettingName, value: SettingValue) -> None:
        """Change a setting."""
        settings = await self.casino.admin.settings(request(interaction))  # Before any look-up.
        value = self.vet(interaction, settings, name, value)
        change = await self.casino.configuring.set(request(interaction), name, value)
        await reply(interaction, views.setting_changed(name, change))

    @admin.command()
    async def log(self, interaction: Interaction) -> None:
        """Who changed what, and why."""
        await self.log_page(interaction, "0")

    @admin.command()
    async def export(self, interaction: Interaction) -> None:
        """Download every bankroll, as CSV and as a workbook."""
        await self.casino.admin.authorise(asked := request(interaction))
        await acknowledge(interaction, thinking=True)
        sheets = await self.casino.transfers.export(asked)
        await reply(interaction, transfers.exported(sheets))

    @admin.command(name="import")
    @app_commands.describe(
        file="Our export, a CSV or .xlsx sheet, or another bot's balances as JSON",
        scale="Multiply every balance, as in 10 or 0.01",
    )
    async def import_(
        self, interaction: Interaction, file: discord.Attachment, scale: str = "1"
    ) -> None:
        """Bring in balances from a file, after a preview."""
        await self.casino.admin.authorise(asked := request(interaction))
        factor = parse_scale(typed_in(interaction, scale))
        if file.size > MAX_BYTES:
            limit = MAX_BYTES // 2**20
            raise Refusal("An import is at most {limit} MB. Split the file.", limit=limit)
        await acknowledge(interaction, thinking=True)
        with self.casino.jobs.slot(asked):
            try:
                content = await file.read()
            except FAILURES:
                lost = Text("Discord did not hand the file over. Upload it again.")
                raise Refusal(lost) from None
            balances = await asyncio.to_thread(read_balances, content, asked.guild_id, factor)
        balances = await self.casino.transfers.without_erased(asked, balances)
        before = await self.casino.transfers.preview(asked, balances)
        question = transfers.ask_import(
            balances, before, await _sample(interaction.guild, balances)
        )

        async def bring_in(confirmed: Request) -> Message:
            done = await self.casino.transfers.bring_in(confirmed, balances)
            return transfers.outcome(done, balances)

        await self.tools.confirmations.ask(interaction, question, bring_in)

    @control("log")
    async def log_page(self, interaction: Interaction, page: str) -> None:
        lines, has_more = await self.casino.admin_log.page(request(interaction), int(page))
        message = views.log(lines, int(page), has_more)
        await reply(interaction, message, in_place=interaction.message is not None)
