"""What every cog is given."""

from collections.abc import Callable
from dataclasses import dataclass

from discord.ext import commands

from bot.checking.check import Check
from bot.cogs.confirm import Confirmations
from bot.delivery.courier import Courier
from bot.delivery.table_answers import TableAnswers
from bot.delivery.table_messages import TableMessages
from bot.delivery.threads import Threads
from bot.inbound.posts import Posts
from bot.inbound.table_play import TablePlay
from engine.casino import Casino
from engine.upkeep.housekeeping import Retention


@dataclass(frozen=True)
class Tools:
    """All that a cog may use besides the casino."""

    tables: TablePlay
    table_messages: TableMessages
    table_answers: TableAnswers
    confirmations: Confirmations
    courier: Courier
    posts: Posts
    mention: Callable[[str], str]  # Makes a command clickable.
    invite_for_roles: str  # The link that also grants Manage Roles.
    retention: Retention | None
    check: Check
    threads: Threads
    invite_for_private_threads: str


class CasinoCog(commands.Cog):
    def __init__(self, casino: Casino, tools: Tools) -> None:
        self.casino = casino
        self.tools = tools
