"""How blackjack's hands, moves and results are told."""

from engine.games.blackjack.rules import Deal, Hand, insurance_cost, is_natural, total
from engine.words.phrases import parts, phrase
from engine.words.text import NOTHING, Chips, Text, counted, either, joined, shown

MOVES = {
    "hit": Text("Hit"),
    "stand": Text("Stand"),
    "double": Text("Double"),
    "split": Text("Split"),
    "surrender": Text("Surrender"),
    "insure": Text("Insure"),
    "decline": Text("No insurance"),
}


def priced(move: str, chips: int) -> Text:
    return Text("{move} ({price})", move=MOVES[move], price=Chips(chips))


def cannot(move: str, free: int, allowed: list[Text]) -> Text:
    facts = {"free": Chips(free), "moves": either(allowed)}
    return {
        "double": Text("You cannot double with {free} free. Press {moves}.", **facts),
        "split": Text("You cannot split with {free} free. Press {moves}.", **facts),
        "insure": Text("You cannot insure with {free} free. Press {moves}.", **facts),
    }[move]


@phrase("blackjack.hand")
def _hand(points: int, soft: bool, blackjack: bool, surrendered: bool) -> Text:
    if blackjack or surrendered:
        return Text("blackjack") if blackjack else Text("surrendered")
    if points > 21:
        return Text("{points} bust", points=points)
    return Text("soft {points}", points=points) if soft and points < 21 else shown(points)


@phrase("blackjack.played")
def _played(hand: Text, doubled: bool, timed_out: bool) -> Text:
    if doubled:
        return Text("{hand}, doubled", hand=hand)
    return Text("{hand}, timed out", hand=hand) if timed_out else hand


def _of_hand(hand: Hand) -> Text:
    told = _hand(*total(hand.cards), hand.blackjack, hand.surrendered)
    return _played(told, hand.doubled, hand.timed_out)


@phrase("blackjack.net")
def _net(stake: int, payout: int) -> Text:
    if payout > stake:
        return Text("won {chips}", chips=Chips(payout - stake))
    if payout < stake:
        return Text("lost {chips}", chips=Chips(stake - payout))
    return Text("{chips} pushed", chips=Chips(stake))


@phrase("blackjack.insurance")
def _insurance(cost: int, won: bool) -> Text:
    if won:
        return Text("insurance won {chips}", chips=Chips(2 * cost))
    return Text("insurance lost {chips}", chips=Chips(cost))


@phrase("blackjack.insured")
def insured(hand: Text) -> Text:
    """Only stored rounds have it."""
    return Text("{hand}, insured", hand=hand)


def briefly(deal: Deal, player: int) -> Text:
    """For a seat's one short line."""
    first, *others = hands = deal.hands_of(player)
    if others:
        return parts("/", *(_hand(total(h.cards).points, False, False, False) for h in hands))
    return _hand(*total(first.cards), first.blackjack, first.surrendered)


def notes_in_play(deal: Deal, player: int) -> tuple[Text, ...]:
    """One for each hand. It must not depend on the hole card."""
    hands, notes = deal.hands_of(player), []
    for hand in hands:
        note = _of_hand(hand)
        if len(hands) > 1:
            note = joined(" · ", (note, Chips(hand.stake)))
            if deal.to_act is not None and hand is deal.hand:
                note = Text("▸ {hand} · to play", hand=note)
        notes.append(note)
    cover = NOTHING
    if player in deal.asked:
        cover = Text("insurance costs {chips}", chips=Chips(insurance_cost(deal.stake(player))))
    elif cost := deal.insurance.get(player):
        cover = Text("insured for {chips}", chips=Chips(cost))
        cover = cover if deal.asked else _insurance(cost, False)  # The dealer has peeked.
    return *notes[:-1], joined(" · ", (notes[-1], cover))


def notes_when_paid(deal: Deal, player: int) -> tuple[Text, ...]:
    """One for each hand. A lone hand at its opening stake needs no sum beside the player's net."""
    hands, cost = deal.hands_of(player), deal.insurance.get(player)
    if len(hands) == 1 and not (cost or hands[0].doubled or hands[0].surrendered):
        return (_of_hand(hands[0]),)
    notes = [parts(" · ", _of_hand(h), _net(h.stake, h.payout(deal.dealer))) for h in hands]
    if cost:
        notes[-1] = parts(" · ", notes[-1], _insurance(cost, is_natural(deal.dealer)))
    return tuple(notes)


@phrase("blackjack.natural")
def natural() -> Text:
    return Text("Natural 21")


@phrase("blackjack.headline")
def _headline(dealer: int, dealer_natural: bool, all_bust: bool, all_natural: bool) -> Text:
    if dealer_natural:
        return Text("Dealer has blackjack")
    if all_bust or all_natural:
        return Text("Bust") if all_bust else Text("Blackjack!")
    return Text("Dealer busts") if dealer > 21 else Text("Dealer has {points}", points=dealer)


@phrase("blackjack.surrendered")
def _surrendered() -> Text:
    return Text("Surrendered")


@phrase("blackjack.showdown")
def _showdown(mine: int, dealer: int) -> Text:
    if dealer > 21:
        return Text("Dealer busts with {dealer}", dealer=dealer)
    if mine > dealer:
        return Text("{mine} beats the dealer's {dealer}", mine=mine, dealer=dealer)
    if mine < dealer:
        return Text("The dealer's {dealer} beats {mine}", mine=mine, dealer=dealer)
    return Text("Tied with the dealer on {mine}", mine=mine)


@phrase("blackjack.tally")
def _tally(dealer: int, won: int, lost: int, pushed: int) -> Text:
    counts = (
        counted("{n} hand won", "{n} hands won", won) if won else NOTHING,
        counted("{n} hand lost", "{n} hands lost", lost) if lost else NOTHING,
        counted("{n} hand pushed", "{n} hands pushed", pushed) if pushed else NOTHING,
    )
    if dealer > 21:
        return Text("Dealer busts: {hands}", hands=joined(", ", counts))
    return Text("Against {dealer}: {hands}", dealer=dealer, hands=joined(", ", counts))


def headline(deal: Deal, player: int | None = None) -> Text:
    """What became of everyone's hands, or of one player's."""
    hands = deal.hands if player is None else deal.hands_of(player)
    dealer, dealer_natural = total(deal.dealer).points, is_natural(deal.dealer)
    all_bust, all_natural = all(h.bust for h in hands), all(h.blackjack for h in hands)
    if dealer_natural or all_bust or all_natural:
        return _headline(dealer, dealer_natural, all_bust, all_natural)
    if all(hand.surrendered for hand in hands):
        return _surrendered()
    if len(hands) == 1:
        return _showdown(total(hands[0].cards).points, dealer)
    nets = [hand.payout(deal.dealer) - hand.stake for hand in hands]
    return _tally(dealer, sum(n > 0 for n in nets), sum(n < 0 for n in nets), nets.count(0))


@phrase("blackjack.summary")
def _summary(*told: Text) -> Text:
    return joined(" · ", told)


def summary(deal: Deal, player: int) -> Text:
    """For `/history`, which has no cards."""
    hands, cost = deal.hands_of(player), deal.insurance.get(player)
    told = natural() if all(hand.blackjack for hand in hands) else headline(deal, player)
    told = _played(told, len(hands) == 1 and hands[0].doubled, any(h.timed_out for h in hands))
    return _summary(told, _insurance(cost, is_natural(deal.dealer))) if cost else told
