"""The games that are settled at once."""

from typing import Any

from discord import app_commands

from bot.cogs.base import CasinoCog
from bot.context import Interaction, request
from bot.controls import control
from bot.converters import AMOUNT_HELP, Bet, Rank, Side, Spot, Suit
from bot.replies import reply
from bot.views import solo
from engine.amounts import Amount
from engine.games.craps import Craps
from engine.games.guess import Guess, Prop
from engine.games.poker import Poker
from engine.games.roulette import Roulette
from engine.games.slots import Slots
from engine.games.solo import SoloGame


class GameCommands(CasinoCog):
    guess = app_commands.Group(name="guess", description="Free guessing games, for points.")

    @app_commands.command()
    @app_commands.describe(bet=AMOUNT_HELP)
    async def poker(self, interaction: Interaction, bet: Bet) -> None:
        """Four cards. A pair or better beats Bubkiss."""
        await self._play(interaction, Poker(), bet)

    @app_commands.command()
    @app_commands.describe(bet=AMOUNT_HELP, on="red, black, low, high, a dozen, or 0 to 36")
    async def roulette(self, interaction: Interaction, bet: Bet, on: Spot) -> None:
        """Bet on a colour, a range or a number."""
        await self._play(interaction, Roulette(on), bet)

    @app_commands.command()
    async def slots(self, interaction: Interaction) -> None:
        """Spin three reels for $5."""
        await self._play(interaction, Slots())

    @app_commands.command()
    @app_commands.describe(bet=AMOUNT_HELP)
    async def craps(self, interaction: Interaction, bet: Bet) -> None:
        """Roll 7 or 11, or make your point before a 7."""
        await self._play(interaction, Craps(), bet)

    @guess.command()
    @app_commands.describe(side="heads or tails")
    async def coin(self, interaction: Interaction, side: Side) -> None:
        """Call a coin toss."""
        await self._play(interaction, Guess(Prop("coin"), (side,)))

    @guess.command()
    @app_commands.describe(faces="How many faces the die has", guess="The face it will land on")
    async def die(self, interaction: Interaction, faces: int, guess: int) -> None:
        """Guess a die. More faces, more points."""
        await self._play(interaction, Guess(Prop("die", faces), (guess,)))

    @guess.command()
    @app_commands.describe(suit="spades, clubs, diamonds or hearts", rank="1 to 13, or ace to king")
    async def card(self, interaction: Interaction, suit: Suit, rank: Rank) -> None:
        """Guess a card's suit and rank."""
        await self._play(interaction, Guess(Prop("card"), (suit, rank)))

    @control("again")
    async def again(
        self, interaction: Interaction, owner: str, stake: str, key: str, *choices: str
    ) -> None:
        """Your own result is replaced by the next; anyone else gets a message of their own."""
        game = solo.VIEWS[key].revive(*choices)
        await self._play(interaction, game, Amount(int(stake)), int(owner) == interaction.user.id)

    async def _play(
        self,
        interaction: Interaction,
        game: SoloGame[Any],
        bet: Amount | None = None,
        in_place: bool = False,
    ) -> None:
        asked = request(interaction)
        played = await self.casino.play(asked, game, bet)
        await reply(interaction, solo.result(asked.user, game, played), in_place=in_place)
