"""A solo hand with decisions, which reads like any other solo round."""

from collections.abc import Callable

from bot.ui.controls import fingerprint
from bot.ui.message import FELT, Button, Message, card
from bot.ui.players import REBUY
from bot.ui.results import chip_lines, play_again, round_footer, verdict
from bot.ui.waiting import clock
from engine.games.cards import faces
from engine.games.catalogue import GAMES
from engine.games.kinds.terms import Cards, Place, Share
from engine.games.stored import Recap
from engine.tables.view import TableView
from engine.words.text import Chips, Code, Text, joined


def middle(game: str, cards: Cards, spell: Callable[[Cards], Text | Code] = faces) -> list[Text]:
    """The line for the cards that are nobody's, if there are any."""
    return [joined(": ", (GAMES[game].middle, spell(cards)))] if cards else []


def own_lines(seat: Place | Share) -> list[Text]:
    if seat.hand_notes:
        told = [(faces(hand), note) for hand, note in zip(seat.hands, seat.hand_notes, strict=True)]
        return [Text("You: {hand}", hand=joined(" ", parts)) for parts in told]
    whole = joined(" ", (*map(faces, seat.hands), seat.note))
    return [Text("You: {hand}", hand=whole)] if whole else []


def in_play(view: TableView, buttons: list[Button]) -> Message:
    [place], wait = view.felt.places, view.wait
    lines = [*middle(view.counts_as, view.felt.cards), *own_lines(place), *view.felt.facts]
    lines += [Text("Stake: {chips}", chips=Chips(place.chips)), joined(" ", ("⏳", *clock(view)))]
    footer = joined(" · ", (GAMES[view.counts_as].title, fingerprint(view)))
    embed = card(wait.what, lines, colour=FELT, author=view.names[place.player], footer=footer)
    return Message([embed], buttons)


def finished(view: TableView, recap: Recap) -> Message:
    [share], purse = recap.ending.shares, recap.purses[view.owner_id]
    headline, colour = verdict(share.stake, share.payout)
    lines = [*middle(view.counts_as, recap.ending.cards), *own_lines(share)]
    lines += chip_lines(
        share.payout - share.stake - purse.excess, purse.excess, purse.free, purse.held
    )
    played = round_footer(GAMES[view.counts_as].title, recap.round_id)
    embed = card(
        joined(" · ", (headline, recap.ending.headline)),
        lines,
        colour=colour,
        author=view.names[view.owner_id],
        footer=played,
    )
    broke = purse.free + purse.held < view.settings.min_bet
    again = play_again(view.opening_bet, "hand", view.owner_id, view.opening_bet, view.game)
    return Message([embed], [REBUY, again] if broke else [again])
