"""Balances, statistics and visit reports."""

from bot.art.pictures import Chart
from bot.ui.message import GOLD, Button, Card, Illustration, Message, card, note
from bot.ui.results import bankroll_lines, points
from data.rows import Account, Tally
from engine.games.catalogue import GAMES
from engine.games.kinds.terms import Tone
from engine.ledger.tallies import Visit
from engine.players.bank import Payment, Status
from engine.request import Person
from engine.words.text import (
    NOTHING,
    Chips,
    Moment,
    Name,
    Number,
    Signed,
    Strong,
    Text,
    counted,
    joined,
)

REBUY = Button(Text("Rebuy"), ("rebuy",), Tone.GO)
PLAY = Button(Text("Play"), ("play",), Tone.MAIN)
POKER_STATS = Button(Text("My poker statistics"), ("poker_stats",))


def _holdings(account: Account) -> list[Text]:
    earned = Text("Points: {points}", points=Number(account.points))
    return [*bankroll_lines(account.free, account.held), earned]


def _outcomes(won: int, lost: int, pushed: int) -> dict[str, Number]:
    return {"won": Number(won), "lost": Number(lost), "pushed": Number(pushed)}


def _record(won: int, lost: int, pushed: int) -> Text:
    return counted(
        "{n} hand: {won} won, {lost} lost, {pushed} pushed",
        "{n} hands: {won} won, {lost} lost, {pushed} pushed",
        won + lost + pushed,
        **_outcomes(won, lost, pushed),
    )


def balance(who: Person, status: Status) -> Message:
    buttons = [REBUY, PLAY] if status.account.total < status.settings.min_bet else [PLAY]
    return Message([card(Text("Balance"), _holdings(status.account), author=who.name)], buttons)


def _best_place(place: int) -> list[Text]:
    return [Text("Best place: #{place}", place=place)] if place else []


def _game_line(tally: Tally) -> Text:
    game = GAMES[tally.game]
    name = Strong(game.short or game.title)
    if not game.for_chips:
        return joined(" ", (name, points(tally.points)))
    if game.gives_places:
        record = Text(
            "{game} {played} played, {cashed} cashed, {won} won · {net} · {best_win}",
            game=name,
            played=Number(tally.hands),
            cashed=Number(tally.cashed),
            won=Number(tally.firsts),
            net=Signed(tally.net),
            best_win=Chips(tally.best_win),
        )
        return joined(" · ", (record, *_best_place(tally.best_place)))
    return Text(
        "{game} {hands} ({won}-{lost}-{pushed}) · {net} · {best_win}",
        game=name,
        hands=Number(tally.hands),
        net=Signed(tally.net),
        best_win=Chips(tally.best_win),
        **_outcomes(tally.won, tally.lost, tally.pushed),
    )


def _chart(trend: list[tuple[int, int]]) -> Illustration:
    chips = [Chips(total) for _, total in trend]
    alt = Text(
        "Bankroll over time: from {first} to {last}, with a low of {low} and a high of {high}.",
        first=chips[0],
        last=chips[-1],
        low=min(chips),
        high=max(chips),
    )
    return Illustration(Chart(tuple(trend)), alt)


def _visit_so_far(visit: Visit) -> list[Text]:
    head = Text(
        "**This visit** · Net {net} · {points}", net=Signed(visit.net), points=points(visit.points)
    )
    return [head, _record(visit.won, visit.lost, visit.pushed), *_best_place(visit.place)]


def stats(who: Person, status: Status, trend: list[tuple[int, int]], *, own: bool) -> Message:
    won, lost, pushed, net = (
        sum(getattr(tally, field) for tally in status.tallies)
        for field in ("won", "lost", "pushed", "net")
    )
    lines = [
        Text("**Season {number}** · Net {net}", number=status.season, net=Signed(net)),
        _record(won, lost, pushed),
        *map(_game_line, status.tallies),
        *(_visit_so_far(status.visit) if status.visit else ()),
    ]
    key = Text("Hands (won-lost-pushed) · net · best win") if status.tallies else NOTHING
    top = card(Text("Status report"), [joined(" · ", _holdings(status.account))], author=who.name)
    chart = _chart(trend) if len(trend) > 1 else None  # It is drawn at the foot of the first card.
    buttons = [POKER_STATS] if own else []
    return Message([top, card(NOTHING, lines, footer=key)], buttons, illustration=chart)


def _how_it_went(net: int) -> Text:
    if net > 0:
        return Text("You won: {chips}", chips=Chips(net))
    return Text("You lost: {chips}", chips=Chips(-net)) if net else Text("You broke even.")


def report(visit: Visit, title: Text, author: str = "") -> Card:
    outcomes = _outcomes(visit.won, visit.lost, visit.pushed)
    lines = [
        Text("Hands played: {hands}", hands=Number(visit.hands)),
        Text("Won: {won} · Lost: {lost} · Pushed: {pushed}", **outcomes),
        *_best_place(visit.place),
        Text("Points earned: {points}", points=Number(visit.points)),
        Text("Final bankroll: {chips}", chips=Chips(visit.final)),
        Text("Initial bankroll: {chips}", chips=Chips(visit.initial)),
    ]
    if visit.other_chips:
        lines.append(Text("Chips not from play: {chips}", chips=Signed(visit.other_chips)))
    return card(title, [*lines, Strong(_how_it_went(visit.net))], colour=GOLD, author=author)


def farewell(who: Person, visit: Visit) -> Message:
    embed = report(visit, Text("Thanks for playing"), who.name)
    return Message([embed], [PLAY], is_result=True)


def out_of_chips(visit: Visit) -> Message:
    return Message([report(visit, Text("Out of chips"))], [REBUY], private=True)


def too_few_chips(refusal: Text, status: Status) -> Message:
    """Chips at tables count against a rebuy, so it is offered only to someone without them."""
    if status.account.total < status.settings.min_bet:
        return note(refusal, REBUY, PLAY)
    held = Text("You still have {held} at tables.", held=Chips(status.account.held))
    return note(joined(" ", (refusal, held if status.account.held else NOTHING)), PLAY)


def rebought(account: Account) -> Message:
    text = joined("\n", [Text("You are back in."), *bankroll_lines(account.free, account.held)])
    return Message(content=text, buttons=[PLAY], private=True, is_result=True)


def on_the_house(receipt: Payment) -> Text:
    return Text("🎁 {chips} on the house", chips=Chips(receipt.chips))


def daily(receipt: Payment) -> Message:
    lines = bankroll_lines(receipt.account.free, receipt.account.held)
    lines.append(Text("More {when}", when=Moment(receipt.next_day)))
    embed = card(on_the_house(receipt), lines, colour=GOLD)
    return Message([embed], [PLAY], private=True, is_result=True)


def gift(giver: Person, to: Person, receipt: Payment) -> Message:
    lines = [Text("To {name}", name=Name(to.name))]
    lines += bankroll_lines(receipt.account.free, receipt.account.held)
    if receipt.rebuy_at:
        when = Moment(receipt.rebuy_at)
        lines.append(Text("After a gift, your next rebuy is {when}.", when=when))
    title = Text("🎁 Gave {chips}", chips=Chips(receipt.chips))
    embed = card(title, lines, colour=GOLD, author=giver.name)
    return Message([embed], is_result=True)
