"""A one-seat blackjack table, which reads like any other solo round."""

from bot.views.message import FELT, Button, Message, card
from bot.views.players import REBUY
from bot.views.results import chip_lines, play_again, verdict
from engine.games.cards import spelled
from engine.games.tables.terms import Cards
from engine.tables.stored import Recap
from engine.tables.view import TableView
from engine.text import grouped, moment, money


def _hands(hands: tuple[Cards, ...], note: str) -> list[str]:
    notes = note.split(" / ")
    return [f"You: {spelled(hand)} {said}" for hand, said in zip(hands, notes, strict=True)]


def in_play(view: TableView, buttons: list[Button]) -> Message:
    [place] = view.felt.places
    lines = [f"Dealer: {spelled(view.felt.cards)}", *_hands(place.hands, place.note)]
    idle = "Declined" if view.wait.what == "insurance" else "Stands"
    lines += [f"Stake: {money(place.chips)}", f"⏳ {idle} for you {moment(view.deadline)}"]
    title = "Insurance?" if view.wait.what == "insurance" else "Your move"
    footer = f"Blackjack · Hash {grouped(view.seal)}"
    return Message(
        [card(title, lines, colour=FELT, author=view.names[place.player], footer=footer)], buttons
    )


def finished(view: TableView, recap: Recap) -> Message:
    [share], purse = recap.ending.shares, recap.purses[view.owner_id]
    headline, colour = verdict(share.stake, share.payout)
    lines = [f"Dealer: {spelled(recap.ending.cards)}", *_hands(share.hands, share.note)]
    lines += chip_lines(
        share.payout - share.stake - purse.excess, purse.excess, purse.free, purse.held
    )
    embed = card(
        f"{headline} · {recap.ending.headline}",
        lines,
        colour=colour,
        author=view.names[view.owner_id],
        footer=f"Blackjack · Round {recap.round_id} · Secret {grouped(recap.secret)}",
    )
    broke = purse.free + purse.held < view.settings.min_bet
    again = play_again(view.opening_bet, "blackjack", view.owner_id, view.opening_bet)
    return Message([embed], [REBUY, again] if broke else [again])
