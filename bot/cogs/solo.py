"""The commands of the games that one player plays alone."""

from typing import Any

from discord import Interaction, app_commands
from discord.app_commands import Transform

from bot.cogs.base import CasinoCog
from bot.delivery.replies import reply
from bot.games.catalogue import LOOKS
from bot.inbound.context import intake, request
from bot.inbound.controls import control
from bot.inbound.converters import AMOUNT_HELP, Amounts, Bet, FreeText, Parsed
from bot.ui import solo
from bot.ui.looks import solo_view
from engine.games.craps import rules as craps_rules
from engine.games.guess import rules as guess_rules
from engine.games.guess.rules import Guess, Prop
from engine.games.kinds.solo import SoloGame
from engine.games.poker import rules as poker_rules
from engine.games.roulette import rules as roulette_rules
from engine.games.slots import Slots
from engine.words.amounts import Amount, Quote

_SPOTS = Parsed(roulette_rules.parse_spot, roulette_rules.SPOTS, roulette_rules.WORDS)
Spot = Transform[str, _SPOTS]
_SIDES = Parsed(guess_rules.parse_side, guess_rules.SIDES, guess_rules.SIDE_WORDS)
_SUITS = Parsed(guess_rules.parse_suit, guess_rules.SUITS, guess_rules.SUIT_WORDS)
_RANKS = FreeText(guess_rules.parse_rank, guess_rules.RANKS, guess_rules.RANK_WORDS)
Side = Transform[int, _SIDES]
Suit = Transform[int, _SUITS]
Rank = Transform[int, _RANKS]


class Stakes(Amounts):
    async def quote(self, interaction: Interaction) -> Quote:
        return await intake(interaction).quotes.solo(request(interaction), Slots(exact=True))


class SoloCommands(CasinoCog):
    @app_commands.command()
    @app_commands.describe(bet=AMOUNT_HELP)
    async def poker(self, interaction: Interaction, bet: Bet) -> None:
        """Four cards. A pair or better beats Bubkiss."""
        await self.play(interaction, poker_rules.Poker(), bet)

    @app_commands.command()
    @app_commands.describe(bet=AMOUNT_HELP, on="red, black, low, high, a dozen, or 0 to 36")
    async def roulette(self, interaction: Interaction, bet: Bet, on: Spot) -> None:
        """Bet on a colour, a range or a number."""
        await self.play(interaction, roulette_rules.Roulette(on), bet)

    @app_commands.command()
    @app_commands.describe(bet="Only where this server allows other stakes than 5 chips")
    async def slots(
        self, interaction: Interaction, bet: Transform[Amount | None, Stakes] = None
    ) -> None:
        """Spin three reels."""
        await self.play(interaction, Slots(exact=True), bet)

    @app_commands.command()
    @app_commands.describe(bet=AMOUNT_HELP)
    async def craps(self, interaction: Interaction, bet: Bet) -> None:
        """Roll 7 or 11, or make your point before a 7."""
        await self.play(interaction, craps_rules.Craps(), bet)

    guess = app_commands.Group(name="guess", description="Free guessing games, for points.")

    @guess.command()
    @app_commands.describe(side="heads or tails")
    async def coin(self, interaction: Interaction, side: Side) -> None:
        """Call a coin toss."""
        await self.play(interaction, Guess(Prop("coin"), (side,)))

    @guess.command()
    @app_commands.describe(faces="How many faces the die has", guess="The face it will land on")
    async def die(self, interaction: Interaction, faces: int, guess: int) -> None:
        """Guess a die. More faces, more points."""
        await self.play(interaction, Guess(Prop("die", faces), (guess,)))

    @guess.command()
    @app_commands.describe(suit="spades, clubs, diamonds or hearts", rank="1 to 13, or ace to king")
    async def card(self, interaction: Interaction, suit: Suit, rank: Rank) -> None:
        """Guess a card's suit and rank."""
        await self.play(interaction, Guess(Prop("card"), (suit, rank)))

    @app_commands.command()
    @app_commands.describe(bet=AMOUNT_HELP)
    async def blackjack(self, interaction: Interaction, bet: Bet) -> None:
        """Get closer to 21 than the dealer."""
        await self.tools.tables.deal(interaction, "blackjack", bet)

    @app_commands.command()
    @app_commands.describe(bet=AMOUNT_HELP)
    async def hilo(self, interaction: Interaction, bet: Bet) -> None:
        """Is the next card higher or lower? Cash out before you are wrong."""
        await self.tools.tables.deal(interaction, "hilo", bet)

    @control("hand")
    async def hand_again(self, interaction: Interaction, owner: str, stake: str, key: str) -> None:
        in_place = int(owner) == interaction.user.id
        await self.tools.tables.deal(interaction, key, Amount(int(stake)), in_place)

    @control("again")
    async def again(
        self, interaction: Interaction, owner: str, stake: str, key: str, *choices: str
    ) -> None:
        """Your own result is replaced by the next; anyone else gets a message of their own."""
        game = solo_view(LOOKS, key).revive(*choices)
        await self.play(interaction, game, Amount(int(stake)), int(owner) == interaction.user.id)

    async def play(
        self,
        interaction: Interaction,
        game: SoloGame[Any],
        bet: Amount | None = None,
        in_place: bool = False,
    ) -> None:
        asked = request(interaction)
        played = await self.casino.play(asked, game, bet)
        await reply(interaction, solo.result(LOOKS, asked.user, game, played), in_place=in_place)
