"""What a hold'em table tells one player alone, and offers them."""

from typing import TYPE_CHECKING

from engine.games.cardroom.dealing import DealingTable
from engine.games.cardroom.hand import Deck
from engine.games.kinds.table import FREE, JOIN, LEAVE, NOT_SEATED
from engine.games.kinds.terms import Mover, Option, Panel, Tone
from engine.words.text import NOTHING, Chips, Text, joined

if TYPE_CHECKING:
    from engine.games.cardroom.table import HoldemTable

SEAT_ROW = 2
QUEUED = Text("When your turn comes you check if it is free, or else fold.")


def standing(table: "HoldemTable", player: int, deck: Deck) -> Text:
    return joined("\n", (holding(table, player, deck), _what_next(table, player)))


def holding(table: DealingTable, player: int, deck: Deck) -> Text:
    hand, stack = table.hand, table.stacks[player]
    cards, notes = NOTHING, []
    if hand and player in hand.players:
        cards = hand.private(player, deck)
        if added := Chips(stack - hand.stacks[hand.players.index(player)]):
            notes.append(Text("Your top-up of {added} plays from the next hand.", added=added))
        stack = hand.behind(player)
    have = Text("You have {stack} at this table.", stack=table.chips(stack))
    return joined("\n", (cards, have, *notes))


def _what_next(table: "HoldemTable", player: int) -> Text:
    dealt_in, blind = table.in_round(player), table.chips(table.big_blind)
    if player in table.leaving:
        return Text("You leave after this hand. Until then you check if it is free, or else fold.")
    if player in table.sitting_out:
        if dealt_in:
            return Text("After this hand you sit out, until you press Sit in.")
        return Text("You sit out until you press Sit in.")
    if player in table.queued:
        return QUEUED
    if table.must_wait(player) and player in table.posting:
        return Text("You post {blind}, and are dealt in from the next hand.", blind=blind)
    if table.must_wait(player):
        return Text(
            "You are dealt in when the big blind reaches you."
            " Or post {blind}, and play from the next hand.",
            blind=blind,
        )
    return Text("You are dealt in from the next hand.") if table.hand and not dealt_in else NOTHING


def panel(table: "HoldemTable", mover: Mover, deck: Deck) -> Panel:
    if (player := mover.id) not in table.players:
        return Panel(NOT_SEATED, (table.way_in(mover),))
    options = (*(in_hand(table, player) or _way_into_a_hand(table, player)), *_seat(table, player))
    return with_cards(table, player, deck, Panel(standing(table, player, deck), options))


def with_cards(table: DealingTable, player: int, deck: Deck, bare: Panel) -> Panel:
    if not ((hand := table.hand) and player in hand.players):
        return bare
    if not hand.is_live(player):  # Nothing changes for a folded hand.
        return bare._replace(hand_number=table.hands_dealt)
    return Panel(bare.text, bare.options, hand.hole(player, deck), hand.board, table.hands_dealt)


def in_hand(table: DealingTable, player: int) -> list[Option]:
    hand = table.hand
    if hand and hand.actor == player:
        return hand.options()
    if player in table.queued:
        return [Option("unqueue", Text("Cancel Check/Fold"), tone=Tone.GO)]
    if hand and hand.actor and hand.is_live(player) and hand.behind(player):
        return [Option("queue", Text("Check/Fold"), table.street, tone=Tone.QUIET)]
    return []


def _way_into_a_hand(table: "HoldemTable", player: int) -> list[Option]:
    if player in table.sitting_out or not table.must_wait(player):
        return []
    if player in table.posting:
        return [Option("wait", Text("Wait for the blind"), tone=Tone.QUIET)]
    return [Option("post", Text("Post {blind}", blind=table.chips(table.big_blind)), tone=Tone.GO)]


def _seat(table: "HoldemTable", player: int) -> list[Option]:
    if player in table.leaving:
        return [JOIN._replace(label=Text("Stay"), word=FREE, row=SEAT_ROW)]
    options = [Option("sit", Text("Sit out"), tone=Tone.QUIET), LEAVE]
    if player in table.sitting_out:
        options[0] = JOIN._replace(label=Text("Sit in"), word=FREE)
    if table.takes_chips:
        options.insert(0, Option("bet", Text("Top up"), asks=("top_up",), tone=Tone.QUIET))
    return [option._replace(row=SEAT_ROW) for option in options]
