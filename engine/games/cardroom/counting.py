"""Counts a finished hand for the statistics. Only the worth of an all-in needs its cards."""

from collections.abc import Callable

from engine.games.cardroom.history import (
    BOARD_SIZES,
    DEAD,
    LIVE,
    RIVER,
    Act,
    Deal,
    Forced,
    History,
    Position,
)
from engine.games.cardroom.odds import chances_by_pot
from engine.games.kinds.counts import PER_BIG_BLIND, Counts


def count_seat(deal: Deal, position: Position, seat: int, *, own_chips: bool) -> Counts:
    """It runs in the move that ends the hand, so it has to stay this cheap."""
    vpip = pfr = three_bet_chance = three_bet = bets = calls = raises = 0
    acts, acted, left_early = position.acts, False, False
    for number, (who, street, code, _, _) in enumerate(acts):
        aggressive = code in ("bet", "raised")
        if who == seat and street:
            bets += aggressive
            calls += code == "called"
        elif who == seat:
            acted, left_early = True, code == "folded"
            vpip |= aggressive or code == "called"
            pfr |= aggressive
            if raises == 1:
                three_bet |= aggressive
                three_bet_chance |= aggressive or _may_reraise(deal, acts[:number], seat)
        raises += aggressive
    live = seat not in position.folded
    showdown = live and len(deal.stacks) - len(position.folded) > 1
    all_in = int(showdown and not (acts and acts[-1].street == RIVER))
    chips = position.stacks[seat] - deal.stacks[seat]
    net = _in_blinds(chips, deal)
    return Counts(
        hands=1,
        walks=int(live and not acted and not position.board),
        vpip=vpip,
        pfr=pfr,
        three_bet_chances=three_bet_chance,
        three_bets=three_bet,
        bets=bets,
        calls=calls,
        flops=int(bool(position.board) and not left_early),
        showdowns=int(showdown),
        showdowns_won=int(showdown and position.won(seat) > 0),
        all_ins=all_in,
        unvalued=all_in,
        chips=0 if own_chips else chips,
        net=net,
        worth=net,
    )


def _may_reraise(deal: Deal, before: tuple[Act, ...], seat: int) -> bool:
    """Against the one raise among these acts."""
    reach, price = list(deal.stacks), deal.big_blind  # The most that each seat can bet.
    for payer, kind, chips in deal.forced_bets:
        if kind not in LIVE:
            reach[payer] -= chips
        elif kind is Forced.STRADDLE:
            price = chips
    raised_to, has_acted = 0, False
    for act in before:
        has_acted |= act.seat == seat
        if act.code == "folded":
            reach[act.seat] = 0
        elif act.is_aggressive:
            raised_to = act.chips
    if has_acted and raised_to < 2 * price:  # A short all-in does not reopen the raising.
        return False
    return reach.pop(seat) > raised_to and max(reach) > raised_to


def _in_blinds(chips: float, deal: Deal) -> int:
    return round(chips * PER_BIG_BLIND / deal.big_blind)


def pots(history: History) -> list[tuple[int, list[int]]]:
    """Each pot's chips, and the seats that may win it. The main pot is first."""
    dead, live = history.deal.paid_for(*DEAD), history.live
    matched = [history.put_in(seat) - chips for seat, chips in enumerate(dead)]
    levels, found, taken = sorted({matched[seat] for seat in live}), [], 0
    for level in levels:
        ceiling = max(matched) if level == levels[-1] else level
        so_far = sum(dead) + sum(min(chips, ceiling) for chips in matched)
        found.append((so_far - taken, [seat for seat in live if matched[seat] >= level]))
        taken = so_far
    return found


def count_and_value(
    history: History, pause: Callable[[], None], *, own_chips: bool
) -> list[Counts]:
    """By seat. An all-in makes it slow, so it is for a thread."""
    deal, position, live = history.deal, history.position, history.live
    counts = [
        count_seat(deal, position, seat, own_chips=own_chips) for seat in range(len(deal.stacks))
    ]
    if not counts[live[0]].all_ins:
        return counts
    sizes, rivals = zip(*pots(history), strict=True)
    shares = chances_by_pot(
        [history.holes[seat] for seat in live],
        position.board[: BOARD_SIZES[history.last_street_of_betting]],
        [[live.index(seat) for seat in seats] for seats in rivals],
        pause,
    )
    for index, seat in enumerate(live):
        due = sum(chips * share[index] for chips, share in zip(sizes, shares, strict=True))
        worth = _in_blinds(due - history.put_in(seat), deal)
        counts[seat] = counts[seat]._replace(unvalued=0, worth=worth)
    return counts
