"""What every cog is given."""

from discord.ext import commands

from engine.casino import Casino


class CasinoCog(commands.Cog):
    def __init__(self, casino: Casino) -> None:
        self.casino = casino
