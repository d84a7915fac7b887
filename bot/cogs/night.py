"""`/night`."""

from discord import app_commands

from bot.cogs.base import CasinoCog


class NightCommands(CasinoCog):
    night = app_commands.Group(name="night", description="The server's regular poker nights.")
