"""`/table`: opening each game's table, and playing at one without its buttons."""

from discord import Interaction, app_commands
from discord.app_commands import Transform

from bot.cogs.base import CasinoCog
from bot.delivery.answers import Answer
from bot.delivery.replies import reply
from bot.games.catalogue import LOOKS
from bot.inbound.context import intake, request
from bot.inbound.converters import AMOUNT_HELP, Amounts, FreeText, TableAmount, TableSpot, choices
from bot.ui import home_games, tables
from engine.games.blackjack.table import BlackjackTable
from engine.games.cardroom.table import MAX_BIG_BLIND, CashTable, HoldemTable, OmahaTable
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
BLIND = "2 chips unless given. The buy-in is 20 to 200 of them"
PRIVATE = "Only the guests whom you pick can sit"
THREAD_SECONDS = 1  # How long a private table's screen waits for the link to its thread.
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
    @app_commands.describe(big_blind=BLIND, private=PRIVATE)
    async def holdem(
        self, interaction: Interaction, big_blind: Blind = 2, private: bool = False
    ) -> None:
        """Open a no-limit hold'em table for 2 to 9."""
        await self._open(
            interaction, HoldemTable.opened(interaction.user.id, big_blind, private=private)
        )

    @table.command()
    @app_commands.describe(big_blind=BLIND, private=PRIVATE)
    async def omaha(
        self, interaction: Interaction, big_blind: Blind = 2, private: bool = False
    ) -> None:
        """Open a pot-limit Omaha table for 2 to 9."""
        await self._open(
            interaction, OmahaTable.opened(interaction.user.id, big_blind, private=private)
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

    async def _open(self, interaction: Interaction, table: CashTable) -> None:
        if not table.party.is_private:
            await self.tools.tables.open(interaction, table.key, lambda _: table)
            return
        self.tools.tables.require_channel(interaction)
        Answer.of(interaction).at_table, asked = True, request(interaction)
        table_id, is_new = await self.casino.homes.open(asked, table)
        await self.tools.threads.wait_for(table_id, THREAD_SECONDS)
        home = await self.casino.homes.look(asked, table_id)
        lacks = not (asked.parent_id or interaction.app_permissions.create_private_threads)
        invite = self.tools.invite_for_private_threads if lacks else ""
        said = home_games.opened(home.view, is_new=is_new, invite=invite)
        await reply(interaction, home_games.screen(home, asked.channel_id, said))
