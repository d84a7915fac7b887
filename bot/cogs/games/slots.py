"""`/slots`."""

from collections.abc import Sequence

from discord import app_commands
from discord.app_commands import Transform

from bot.art import pictures
from bot.cogs.rounds import RoundPlay
from bot.inbound.context import Interaction, request
from bot.inbound.converters import Amounts
from bot.ui.looks import Link, Look, Pitch, SoloView
from engine.games import slots
from engine.settings import Settings
from engine.words.amounts import Amount, Quote
from engine.words.text import (
    NOTHING,
    Chips,
    Percent,
    Strong,
    Text,
    joined,
    spaced,
)

REEL_EMOJI = dict(zip(slots.SYMBOLS, ("🍒", "🍋", "🔔", "7️⃣"), strict=True))


def _slots() -> slots.Slots:
    return slots.Slots(exact=True)


class Stakes(Amounts):
    async def quote(self, interaction: Interaction) -> Quote:
        return await interaction.client.casino.quotes.solo(request(interaction), _slots())


class Alone(RoundPlay):
    @app_commands.command()
    @app_commands.describe(bet="Only where this server allows other stakes than 5 chips")
    async def slots(
        self, interaction: Interaction, bet: Transform[Amount | None, Stakes] = None
    ) -> None:
        """Spin three reels."""
        await self.play(interaction, _slots(), bet)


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


def _page(settings: Settings, link: Link) -> list[object]:
    facts = {"slots": link("slots"), "price": Chips(slots.PRICE)}
    return [
        Text("{slots} costs {price}: three reels of four equally likely symbols.", **facts)
        if settings.slots_stakes == "fixed"
        else Text(
            "{slots} spins three reels of four equally likely symbols. It takes any bet, and pays"
            " in proportion. For {price}:",
            **facts,
        ),
        NOTHING,
        *(
            joined(": ", (slots.line_name(n), Strong(_pays(payout))))
            for n, payout in slots.PAYOUTS.items()
        ),
        Text("Return to player: {share}", share=Percent(slots.exact_return())),
    ]


LOOK = Look(
    game=slots.GAME,
    icon="🎰",
    page=_page,
    draws={"slots": _lines},
    pitches=(Pitch("slots", Text("Three reels")),),
    solo=SoloView(lambda _, reels: _lines(reels), _picture, _slots),
    commands=(Alone,),
)
