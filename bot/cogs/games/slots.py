"""`/slots`."""

from collections.abc import Sequence

from discord import app_commands

from bot.art import pictures
from bot.cogs.rounds import RoundPlay
from bot.inbound.context import Interaction
from bot.views.looks import Link, Look, Pitch, SoloView
from engine.games import slots
from engine.settings import Settings
from engine.text import (
    NOTHING,
    Chips,
    Percent,
    Strong,
    Text,
    joined,
    spaced,
)

REEL_EMOJI = dict(zip(slots.SYMBOLS, ("🍒", "🍋", "🔔", "7️⃣"), strict=True))


class Alone(RoundPlay):
    @app_commands.command()
    async def slots(self, interaction: Interaction) -> None:
        """Spin three reels for $5."""
        await self.play(interaction, slots.Slots())


def _lines(reels: Sequence[int]) -> list[Text]:
    return [Text("Reels: {reels}", reels=spaced(REEL_EMOJI[slots.SYMBOLS[reel]] for reel in reels))]


def _picture(_: slots.Slots, reels: slots.Reels) -> pictures.Picture:
    return pictures.Reels(tuple(slots.SYMBOLS[reel] for reel in reels))


def _pays(payout: int) -> Text:
    if payout > slots.PRICE:
        return Text("win {chips}", chips=Chips(payout - slots.PRICE))
    return (
        Text("lose {chips}", chips=Chips(slots.PRICE - payout))
        if payout < slots.PRICE
        else Text("push")
    )


def _page(_: Settings, link: Link) -> list[object]:
    return [
        Text(
            "{slots} costs {price}: three reels of four equally likely symbols.",
            slots=link("slots"),
            price=Chips(slots.PRICE),
        ),
        NOTHING,
        *(joined(": ", (line, Strong(_pays(payout)))) for line, payout in slots.PAYOUTS.items()),
        Text("Return to player: {share}", share=Percent(slots.exact_return())),
    ]


LOOK = Look(
    game=slots.GAME,
    icon="🎰",
    page=_page,
    draws={"slots": _lines},
    pitches=(Pitch("slots", Text("Three reels for {price}", price=Chips(slots.PRICE))),),
    solo=SoloView(lambda _, reels: _lines(reels), _picture, slots.Slots),
    commands=(Alone,),
)
