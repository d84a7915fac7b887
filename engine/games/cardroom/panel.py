"""What every poker table tells one player alone about the hand, and offers them."""

from collections.abc import Sequence
from functools import lru_cache

from engine.games.cardroom.dealing import DealingTable
from engine.games.cardroom.offers import NO_MOVES
from engine.games.dealer import Deck
from engine.games.kinds.terms import Option, Panel, Tone
from engine.words.text import NOTHING, Chips, Text, joined

SEAT_ROW = 2


def holding(table: DealingTable, player: int, deck: Deck) -> Text:
    hand = table.hand
    stack = hand.behind(player) if hand and player in hand.players else table.stacks[player]
    have = Text("You have {stack} at this table.", stack=table.chips(stack))
    return joined("\n", (_cards(table, player, deck), have))


def of(
    table: DealingTable, player: int, deck: Deck, next_: Text, options: Sequence[Option]
) -> Panel:
    """A live hand's stack is on its seat's line. Nothing changes for a hand that has folded."""
    if not ((hand := table.hand) and player in hand.players):
        return Panel(joined("\n", (holding(table, player, deck), next_)), tuple(options))
    live = hand.is_live(player)
    own = _cards(table, player, deck) if live else holding(table, player, deck)
    return Panel(joined("\n", (own, next_)), tuple(options), hand.hole(player, deck), live)


def moves(table: DealingTable, player: int) -> list[Option]:
    """Before their turn, a move that can be queued has the place of the move itself."""
    hand, options = table.hand, list(NO_MOVES)
    if hand and hand.actor == player:
        return hand.options()
    if player in table.face_down:
        options[3] = table.show_option()
    may_queue = hand and hand.actor and hand.is_live(player) and hand.behind(player)
    if hand and may_queue and table.is_waited_for(player):
        options[:2] = _queues(table.street, table.present_bet, table.chips(hand.owed_by(player)))
        for place, queue in enumerate((table.queued, table.calling)):
            if player in queue:
                options[place] = Option("unqueue", Text("Cancel"), tone=Tone.GO)
    return options


@lru_cache(maxsize=4096, typed=True)
def _queues(street: str, present_bet: str, owed: int) -> tuple[Option, Option]:
    call = Text("Auto-call {chips}", chips=owed) if owed else Text("Auto-check")
    return (
        Option("queue", Text("Check/Fold"), street, tone=Tone.QUIET),
        Option("auto", call, present_bet, tone=Tone.QUIET),
    )


def what_is_queued(table: DealingTable, player: int) -> Text:
    if player in table.queued:
        return Text("Next: check if free, else fold.")
    if not (table.hand and player in table.calling):
        return NOTHING
    if owed := table.chips(table.hand.owed_by(player)):
        return Text("Next: call {chips}, unless it is raised.", chips=owed)
    return Text("Next: check, unless someone bets.")


def _cards(table: DealingTable, player: int, deck: Deck) -> Text:
    if not ((hand := table.hand) and player in hand.players):
        return NOTHING
    added = Chips(table.stacks[player] - hand.deal.stacks[hand.players.index(player)])
    if not added:
        return hand.private(player, deck)
    top_up = Text("Your top-up of {added} plays from the next hand.", added=added)
    return joined("\n", (hand.private(player, deck), top_up))
