"""`/table holdem`, `/practice` and `/hand`."""

from discord import app_commands
from discord.app_commands import Transform

from bot.art import pictures
from bot.cogs.tables import TablePlay, table_group
from bot.delivery.answers import Answer
from bot.delivery.replies import reply
from bot.inbound.context import Interaction, request
from bot.inbound.controls import control
from bot.inbound.converters import FreeText, choices
from bot.ui.illustrations import amount, of_felt, seats_in_play, seats_paid
from bot.ui.looks import Field, Link, Look, Pitch
from bot.ui.message import GOLD, Illustration, Message, card
from engine.games.cardroom import GAME
from engine.games.cardroom.buy_ins import MAX_BLINDS, MIN_BLINDS
from engine.games.cardroom.computer import LEVELS
from engine.games.cardroom.practice import MAX_OPPONENTS, PracticeTable
from engine.games.cardroom.table import MAX_BIG_BLIND, HoldemTable
from engine.games.cards import card_names, faces
from engine.settings import Settings
from engine.tables.view import TableView
from engine.words.amounts import parse_number
from engine.words.text import NOTHING, Date, Text

_BLINDS = FreeText(lambda text: parse_number(text, 2, MAX_BIG_BLIND), ("2", "10", "50", "100"))
Blind = Transform[int, _BLINDS]


class Together(TablePlay):
    @table_group.command()
    @app_commands.describe(big_blind="2 chips unless given. The buy-in is 20 to 200 of them")
    async def holdem(self, interaction: Interaction, big_blind: Blind = 2) -> None:
        """Open a no-limit hold'em table for 2 to 9."""
        await self.open(interaction, "holdem", lambda _: HoldemTable(big_blind=big_blind))

    @app_commands.command()
    @app_commands.describe(
        opponents="How many computers: 3 unless given", level="easy unless given"
    )
    @app_commands.choices(level=choices(LEVELS))
    async def practice(
        self,
        interaction: Interaction,
        opponents: app_commands.Range[int, 1, MAX_OPPONENTS] = 3,
        level: str = "easy",
    ) -> None:
        """Play hold'em against computers right now, for practice chips."""
        await self._practise(interaction, opponents, level)

    @control("practice")
    async def practice_again(self, interaction: Interaction, opponents: str, level: str) -> None:
        await self._practise(interaction, int(opponents), level)

    @app_commands.command()
    @app_commands.rename(round_id="round")
    @app_commands.describe(round_id="The number under a result. Your last hand unless given")
    async def hand(self, interaction: Interaction, round_id: int | None = None) -> None:
        """Replay a hold'em hand, for your eyes only."""
        await self._replay(interaction, round_id)

    @control("replay")
    async def replay(self, interaction: Interaction, round_id: str) -> None:
        await self._replay(interaction, int(round_id))

    async def _practise(self, interaction: Interaction, opponents: int, level: str) -> None:
        await self.open(
            interaction, "practice", lambda mover: PracticeTable.against(mover.id, opponents, level)
        )

    async def _replay(self, interaction: Interaction, round_id: int | None) -> None:
        Answer.of(interaction).at_table = True
        round_id, at, told = await self.casino.tables.replay(request(interaction), round_id)
        title = Text("Round {round}, replayed", round=round_id)
        action = card(title, [Date(at), *told.action])
        result = card(Text("Result"), told.result, colour=GOLD)
        await reply(interaction, Message([action, result], private=True))


def _picture(view: TableView) -> Illustration | None:
    if view.hand_in_play:
        cards, pot, seats = view.felt.cards, view.felt.pot, seats_in_play(view, face_down=2)
    elif view.recap and len(view.recap.ending.shares) > 1:  # Someone may have been erased.
        ending = view.recap.ending
        cards, seats = ending.cards, seats_paid(view, ending)
        pot = sum(share.payout for share in ending.shares)
    else:
        return None
    picture = pictures.HoldemFelt(cards, amount(view, pot) if pot else "", seats)
    return of_felt(view, picture, cards, seats)


def _shown(drawn: list[int]) -> list[Text]:
    cards = faces(card_names(drawn[1::2]))
    return [Text("Cards shown: {cards}", cards=cards) if drawn else Text("No card was shown.")]


def _page(_: Settings, link: Link) -> list[object]:
    return [
        Text("{table} opens a cash game for 2 to 9, with no rake.", table=link("table holdem")),
        Text(
            "{practice} deals you in against computers, for practice chips.",
            practice=link("practice"),
        ),
        NOTHING,
        Text("You get two cards, and five more are dealt face up for everyone. The best five win."),
        Text("Bet before the flop, then after three cards, four and five: call, raise or fold."),
        NOTHING,
        Text(
            "**Join** brings {least} big blinds; top up to {most}.",
            least=MIN_BLINDS,
            most=MAX_BLINDS,
        ),
        Text("Once a game is running, you wait for the big blind or post one."),
        Text("**My cards** opens your own panel: your hand, your moves, **Top up** and **Leave**."),
        Text("Run out of time and you check, or else fold. Twice running, and you are cashed out."),
        Text("{hand} replays a hand.", hand=link("hand")),
    ]


LOOK = Look(
    game=GAME,
    icon="♦️",
    page=_page,
    draws={"holdem": _shown},
    pitches=(
        Pitch("practice", Text("Hold'em against computers"), "🤖"),
        Pitch("table holdem", Text("No-limit")),
    ),
    table_pitch=Text("A no-limit cash game"),
    picture=_picture,
    fields={
        "buy_in": Field(
            "amount",
            Text("Chips to bring"),
            Text("20 to 200 big blinds, or a top-up; or max"),
            title=Text("Your buy-in"),
        ),
        "top_up": Field(
            "amount",
            Text("Chips to add"),
            Text("Up to a stack of 200 big blinds; or max"),
            title=Text("Your top-up"),
        ),
        "raise": Field(
            "amount",
            Text("Raise to"),
            Text("Your whole bet on this street, or all"),
            title=Text("Your raise"),
        ),
    },
    commands=(Together,),
)
