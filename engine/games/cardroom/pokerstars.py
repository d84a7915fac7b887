"""A finished hand in the PokerStars hand-history format, as one of its players saw it.

The words are the format's, so they are never translated. docs/hand-histories.md has an example.
"""

from collections.abc import Iterator, Sequence

from engine.games.cardroom.dealing import DealingTable
from engine.games.cardroom.history import ANTES, BOARD_SIZES, LIVE, Act, Forced, History
from engine.games.cardroom.naming import made_hand
from engine.games.cardroom.practice import BIG_BLIND as PRACTICE_BLIND
from engine.games.cardroom.ranking import RANKS
from engine.games.cardroom.record import Record
from engine.games.cardroom.retelling import recall
from engine.games.kinds.game import KeptHand, Sitting

_GAMES = {"holdem": "Hold'em No Limit", "omaha": "Omaha Pot Limit"}
_STREETS = ("HOLE CARDS", "FLOP", "TURN", "RIVER")
_FOLDED = ("before Flop", "on the Flop", "on the Turn", "on the River")
_POSTS = {  # In the order that they are written.
    Forced.ANTE: "the ante",
    Forced.BIG_ANTE: "the ante",
    Forced.SMALL_BLIND: "small blind",
    Forced.BIG_BLIND: "big blind",
    Forced.POST: "big blind",
    Forced.DEAD_BLIND: "small & big blinds",
    Forced.STRADDLE: "straddle",
}
_RANK_NAMES = (
    *("Deuce", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"),
    *("Jack", "Queen", "King", "Ace"),
)
_MADE = {
    "HIGH_CARD": "high card {high}",
    "ONE_PAIR": "a pair of {0}",
    "TWO_PAIR": "two pair, {0} and {1}",
    "THREE_OF_A_KIND": "three of a kind, {0}",
    "STRAIGHT": "a straight, {low} to {high}",
    "FLUSH": "a flush, {high} high",
    "FULL_HOUSE": "a full house, {0} full of {1}",
    "FOUR_OF_A_KIND": "four of a kind, {0}",
    "STRAIGHT_FLUSH": "a straight flush, {low} to {high}",
}
_ALL_IN = " and is all-in"


def write_hand(hand: KeptHand, sitting: Sitting) -> str:
    """Any thread may call this."""
    kept, history = recall(hand)
    names = [
        f"Computer_{-id_}" if id_ else sitting.names.get(seat, f"Unknown_{seat + 1}")
        for seat, id_ in enumerate(kept.computers)
    ]
    lines = (
        *_heading(kept, sitting),
        *(
            f"Seat {n + 1}: {names[n]} ({chips} in chips)"
            for n, chips in enumerate(kept.deal.stacks)
        ),
        *_forced_bets(history, names),
        *_streets(history, names, sitting.own_seat),
        *_ending(history, names),
        *_summary(history, names, sitting.own_seat),
    )
    return "\n".join(lines)


def level_of(big_blind: int) -> int:
    """A tournament's big blinds go 100, 150, 200, 300, 400, 600 and so on."""
    doublings = max(1, big_blind // 100).bit_length() - 1
    return 2 * doublings + 1 + (big_blind > 100 << doublings)


def _heading(kept: Record, sitting: Sitting) -> Iterator[str]:
    """Play money is a sum with no currency. A tournament's buy-in is not kept with its hands."""
    big, game = kept.deal.big_blind, _GAMES[kept.deal.variant]
    hand, blinds = f"PokerStars Hand #{sitting.round_id}:", f"({big // 2}/{big}) - {sitting.time}"
    size, button = f"{DealingTable.max_players}-max", f"Seat #{len(kept.computers)} is the button"
    if kept.own_chips and (sitting.host_id or big != PRACTICE_BLIND):
        level = _roman(level_of(big))
        yield f"{hand} Tournament #{sitting.host_id}, 0+0 {game} - Level {level} {blinds}"
        yield f"Table '{sitting.host_id} {sitting.table_id}' {size} {button}"
    else:
        table = f"Bubkiss {'Practice ' if kept.own_chips else ''}{sitting.table_id}"
        yield f"{hand}  {game} {blinds}"
        yield f"Table '{table}' {size} (Play Money) {button}"


def _forced_bets(history: History, names: Sequence[str]) -> Iterator[str]:
    deal = history.deal
    paid = {(seat, kind): chips for seat, kind, chips in deal.paid()}
    left = list(deal.stacks)
    for seat, kind in list(paid):
        if kind is Forced.DEAD_BLIND:  # It is one line with the post that goes with it.
            paid[seat, kind] += paid.pop((seat, Forced.POST))
    for seat, kind in sorted(paid, key=lambda bet: list(_POSTS).index(bet[1])):
        if chips := paid[seat, kind]:
            left[seat] -= chips
            yield f"{names[seat]}: posts {_POSTS[kind]} {chips}{'' if left[seat] else _ALL_IN}"


def _streets(history: History, names: Sequence[str], own_seat: int) -> Iterator[str]:
    deal, board = history.deal, history.position.board
    put_in = deal.paid_for(*ANTES, Forced.DEAD_BLIND)
    for street, size in enumerate(size for size in BOARD_SIZES if size <= len(board)):
        title, before = f"*** {_STREETS[street]} ***", BOARD_SIZES[street - 1]
        if street:
            cards = filter(None, (board[:before], board[before:size]))
            yield " ".join((title, *map(_cards, cards)))
        else:
            yield title
            yield f"Dealt to {names[own_seat]} {_cards(history.holes[own_seat])}"
        bets = [0] * len(names) if street else deal.paid_for(*LIVE)
        for act in (act for act in history.position.acts if act.street == street):
            yield f"{names[act.seat]}: {_did(act, max(bets))}"
            bets[act.seat] = act.chips + (0 if act.is_aggressive else bets[act.seat])
        put_in = [earlier + bet for earlier, bet in zip(put_in, bets, strict=True)]
        if street == history.last_street_of_betting:
            for seat, chips in enumerate(put_in):
                if uncalled := chips - history.put_in(seat):
                    yield f"Uncalled bet ({uncalled}) returned to {names[seat]}"


def _did(act: Act, facing: int) -> str:
    all_in = _ALL_IN if act.all_in else ""
    match act.code:
        case "folded":  # PokerStars ends these two with a space, and some parsers need it.
            return "folds "
        case "checked":
            return "checks "
        case "called":
            return f"calls {act.chips}{all_in}"
        case "bet" if act.street:
            return f"bets {act.chips}{all_in}"
    return f"raises {act.chips - facing} to {act.chips}{all_in}"


def _ending(history: History, names: Sequence[str]) -> Iterator[str]:
    shown, showdown = history.shown, history.showdown
    if showdown:
        yield "*** SHOW DOWN ***"
    for seat in showdown:
        if seat in shown:
            yield f"{names[seat]}: shows {_cards(shown[seat])} ({_made(history, seat)})"
        else:
            yield f"{names[seat]}: mucks hand"
    for pot, award in reversed(_pots(history).items()):
        for seat, chips in enumerate(award):
            if chips:
                yield f"{names[seat]} collected {chips} from {pot}"
    for seat in range(len(names)):
        # With the name of a hand after these cards, a parser would take them for a showdown's.
        if seat in shown and seat not in showdown:
            yield f"{names[seat]}: shows {_cards(shown[seat])}"
        elif history.live == [seat]:
            yield f"{names[seat]}: doesn't show hand"


def _pots(history: History) -> dict[str, tuple[int, ...]]:
    """What each pot paid each seat, from the main pot up."""
    awards = [award for award in history.position.awards if any(award)]
    sides = [f"side pot-{n}" for n in range(1, len(awards))] if len(awards) > 2 else ["side pot"]
    return dict(zip(["main pot", *sides] if len(awards) > 1 else ["pot"], awards, strict=False))


def _summary(history: History, names: Sequence[str], own_seat: int) -> Iterator[str]:
    pots = {pot: sum(award) for pot, award in _pots(history).items()}
    each = "".join(f" {pot.capitalize()} {chips}." for pot, chips in pots.items() if pot != "pot")
    yield "*** SUMMARY ***"
    yield f"Total pot {sum(pots.values())}{each} | Rake 0"
    if board := history.position.board:
        yield f"Board {_cards(board)}"
    blinds = (Forced.SMALL_BLIND, Forced.BIG_BLIND)
    for seat, name in enumerate(names):
        places = [" (button)"] if seat == len(names) - 1 else []
        owed = (bet.kind for bet in history.deal.forced_bets if bet.seat == seat)
        places += [f" ({_POSTS[kind]})" for kind in owed if kind in blinds]
        yield f"Seat {seat + 1}: {name}{''.join(places)} {_fate(history, seat, own_seat)}"


def _fate(history: History, seat: int, own_seat: int) -> str:
    won, hole = history.position.won(seat), _cards(history.holes[seat])
    if seat in history.position.folded:
        acts = [act for act in history.position.acts if act.seat == seat]
        has_bet = len(acts) > 1 or history.deal.paid_for(*LIVE)[seat]
        return f"folded {_FOLDED[acts[-1].street]}" + ("" if has_bet else " (didn't bet)")
    if not history.showdown:
        return f"collected ({won})"
    if seat not in history.shown:
        return f"mucked {hole}" if seat == own_seat else "mucked"  # PokerStars gives everyone's.
    return f"showed {hole} and {f'won ({won})' if won else 'lost'} with {_made(history, seat)}"


def _cards(cards: Sequence[str]) -> str:
    return f"[{' '.join(cards)}]"


def _made(history: History, seat: int) -> str:
    kind, ranks = made_hand(history.holes[seat], history.position.board)
    if (kind, ranks) == ("STRAIGHT_FLUSH", "A"):
        return "a Royal Flush"
    each = [_RANK_NAMES[RANKS.index(rank)] for rank in ranks]
    several = (f"{name}es" if name == "Six" else f"{name}s" for name in each)
    return _MADE[kind].format(*several, high=each[0], low=_RANK_NAMES[RANKS.index(ranks[0]) - 4])


def _roman(number: int) -> str:
    """Below 90."""
    tens = ("", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX")
    units = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
    return tens[number // 10] + units[number % 10]
