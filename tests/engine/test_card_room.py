"""Random hands of every variant and house rule, against a separate account of the rules."""

import random
from collections import Counter
from itertools import combinations

import pytest
from pokerkit import OmahaHoldemHand, StandardHighHand

from engine.games.cardroom import blinds, house_rules
from engine.games.cardroom.history import BOARD_SIZES, CALL, FOLD, Deal, Forced, ForcedBet
from engine.games.cardroom.house_rules import TableRules
from engine.games.cardroom.ranking import best_play, best_score
from engine.games.cardroom.rules import replay
from engine.games.cards import card_names
from engine.words.errors import Refusal
from tests.rigging import card_number

BIG = 10
ORDER = ("ante", "dead blind", "small blind", "big blind", "post", "straddle", "big-blind ante")


def random_deal(rng):
    """As a table makes one: with a blind that may be dead, and newcomers who post and may owe."""
    players = list(range(1, rng.randint(2, 9) + 1))
    seats = dict(zip(players, sorted(rng.sample(range(9), len(players))), strict=True))
    newcomers = [player for player in players if rng.random() < 0.25]
    button, small, big = (spot := rng.randrange(9)), (spot + 1) % 9, (spot + 2) % 9
    lineup = blinds.next_lineup(
        seats,
        blinds.Marks(button, small, big),
        BIG,
        last_big=0,
        regulars=[player for player in players if player not in newcomers],
        posting=newcomers,
        owing=[player for player in newcomers if rng.random() < 0.6],
    )
    stacks = {p: rng.randint(1, rng.choice((4, 25, 300, 300))) for p in lineup.players}
    each, big_ante = rng.choice(((0, 0), (1, 0), (3, 0), (0, BIG)))
    willing = [p for p in stacks if stacks[p] > each + 2 * BIG and rng.random() < 0.5]
    more = (*blinds.antes(lineup, each, big_ante), *blinds.straddle(lineup, willing, 2 * BIG))
    variant = rng.choice(("holdem", "omaha"))
    return Deal(variant, tuple(stacks.values()), BIG, (*lineup.forced_bets, *more), mucks=True)


class Account:
    """What each seat has put in, kept from the deal and the actions alone."""

    def __init__(self, deal):
        seats = range(len(deal.stacks))
        self.left, self.street = list(deal.stacks), 0
        self.live, self.dead, self.bets = ([0 for _ in seats] for _ in range(3))
        self.antes, self.folded = 0, set()
        for seat, kind, owed in sorted(deal.forced_bets, key=lambda bet: ORDER.index(bet.kind)):
            self.left[seat] -= (paid := min(owed, self.left[seat]))
            (self.dead if kind in ("dead blind", "big-blind ante") else self.live)[seat] += paid
            self.antes += paid if "ante" in kind else 0
            self.bets[seat] += paid if kind in ORDER[2:6] else 0

    def on(self, street):
        if street != self.street:
            self.street, self.bets = street, [0] * len(self.bets)

    def pot_limit(self, seat):
        price = max(*self.bets, 0 if self.street else BIG)
        pot = sum(self.live) + sum(self.dead) - (0 if self.street else self.antes)
        return price + pot + price - self.bets[seat]

    def put(self, seat, chips):
        self.left[seat] -= chips
        self.live[seat] += chips
        self.bets[seat] += chips

    def final_stacks(self, strength):
        """To within the odd chips. The dead money is in the lowest pot."""
        stacks, still_in = [float(x) for x in self.left], set(range(len(self.left))) - self.folded
        below, dead = 0, sum(self.dead)
        levels = sorted({self.live[seat] for seat in still_in})
        for level in levels:
            top = max(self.live) if level == levels[-1] else level
            pot = dead + sum(min(chips, top) - min(chips, below) for chips in self.live)
            rivals = [seat for seat in still_in if self.live[seat] >= level]
            best = max(map(strength, rivals)) if len(rivals) > 1 else None
            winners = [seat for seat in rivals if best is None or strength(seat) == best]
            for seat in winners:
                stacks[seat] += pot / len(winners)
            below, dead = level, 0
        return stacks


def play_at_random(rng):
    deal, deck, actions = random_deal(rng), tuple(rng.sample(range(52), 52)), []
    account, eager = Account(deal), rng.choice((0.05, 0.3))
    while (position := (history := replay(deck, deal, actions)).position).actor is not None:
        seat = position.actor
        account.on(BOARD_SIZES.index(len(position.board)))
        assert list(position.stacks) == account.left
        if position.raises:
            least, most = position.raises
            limit = account.pot_limit(seat) if deal.variant == "omaha" else float("inf")
            assert least <= most == min(limit, account.left[seat] + account.bets[seat])
        if position.raises and rng.random() < eager:
            actions.append(rng.choice((least, most, rng.randint(least, most))))
            account.put(seat, actions[-1] - account.bets[seat])
        elif position.to_call and rng.random() < 0.25:
            actions.append(FOLD)
            account.folded.add(seat)
        else:
            actions.append(CALL)
            account.put(seat, position.to_call)
        if len(replay(deck, deal, actions).position.board) != len(position.board):
            top, second = sorted(account.bets)[:-3:-1]  # What nobody matched comes back.
            account.put(account.bets.index(top), second - top)
    return history, account


@pytest.mark.parametrize("seed", range(3))
def test_chips_are_conserved_no_raise_passes_the_pot_and_the_pots_are_right(seed):
    rng, seen = random.Random(seed), Counter()
    for _ in range(250):
        history, account = play_at_random(rng)
        deal, position = history.deal, history.position
        kind = OmahaHoldemHand if deal.variant == "omaha" else StandardHighHand
        board = "".join(position.board)
        strength = {s: kind.from_game("".join(history.holes[s]), board) for s in history.showdown}

        assert sum(position.stacks) == sum(deal.stacks)
        odd_chips = len(position.awards) * 8 if len(set(strength.values())) < len(strength) else 0
        expected = account.final_stacks(strength.get)
        assert list(position.stacks) == pytest.approx(expected, abs=odd_chips), deal
        assert all(history.put_in(seat) >= 0 for seat in range(len(deal.stacks)))
        for seat in set(history.showdown) - set(history.shown):
            assert position.behind(seat)
            assert not position.won(seat)
            assert any(strength[seat] < strength[other] for other in history.shown)
            seen["mucked"] += 1
        seen.update({bet.kind for bet in deal.forced_bets})
        seen["side pot"] += len(position.awards) > 1
    assert min(seen[what] for what in (*Forced, "mucked", "side pot")) >= 5


def stacked(deal, holes, board):
    places = [at for seat in range(len(holes)) for at in deal.hole_positions(seat)]
    cards = map(card_number, " ".join((*holes, board)).split())
    known = dict(zip((*places, *deal.board_positions()), cards, strict=True))
    rest = iter(card for card in range(52) if card not in known.values())
    return tuple(known[at] if at in known else next(rest) for at in range(52))


def three_handed(*more, variant="holdem", stacks=(200, 200, 200)):
    usual = (ForcedBet(0, Forced.SMALL_BLIND, 5), ForcedBet(1, Forced.BIG_BLIND, BIG))
    return Deal(variant, stacks, BIG, (*usual, *more), mucks=True)


@pytest.mark.parametrize(
    ("river", "stacks", "shown"),
    [
        ((CALL, CALL, CALL), (200, 200, 200), [0, 1]),  # Nobody bet, so the first seat shows.
        ((CALL, 20, CALL, CALL), (200, 200, 200), [1]),
        ((CALL, CALL, 20, CALL, CALL), (200, 200, 200), [2, 0, 1]),
        ((20, CALL, 40, CALL, CALL), (200, 200, 200), [2, 0, 1]),
        ((CALL, 20, CALL, CALL), (200, 200, 30), [1, 2]),  # Beaten, but all-in.
        ((CALL, 20, 60, CALL), (200, 30, 200), [2, 0, 1]),
        ((CALL, 20, CALL, FOLD), (200, 30, 200), [1]),
    ],
)
def test_the_last_aggressor_shows_first_and_a_beaten_hand_is_mucked(river, stacks, shown):
    deal = three_handed(stacks=stacks)
    deck = stacked(deal, ("Ks Kh", "As Ah", "Qs Qh"), "2c 7d 8h 3s Jc")
    assert replay(deck, deal, (*[CALL] * 9, *river)).shown_down == shown


def test_a_hand_that_loses_the_main_pot_is_shown_to_win_the_side_pot():
    deal = three_handed(stacks=(10, 200, 200))
    deck = stacked(deal, ("As Ah", "Ks Kh", "Qs Qh"), "2c 7d 8h 3s Jc")
    history = replay(deck, deal, (CALL, CALL, CALL, 20, CALL, *[CALL] * 4))
    assert (history.shown_down, history.position.stacks) == ([0, 1], (30, 210, 170))


def test_a_straddle_acts_last_and_is_raised_by_as_much_again():
    deal, deck = three_handed(ForcedBet(2, Forced.STRADDLE, 20)), tuple(range(52))
    first = replay(deck, deal, ()).position
    assert (first.actor, first.to_call, first.raises) == (0, 15, (40, 200))
    option = replay(deck, deal, (CALL, CALL)).position
    assert (option.actor, option.to_call, option.raises, option.board) == (2, 0, (40, 200), ())


def test_antes_count_in_the_pot_limit_only_from_the_flop():
    deal = three_handed(ForcedBet(1, Forced.BIG_ANTE, BIG), variant="omaha")
    assert replay(deck := tuple(range(52)), deal, ()).position.raises == (20, 35)
    assert replay(deck, deal, (CALL, CALL, CALL)).position.raises == (10, 40)


def test_omaha_ranks_as_pokerkit_does_with_exactly_two_from_the_hand():
    rng = random.Random(1)
    for _ in range(60):
        cards = card_names(rng.sample(range(52), 17))
        board, holes = cards[:5], (cards[5:9], cards[9:13], cards[13:])
        theirs = {hole: OmahaHoldemHand.from_game("".join(hole), "".join(board)) for hole in holes}
        for one, other in combinations(holes, 2):
            ours = best_score(one, board) - best_score(other, board)
            assert (ours > 0, ours == 0) == (
                theirs[one] > theirs[other],
                theirs[one] == theirs[other],
            )
    assert best_play(("Ah", "Kc", "Kd", "2s"), ("3h", "7h", "9h", "Jh", "Qs"))[1] == ("Kc", "Kd")


@pytest.mark.parametrize(
    ("typed", "blinds_"),
    [
        *((typed, (40, 100)) for typed in ("40-100", " 40 - 100", "40 to 100", "100/40", "40 100")),
        ("100", (100, 100)),
        ("50-1,000", (50, 1000)),
    ],
)
def test_a_buy_in_range_is_read_as_people_type_it(typed, blinds_):
    read = house_rules.read(("6", typed, "", "big", "1"), BIG)
    assert read == TableRules(6, *blinds_, big_ante=True, straddle=True)


@pytest.mark.parametrize("typed", ["", "-5", "20-", "1-2-3", "lots", "4-200", "20-1001", "2.5-9"])
def test_any_other_range_is_refused_by_name(typed):
    with pytest.raises(Refusal, match="Buy-in, in big blinds: "):
        house_rules.read(("6", typed, "", "0", "0"), BIG)
