"""The guide and the welcome. Every paytable and return is computed from the rules in force."""

from collections.abc import Callable
from typing import NamedTuple

from discord import ButtonStyle

from bot.views.message import GOLD, Button, Message, card
from engine.games import blackjack, craps, guess, poker, roulette, slots
from engine.games.tables import holdem
from engine.settings import Settings
from engine.text import count, money, percent

Mention = Callable[[str], str]

CLASSIC_WARNING = (
    "The classic poker paytable favours the player so much that staking a fifth of the bankroll"
    " each hand typically reaches the bankroll cap in about 225 hands. An admin can switch with"
    " `/admin set poker_payouts balanced`."
)


def _games(link: Mention) -> list[str]:
    return [
        f"🃏 {link('poker')} Four-card poker",
        f"🎡 {link('roulette')} Colour or number",
        f"🎰 {link('slots')} Three reels for {money(slots.PRICE)}",
        f"🎲 {link('craps')} Roll the dice",
        f"🎴 {link('blackjack')} Beat the dealer",
        f"🔮 {link('guess coin')} Free, for points",
        f"♦️ {link('table holdem')} No-limit",
        f"👥 {link('table roulette')} Together",
    ]


def _start(settings: Settings, link: Mention) -> list[str]:
    limit = money(settings.max_bet) if settings.max_bet else "all you have"
    return [
        f"You start with {money(settings.starting_bankroll)} in play money.",
        "",
        *_games(link),
        "",
        f"Bet from {money(settings.min_bet)} up to {limit}.",
        "Type `50`, `1.5k`, `half` or `all`.",
    ]


def _poker(settings: Settings, link: Mention) -> list[str]:
    counts, paytable = poker.hand_counts(), settings.poker_payouts
    words = {poker.PUSH: "push", poker.LOSES: "loses"}
    return [
        f"{link('poker')} deals four of 36 cards: 1 to 9, four of each. Straights do not wrap.",
        "",
        f"**The {paytable} paytable** (of {counts.total():,} hands)",
        *(
            f"{rank.value}: **{words.get(odds, f'{odds}:1')}** ({counts[rank]:,})"
            for rank, odds in poker.PAYTABLES[paytable].items()
        ),
        f"Return to player: {percent(poker.exact_return(paytable))}",
        *(["", CLASSIC_WARNING] if paytable == "classic" else []),
    ]


def _roulette(_: Settings, link: Mention) -> list[str]:
    returned = roulette.exact_return("red")
    bets = {
        "`red` or `black`": "red",
        "`low` 1-18 or `high` 19-36": "low",
        "`1-12`, `13-24` or `25-36`": "1-12",
        "A number": "0",
    }
    return [
        f"{link('roulette')} spins a wheel of 0 to 36.",
        "**Odd is red, even is black, 0 is green**, on purpose unlike a real wheel."
        " 0 loses every bet but its own.",
        "",
        *(f"{name}: **{roulette.odds(spot)}:1**" for name, spot in bets.items()),
        f"Every bet returns {returned}, or {percent(returned)}.",
    ]


def _slots(_: Settings, link: Mention) -> list[str]:
    def net(payout: int) -> str:
        change = payout - slots.PRICE
        return f"{'win' if change > 0 else 'lose'} {money(abs(change))}" if change else "push"

    return [
        f"{link('slots')} costs {money(slots.PRICE)}: three reels of four equally likely symbols.",
        "",
        *(f"{line}: **{net(payout)}**" for line, payout in slots.PAYOUTS.items()),
        f"Return to player: {percent(slots.exact_return())}",
    ]


def _craps(_: Settings, link: Mention) -> list[str]:
    return [
        f"{link('craps')} rolls two dice and pays **1:1**.",
        "",
        "First roll: 7 or 11 wins; 2, 3 or 12 loses.",
        "Any other total is your point: roll it again before a 7 to win.",
        f"You win {craps.win_chance()} of the time.",
        f"Return to player: {percent(2 * craps.win_chance())}",
    ]


def _guess(_: Settings, link: Mention) -> list[str]:
    [(_coin, coin)], [(_suits, suit), (_ranks, rank)] = (
        guess.Prop("coin").parts,
        guess.Prop("card").parts,
    )
    return [
        "Free to play, for points. Points never turn into chips.",
        "",
        f"{link('guess coin')} {count(coin, 'point')}",
        f"{link('guess die')} half its faces, rounded down",
        f"{link('guess card')} {suit} for the suit, {rank} for the rank",
    ]


def _blackjack(_: Settings, link: Mention) -> list[str]:
    return [
        "Get closer to 21 than the dealer. Go over 21 and you **bust**: you lose at once.",
        "2 to 10 count as shown, J, Q and K as 10, and an ace as 11, or 1 if 11 would bust you."
        " While it counts 11, your hand is *soft*.",
        "",
        "You get two cards, and see one of the dealer's two. Then:",
        "**Hit** takes a card. **Stand** stops.",
        "**Double** doubles your stake for just one more card.",
        "**Split** makes a pair two hands, each with your stake.",
        "**Surrender** gives up for half your stake back.",
        "**Hint** tells you the best move.",
        "",
        "The dealer then draws to 17 or more. Beat that total, or see the dealer bust, and you win"
        " **1:1**. A tie is a *push*: your stake comes back.",
        "An ace and a ten as your first cards are **blackjack**, which pays **3:2**.",
        "If the dealer shows an ace, **Insure** bets half your stake that the dealer has"
        " blackjack. It pays **2:1**, and is best declined.",
        "",
        f"Try {link('blackjack')} with a bet of 2, or {link('table blackjack')} with friends.",
        "-# Six decks, shuffled every round. The dealer peeks, and stands on soft 17. Double on any"
        f" two cards. Split up to {blackjack.MAX_HANDS} hands; aces get one card."
        " Half chips round against you, so bet even.",
    ]


def _holdem(_: Settings, link: Mention) -> list[str]:
    return [
        f"{link('table holdem')} opens a cash game for 2 to 9, with no rake.",
        "",
        f"Buy in for {holdem.MIN_BLINDS} to {holdem.MAX_BLINDS} big blinds.",
        "**My cards** shows your hand to you alone.",
        "The best five of your two and the board's five win.",
        "Run out of time and you check, or else fold. Twice running, and you are cashed out.",
        "**Leave** takes your stack back after the hand.",
    ]


def _tables(settings: Settings, link: Mention) -> list[str]:
    return [
        "Open a table, and anyone here can join with its buttons.",
        "",
        f"{link('table roulette')} Several bets each, one spin",
        f"{link('table craps')} Pass, don't pass and field",
        f"{link('table poker')} Look, then stay or fold in secret",
        f"{link('table blackjack')} Up to seven against the dealer",
        f"{link('table holdem')} A no-limit cash game",
        f"{link('table guess')} A match for points",
        "",
        f"A round starts when everyone is **Ready**, or after {settings.turn_seconds} seconds."
        " If you walk away, your round is played out for you.",
        f"Without buttons: {link('table bet')}, {link('table leave')}, {link('table list')}",
    ]


def _chips(settings: Settings, link: Mention) -> list[str]:
    return [
        f"{link('balance')} Your chips and points",
        f"{link('stats')} Your visit and your season",
        f"{link('leaderboard')} Who is on top",
        f"{link('rebuy')} Back to {money(settings.starting_bankroll)} when broke",
        f"{link('daily')} Free chips once a day",
        f"{link('give')} A gift for a friend",
        f"{link('history')} Where your chips went",
        f"{link('quit')} End your visit with a report",
        f"{link('break')} Lock yourself out for a while",
        f"{link('privacy policy')} What is stored",
    ]


def _fair(_: Settings, link: Mention) -> list[str]:
    return [
        "Every outcome is fixed by a secret before you bet, and you can see the secret's hash.",
        "",
        f"1. If you like, {link('fair seed')} mixes in text of your own.",
        f"2. {link('fair show')} gives the hash of your secret. Keep it.",
        "3. Play, and note the round's number under the result.",
        f"4. {link('fair reveal')} discloses the secret.",
        f"5. {link('fair verify')} draws the round again, and shows the hash that you kept.",
        "",
        "A blackjack hand has a hash of its own in step 2, and needs no step 4.",
        "A table shows its hash before each round. This proves that nothing was changed"
        " afterwards, not that the host could not look.",
    ]


class Page(NamedTuple):
    title: str
    lines: Callable[[Settings, Mention], list[str]]


PAGES = {
    "start": Page("Welcome to Bubkiss", _start),
    "poker": Page("Four-card poker", _poker),
    "roulette": Page("Roulette", _roulette),
    "slots": Page("Slots", _slots),
    "craps": Page("Craps", _craps),
    "guess": Page("Guessing games", _guess),
    "blackjack": Page("Blackjack", _blackjack),
    "holdem": Page("No-limit hold'em", _holdem),
    "tables": Page("Shared tables", _tables),
    "chips": Page("Your chips", _chips),
    "fair": Page("Fair play", _fair),
}


def page(topic: str, settings: Settings, link: Mention) -> Message:
    title, lines = PAGES[topic]
    tabs = [
        Button(
            name.capitalize().replace("Holdem", "Hold'em"),
            ("help", name),
            ButtonStyle.primary if name == topic else ButtonStyle.secondary,
        )
        for name in PAGES
    ]
    return Message([card(title, lines(settings, link))], tabs, private=True)


def welcome(starting_bankroll: int, link: Mention) -> Message:
    lines = [f"You started with {money(starting_bankroll)} in play money.", "", *_games(link)]
    buttons = [Button("How to play", ("help", "start"))]
    return Message([card("Welcome to Bubkiss!", lines, colour=GOLD)], buttons, private=True)
