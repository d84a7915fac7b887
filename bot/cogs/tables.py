"""`/table`: opening each game's table, and playing at one without its buttons."""

from discord import Interaction, app_commands
from discord.app_commands import Transform

from bot.cogs.base import CasinoCog
from bot.delivery.answers import Answer
from bot.delivery.replies import reply
from bot.games.catalogue import LOOKS
from bot.inbound.context import intake, request
from bot.inbound.converters import AMOUNT_HELP, Amounts, FreeText, TableAmount, TableSpot, choices
from bot.ui import tables
from engine.games.blackjack.table import BlackjackTable
from engine.games.cardroom.table import MAX_BIG_BLIND, HoldemTable
from engine.games.catalogue import HOSTS, TABLES
from engine.games.craps.table import CrapsTable
from engine.games.guess import rules as guess_rules
from engine.games.guess.rules import Prop
from engine.games.guess.table import GuessTable
from engine.games.kinds.capabilities import TakesBets
from engine.games.poker.table import PokerTable
from engine.games.race import RaceTable
from engine.games.roulette.table import RouletteTable
from engine.words.amounts import Amount, Quote, parse_number

WHICH = "Which table, if there are several here"
_BLINDS = FreeText(lambda text: parse_number(text, 2, MAX_BIG_BLIND), ("2", "10", "50", "100"))
Blind = Transform[int, _BLINDS]


class Antes(Amounts):
    async def quote(self, interaction: Interaction) -> Quote:
        return await intake(interaction).quotes.opening(
            request(interaction), PokerTable.key, lambda *asked: PokerTable.opened(*asked).ante
        )


class TableCommands(CasinoCog):
    table = app_commands.Group(name="table", description="Play together at a shared table.")

    @table.command()
    @app_commands.describe(ante="What each hand costs. Staying in costs as much again")
    async def poker(self, interaction: Interaction, ante: Transform[Amount, Antes]) -> None:
        """Open a four-card poker table for 2 to 9."""
        await self.tools.tables.open(
            interaction, "poker", lambda opener: PokerTable.opened(opener, ante)
        )

    @table.command()
    async def roulette(self, interaction: Interaction) -> None:
        """Open a roulette table for up to 25."""
        await self.tools.tables.open(
            interaction, "roulette", lambda opener: RouletteTable(posted=opener.limits)
        )

    @table.command()
    async def craps(self, interaction: Interaction) -> None:
        """Open a craps table for up to 12."""
        await self.tools.tables.open(
            interaction, "craps", lambda opener: CrapsTable(posted=opener.limits)
        )

    @table.command()
    @app_commands.describe(
        game="What to guess", rounds="1 to 10 draws", faces="For a die: its faces"
    )
    @app_commands.choices(game=choices(guess_rules.KINDS))
    async def guess(
        self, interaction: Interaction, game: str, rounds: int = 3, faces: int = 6
    ) -> None:
        """Start a guessing match for up to 25."""
        match = GuessTable(prop=Prop(game, faces), draws=rounds)
        await self.tools.tables.open(interaction, "guess", lambda _: match)

    @table.command()
    async def blackjack(self, interaction: Interaction) -> None:
        """Open a blackjack table for up to 7."""
        await self.tools.tables.open(
            interaction, "blackjack", lambda opener: BlackjackTable(posted=opener.limits)
        )

    @table.command()
    @app_commands.describe(big_blind="2 chips unless given. The buy-in is 20 to 200 of them")
    async def holdem(self, interaction: Interaction, big_blind: Blind = 2) -> None:
        """Open a no-limit hold'em table for 2 to 9."""
        await self.tools.tables.open(
            interaction, "holdem", lambda _: HoldemTable(big_blind=big_blind)
        )

    @table.command()
    async def race(self, interaction: Interaction) -> None:
        """Open a race for up to 25: back one of six runners."""
        await self.tools.tables.open(
            interaction, "race", lambda opener: RaceTable(posted=opener.limits)
        )

    @table.command()
    @app_commands.describe(
        amount=AMOUNT_HELP, on="What to bet on, if there is a choice", game=WHICH
    )
    @app_commands.choices(
        game=choices(key for key, table in TABLES.items() if issubclass(table, TakesBets))
    )
    async def bet(
        self,
        interaction: Interaction,
        amount: TableAmount,
        on: TableSpot = "",
        game: str | None = None,
    ) -> None:
        """Bet, or buy in, at this channel's table."""
        self.tools.tables.require_channel(interaction)
        Answer.of(interaction).at_table = True
        moved = await self.casino.tables.bet(request(interaction), amount, on, game)
        self.tools.table_messages.wake(moved.view.id)
        await self.tools.tables.tell(interaction, moved)

    @table.command()
    @app_commands.describe(game=WHICH)
    @app_commands.choices(game=choices(TABLES | HOSTS))
    async def leave(self, interaction: Interaction, game: str | None = None) -> None:
        """Leave a table after the current round."""
        moved = await self.casino.tables.leave(request(interaction), game)
        await reply(interaction, tables.standing(moved))

    @table.command(name="list")
    async def list_(self, interaction: Interaction) -> None:
        """Links to the open tables."""
        views = await self.casino.tables.listing(request(interaction))
        await reply(interaction, tables.listing(LOOKS, views))
