"""Balances, statistics and visit reports."""

import discord
from discord import ButtonStyle

from bot.art.pictures import Chart
from bot.outbound.names import shown
from bot.views.message import GOLD, Button, Illustration, Message, card
from bot.views.results import bankroll_lines
from engine.books.notices import ChipsMoved, VisitEnded
from engine.books.tallies import Visit
from engine.games.catalogue import GAMES
from engine.request import Person
from engine.services.bank import Account, Payment, Status, Tally
from engine.text import count, moment, money, signed

REBUY = Button("Rebuy", ("rebuy",), ButtonStyle.success)


def _holdings(account: Account) -> list[str]:
    return [*bankroll_lines(account.free, account.held), f"Points: {account.points:,}"]


def _record(won: int, lost: int, pushed: int) -> str:
    return f"{count(won + lost + pushed, 'hand')}: {won:,} won, {lost:,} lost, {pushed:,} pushed"


def balance(who: Person, status: Status) -> Message:
    buttons = [REBUY] if status.account.total < status.settings.min_bet else []
    return Message([card("Balance", _holdings(status.account), author=who.name)], buttons)


def _game_line(tally: Tally) -> str:
    game = GAMES[tally.game]
    name = f"**{game.short or game.title}**"
    if not game.for_chips:
        return f"{name} {count(tally.points, 'point')}"
    record = f"{tally.hands:,} ({tally.won:,}-{tally.lost:,}-{tally.pushed:,})"
    return f"{name} {record} · {signed(tally.net)} · {money(tally.best_win)}"


def _chart(trend: list[tuple[int, int]]) -> Illustration:
    chips = [total for _, total in trend]
    alt = (
        f"Bankroll over time: from {money(chips[0])} to {money(chips[-1])},"
        f" with a low of {money(min(chips))} and a high of {money(max(chips))}."
    )
    return Illustration(Chart(tuple(trend)), alt)


def stats(who: Person, status: Status, trend: list[tuple[int, int]]) -> Message:
    won, lost, pushed, net = (
        sum(getattr(tally, field) for tally in status.tallies)
        for field in ("won", "lost", "pushed", "net")
    )
    lines = [f"**Season {status.season}** · Net {signed(net)}", _record(won, lost, pushed)]
    lines += map(_game_line, status.tallies)
    if visit := status.visit:
        lines.append(f"**This visit** · Net {signed(visit.net)} · {count(visit.points, 'point')}")
        lines.append(_record(visit.won, visit.lost, visit.pushed))
    holdings = " · ".join(_holdings(status.account))
    key = "Hands (won-lost-pushed) · net · best win" if status.tallies else ""
    top = card("Status report", [holdings], author=who.name)
    chart = _chart(trend) if len(trend) > 1 else None  # It is drawn at the foot of the first card.
    return Message([top, card("", lines, footer=key)], illustration=chart)


def report(visit: Visit, title: str, author: str = "") -> discord.Embed:
    lines = [
        f"Hands played: {visit.hands:,}",
        f"Won: {visit.won:,} · Lost: {visit.lost:,} · Pushed: {visit.pushed:,}",
        f"Points earned: {visit.points:,}",
        f"Final bankroll: {money(visit.final)}",
        f"Initial bankroll: {money(visit.initial)}",
    ]
    if visit.other_chips:
        lines.append(f"Chips not from play: {signed(visit.other_chips)}")
    outcome = f"You {'won' if visit.net > 0 else 'lost'}: {money(abs(visit.net))}"
    lines.append(f"**{outcome if visit.net else 'You broke even.'}**")
    return card(title, lines, colour=GOLD, author=author)


def farewell(who: Person, visit: Visit) -> Message:
    return Message(
        [report(visit, "Thanks for playing", who.name)], if_lost=VisitEnded(visit, broke=False)
    )


def out_of_chips(visit: Visit) -> Message:
    return Message([report(visit, "Out of chips")], [REBUY], private=True)


def _moved(reason: str, chips: int, account: Account) -> ChipsMoved:
    return ChipsMoved(reason, chips, account.free, account.held)


def rebought(account: Account) -> Message:
    text = "\n".join(["You are back in.", *bankroll_lines(account.free, account.held)])
    return Message(content=text, private=True, if_lost=_moved("rebuy", 0, account))


def daily(receipt: Payment) -> Message:
    lines = bankroll_lines(receipt.account.free, receipt.account.held)
    lines.append(f"More {moment(receipt.next_day)}")
    embed = card(f"🎁 {money(receipt.chips)} on the house", lines, colour=GOLD)
    return Message([embed], private=True, if_lost=_moved("daily", receipt.chips, receipt.account))


def gift(giver: Person, to: Person, receipt: Payment) -> Message:
    lines = [f"To {shown(to.name)}", *bankroll_lines(receipt.account.free, receipt.account.held)]
    if receipt.rebuy_at:
        lines.append(f"After a gift, your next rebuy is {moment(receipt.rebuy_at)}.")
    embed = card(f"🎁 Gave {money(receipt.chips)}", lines, colour=GOLD, author=giver.name)
    return Message([embed], if_lost=_moved("gift", receipt.chips, receipt.account))
