"""`/admin`. Discord only hides it from ordinary members; the casino is what checks them."""

import asyncio

import discord
from discord import app_commands

from bot.cogs.base import CasinoCog
from bot.context import Interaction, person, request
from bot.controls import control
from bot.converters import Change, SettingName, SettingValue
from bot.places import as_ids
from bot.replies import FAILURES, acknowledge, reply, reply_with_file
from bot.views import admin as views
from bot.views.message import Message, Upload
from engine.admin import check_reason
from engine.errors import Refusal
from engine.imports import MAX_BYTES, parse_scale, read_balances
from engine.jobs import Unfinished
from engine.request import Request

WHY = "Why, for the admin log"


class AdminCommands(CasinoCog):
    admin = app_commands.Group(
        name="admin",
        description="Run this server's casino.",
        default_permissions=discord.Permissions(manage_guild=True),
    )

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
            await reply(interaction, views.bankroll_changed("Started over", change))
            return
        preview = await self.casino.admin.preview_reset(request(interaction))
        check_reason(reason)

        async def reset(confirmed: Request) -> Message:
            done = await self.casino.admin.reset_server(confirmed, preview.season.id, reason)
            return views.new_season(*done)

        await interaction.client.confirmations.ask(interaction, views.ask_reset(preview), reset)

    @admin.command()
    async def undo(self, interaction: Interaction) -> None:
        """Take back the last server-wide reset."""
        preview = await self.casino.admin.preview_undo(request(interaction))

        async def undo(confirmed: Request) -> Message:
            return views.undone(await self.casino.admin.undo(confirmed, preview.season.id))

        await interaction.client.confirmations.ask(interaction, views.ask_undo(preview), undo)

    @admin.command()
    @app_commands.describe(player="Whose chips", amount="+500, -200 or =1k", reason=WHY)
    async def adjust(
        self, interaction: Interaction, player: discord.User, amount: Change, reason: str = ""
    ) -> None:
        """Add to, take from or set a player's bankroll."""
        change = await self.casino.admin.adjust(
            request(interaction), person(player), amount, reason
        )
        await reply(interaction, views.bankroll_changed("Bankroll adjusted", change))

    @admin.command()
    async def close(self, interaction: Interaction) -> None:
        """Close this channel's tables. A round under way finishes first."""
        _, tables = await self.casino.admin.close_tables(request(interaction))
        await reply(interaction, views.closed(tables))

    @admin.command()
    async def settings(self, interaction: Interaction) -> None:
        """Show this server's settings."""
        await reply(
            interaction, views.settings(await self.casino.admin.settings(request(interaction)))
        )

    @admin.command(name="set")
    @app_commands.describe(name="The setting", value="Its new value")
    async def set_(self, interaction: Interaction, name: SettingName, value: SettingValue) -> None:
        """Change a setting."""
        await self.casino.admin.authorise(request(interaction))  # Before any name is looked up.
        value = as_ids(interaction.guild, name, value)
        change = await self.casino.admin.set(request(interaction), name, value)
        await reply(interaction, views.setting_changed(name, change))

    @admin.command()
    async def log(self, interaction: Interaction) -> None:
        """Who changed what, and why."""
        await self.log_page(interaction, "0")

    @admin.command()
    async def export(self, interaction: Interaction) -> None:
        """Download every bankroll as CSV."""
        await self.casino.admin.authorise(asked := request(interaction))
        await acknowledge(interaction, thinking=True)
        sheet = Upload("bankrolls.csv", (await self.casino.admin.export(asked)).encode())
        await reply_with_file(interaction, "This season's bankrolls and tallies.", sheet)

    @admin.command(name="import")
    @app_commands.describe(
        file="Our CSV, a spreadsheet's, Red's bank or UnbelievaBoat's leaderboard",
        scale="Multiply every balance, as in 10 or 0.01",
    )
    async def import_(
        self, interaction: Interaction, file: discord.Attachment, scale: str = "1"
    ) -> None:
        """Bring in balances from a file, after a preview."""
        await self.casino.admin.authorise(asked := request(interaction))
        factor = parse_scale(scale)
        if file.size > MAX_BYTES:
            raise Refusal(f"An import is at most {MAX_BYTES // 2**20} MB. Split the file.")
        await acknowledge(interaction, thinking=True)
        with self.casino.jobs.slot(asked):
            try:
                content = await file.read()
            except FAILURES:
                raise Refusal("Discord did not hand the file over. Upload it again.") from None
            balances = await asyncio.to_thread(read_balances, content, asked.guild_id, factor)

        async def bring_in(confirmed: Request) -> Message:
            try:
                return views.imported(await self.casino.admin.import_balances(confirmed, balances))
            except Unfinished:
                return views.still_importing()

        await interaction.client.confirmations.ask(
            interaction, views.ask_import(balances), bring_in
        )

    @control("log")
    async def log_page(self, interaction: Interaction, page: str) -> None:
        lines, has_more = await self.casino.admin.log(request(interaction), int(page))
        message = views.log(lines, int(page), has_more)
        await reply(interaction, message, in_place=interaction.message is not None)
