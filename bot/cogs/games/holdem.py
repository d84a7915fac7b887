"""`/table holdem`."""

from discord import app_commands
from discord.app_commands import Transform

from bot.art import pictures
from bot.cogs.tables import TablePlay, table_group
from bot.converters import FreeText
from bot.inbound.context import Interaction
from bot.views.illustrations import of_felt, seats_in_play, seats_paid
from bot.views.looks import Field, Link, Look, Pitch
from bot.views.message import Illustration
from engine.amounts import parse_number
from engine.games.cards import card_names, faces
from engine.games.holdem import GAME
from engine.games.holdem.table import MAX_BIG_BLIND, MAX_BLINDS, MIN_BLINDS, HoldemTable
from engine.settings import Settings
from engine.tables.view import TableView
from engine.text import (
    NOTHING,
    Text,
    money,
)

_BLINDS = FreeText(lambda text: parse_number(text, 2, MAX_BIG_BLIND), ("2", "10", "50", "100"))
Blind = Transform[int, _BLINDS]


class Together(TablePlay):
    @table_group.command()
    @app_commands.describe(big_blind="$2 unless given. The buy-in is 20 to 200 of them")
    async def holdem(self, interaction: Interaction, big_blind: Blind = 2) -> None:
        """Open a no-limit hold'em table for 2 to 9."""
        await self.open(interaction, "holdem", lambda _: HoldemTable(big_blind=big_blind))


def _picture(view: TableView) -> Illustration | None:
    if view.hand_in_play:
        cards, pot, seats = view.felt.cards, view.felt.pot, seats_in_play(view, face_down=2)
    elif view.recap and len(view.recap.ending.shares) > 1:  # Someone may have been erased.
        ending = view.recap.ending
        cards, seats = ending.cards, seats_paid(view, ending)
        pot = sum(share.payout for share in ending.shares)
    else:
        return None
    return of_felt(view, pictures.HoldemFelt(cards, money(pot) if pot else "", seats), cards, seats)


def _shown(drawn: list[int]) -> list[Text]:
    cards = faces(card_names(drawn[1::2]))
    return [Text("Cards shown: {cards}", cards=cards) if drawn else Text("No card was shown.")]


def _page(_: Settings, link: Link) -> list[object]:
    return [
        Text("{table} opens a cash game for 2 to 9, with no rake.", table=link("table holdem")),
        NOTHING,
        Text("Buy in for {least} to {most} big blinds.", least=MIN_BLINDS, most=MAX_BLINDS),
        Text("**My cards** shows your hand to you alone."),
        Text("The best five of your two and the board's five win."),
        Text("Run out of time and you check, or else fold. Twice running, and you are cashed out."),
        Text("**Leave** takes your stack back after the hand."),
    ]


LOOK = Look(
    game=GAME,
    icon="♦️",
    page=_page,
    draws={"holdem": _shown},
    pitches=(Pitch("table holdem", Text("No-limit")),),
    table_pitch=Text("A no-limit cash game"),
    picture=_picture,
    fields={
        "buy_in": Field(
            "amount",
            Text("Chips to bring"),
            Text("20 to 200 big blinds, or a top-up; or max"),
            title=Text("Your buy-in"),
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
