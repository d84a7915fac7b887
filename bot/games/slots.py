"""How the slots look and read."""

from collections.abc import Sequence

from bot.art import pictures
from bot.ui.looks import Link, Look, Pitch, SoloView
from engine.games import slots
from engine.settings import Settings
from engine.words.text import NOTHING, Chips, Percent, Strong, Text, joined, spaced

REEL_EMOJI = dict(zip(slots.SYMBOLS, ("🍒", "🍋", "🔔", "7️⃣"), strict=True))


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
    solo=SoloView(lambda _, reels: _lines(reels), _picture, lambda: slots.Slots(exact=True)),
)
