"""The guide. Each game brings its own page and its own lines."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from bot.ui import contest, nights
from bot.ui.looks import Link, Looks
from bot.ui.message import Menu, Message, card
from bot.ui.players import PLAY
from bot.version import VERSION
from engine.games.catalogue import HANDS
from engine.settings import Settings
from engine.words.amounts import SHARES
from engine.words.text import NOTHING, Chips, Code, Decimals, Text, Verbatim, either, joined

Mention = Callable[[str], str]


class Page(NamedTuple):
    title: Text
    lines: Callable[[Settings, Link], list[object]]


def _offer(link: Link, command: str, words: Text, icon: str = "") -> Text:
    return joined(" ", (icon, link(command), words))


def _games(looks: Looks, link: Link) -> list[object]:
    pitches = [
        p._replace(icon=p.icon or look.icon) for look in looks.values() for p in look.pitches
    ]
    pitches.sort(key=lambda pitch: pitch.command.startswith(("table ", "tournament ")))
    return [_offer(link, *pitch) for pitch in pitches]


def _start(looks: Looks, settings: Settings, link: Link) -> list[object]:
    low = Chips(settings.min_bet)
    thousands = joined("", ("`", Decimals("1.5"), "k`"))
    examples = either((Code("50"), thousands, SHARES.example("half"), SHARES.example("all")))
    limits = Text("Bet from {low} up to all you have.", low=low)
    if settings.max_bet:
        limits = Text("Bet from {low} up to {high}.", low=low, high=Chips(settings.max_bet))
    return [
        Text("You start with {chips} in play money.", chips=Chips(settings.starting_bankroll)),
        NOTHING,
        *_games(looks, link),
        *([_offer(link, "contest play", Text("Win the week"), "🏅")] if settings.contest else []),
        NOTHING,
        limits,
        Text("Type {examples}.", examples=examples),
    ]


def _tables(looks: Looks, settings: Settings, link: Link) -> list[object]:
    typed = joined(", ", map(link, ("table bet", "table leave", "table list")))
    return [
        Text("Open a table, and anyone here can join with its buttons."),
        NOTHING,
        *(
            _offer(link, f"table {look.game.table.key}", look.table_pitch)
            for look in looks.values()
            if look.game.table
        ),
        NOTHING,
        Text(
            "A round starts just after everyone is **Ready**, or after {seconds} seconds."
            " If you walk away, your round is played out for you.",
            seconds=settings.turn_seconds,
        ),
        Text(
            "Against the house, a tap bets your stake, which the menu changes."
            " **Take back** returns your bets until the round starts. **Repeat bet** also readies."
        ),
        Text("**Details** shows you every stake and bet, and the last round with its proof."),
        Text("Without buttons: {commands}", commands=typed),
    ]


def _chips(settings: Settings, link: Link) -> list[object]:
    offers = {
        "balance": Text("Your chips and points"),
        "stats": Text("Your visit and your season"),
        "leaderboard": Text("Who is on top"),
        "rebuy": Text("Back to {chips} when broke", chips=Chips(settings.starting_bankroll)),
        "daily": Text("Free chips once a day"),
        "give": Text("A gift for a friend"),
        "shop": Text("Roles for chips"),
        "history": Text("Where your chips went"),
        "quit": Text("End your visit with a report"),
        "break": Text("Lock yourself out for a while"),
        "privacy policy": Text("What is stored"),
    }
    return [_offer(link, *offer) for offer in offers.items()]


def _fair(_: Settings, link: Link) -> list[object]:
    return [
        Text(
            "Every outcome is fixed by a secret before you bet, and you can see the secret's hash."
        ),
        NOTHING,
        Text("1. If you like, {seed} mixes in text of your own.", seed=link("fair seed")),
        Text("2. {show} gives the hash of your secret. Keep it.", show=link("fair show")),
        Text("3. Play, and note the round's number under the result."),
        Text("4. {reveal} discloses the secret.", reveal=link("fair reveal")),
        Text(
            "5. {verify} draws the round again, and shows the hash that you kept.",
            verify=link("fair verify"),
        ),
        NOTHING,
        Text(
            "A hand of {games} has a hash of its own in step 2, and needs no step 4.",
            games=either(map(link, HANDS)),
        ),
        Text(
            "At a table, **Details** gives the hash before each round. This proves that nothing was"
            " changed afterwards, not that the host could not look."
        ),
    ]


def pages(
    looks: Looks,
) -> dict[str, Page]:
    return {
        "start": Page(Text("Welcome to Bubkiss"), partial(_start, looks)),
        **{key: Page(look.game.title, look.page) for key, look in looks.items()},
        "tables": Page(Text("Shared tables"), partial(_tables, looks)),
        "nights": Page(nights.TITLE, nights.guide),
        "contest": Page(Text("The weekly contest"), contest.rules),
        "chips": Page(Text("Your chips"), _chips),
        "fair": Page(Text("Fair play"), _fair),
    }


def _linking(mention: Mention) -> Link:
    return lambda command: Verbatim(mention(command))


def page(looks: Looks, topic: str, settings: Settings, link: Mention) -> Message:
    title, lines = pages(
        looks,
    )[topic]
    menu = Menu(
        ("help",),
        tuple(
            (page.title, name)
            for name, page in pages(
                looks,
            ).items()
        ),
        topic,
    )
    buttons = [PLAY] if topic == "start" else []
    footer = Text("Version {version}", version=VERSION) if topic == "start" else NOTHING
    shown = card(title, lines(settings, _linking(link)), footer=footer)
    return Message([shown], buttons, private=True, menus=[menu])
