"""What every poker table tells one player alone about the hand, and offers them."""

from engine.games.cardroom.dealing import DealingTable
from engine.games.dealer import Deck
from engine.games.kinds.terms import Option, Panel, Tone
from engine.words.text import NOTHING, Chips, Text, joined

SEAT_ROW = 2
QUEUED = Text("When your turn comes you check if it is free, or else fold.")


def holding(table: DealingTable, player: int, deck: Deck) -> Text:
    hand, stack = table.hand, table.stacks[player]
    cards, notes = NOTHING, []
    if hand and player in hand.players:
        cards = hand.private(player, deck)
        if added := Chips(stack - hand.deal.stacks[hand.players.index(player)]):
            notes.append(Text("Your top-up of {added} plays from the next hand.", added=added))
        stack = hand.behind(player)
    have = Text("You have {stack} at this table.", stack=table.chips(stack))
    return joined("\n", (cards, have, *notes))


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
