"""What every cog is given."""

from collections.abc import Callable
from dataclasses import dataclass

from discord.ext import commands

from bot.cogs.confirm import Confirmations
from bot.delivery.courier import Courier
from bot.delivery.panels import Panels
from bot.delivery.table_messages import TableMessages
from bot.locales.choosing import Languages
from engine.casino import Casino
from engine.upkeep.housekeeping import Retention


@dataclass(frozen=True)
class Tools:
    """All that a cog may use besides the casino. The bot hands them over as it adds the cog."""

    table_messages: TableMessages
    confirmations: Confirmations
    now: Callable[[], float]
    mention: Callable[[str], str]  # Makes a command clickable.
    is_in: Callable[[int], bool]  # Whether the bot user is in a guild.
    invite: str
    retention: Retention | None
    languages: Languages
    panels: Panels
    courier: Courier
    invite_for_roles: str  # It also grants Manage Roles.


class CasinoCog(commands.Cog):
    tools: Tools

    def __init__(self, casino: Casino) -> None:
        self.casino = casino
