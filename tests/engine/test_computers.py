"""The hold'em computers. Seeded, so each check always sees the same hands, and never timed."""

import re
from functools import cache
from itertools import pairwise
from math import inf
from random import Random
from typing import NamedTuple

import pytest
from pokerkit import StandardHighHand

from bench.computers import __main__ as benchmark
from bench.computers.family import FAMILY
from bench.computers.match import Cards, Setting, play, play_hand, summarise
from bench.computers.opponents import OPPONENTS, always_all_in, always_call
from bench.computers.referee import BIG_BLIND, Referee
from engine.games.cardroom.blinds import first_lineup
from engine.games.cardroom.computer import LEVELS, decide
from engine.games.cardroom.computer.habits import MEMORY, noted
from engine.games.cardroom.computer.hint import hint
from engine.games.cardroom.computer.spot import Spot
from engine.games.cardroom.hand import HoldemHand
from engine.games.cardroom.history import CALL, FOLD, Act, Deal, Forced, ForcedBet
from engine.games.cardroom.ranking import RANKS, SUITS, card_set, read, score
from engine.games.cardroom.rules import replay
from engine.games.cards import DECK_SIZE, card_names
from engine.games.chance import Stream
from tests.rigging import card_number

SEATS = range(2, 10)


class Turn(NamedTuple):
    """The arguments of `replay`, for a hand in which somebody has to act."""

    deck: tuple[int, ...]
    deal: Deal
    actions: tuple[int, ...]

    def sight(self):
        position, players = replay(*self).position, tuple(range(1, len(self.deal.stacks) + 1))
        hand = HoldemHand(players, self.deal, self.actions, position)
        return None if position.actor is None else hand.sight(self.deck)


def random_deal(seats, random):
    """Stacks from one chip up. Some hands have a player posting to come in."""
    big_blind = random.choice((2, 3, 10, 25, 1_000_000_000))
    depths = random.choice(((1, 3), (1, 12, 200), (40, 200), (200,)))
    stacks = tuple(random.randint(1, random.choice(depths) * big_blind) for _ in range(seats))
    posts = [
        ForcedBet(s, Forced.POST, big_blind) for s in range(2, seats) if random.random() < 0.25
    ]
    blinds = first_lineup(dict(enumerate(range(seats))), seats - 1, big_blind).forced_bets
    deck = tuple(random.sample(range(DECK_SIZE), DECK_SIZE))
    if random.random() < 1 / 3:  # As the first release dealt.
        return Turn(deck, Deal("holdem", stacks, big_blind, blinds, whole_blind=False), ())
    return Turn(deck, Deal("holdem", stacks, big_blind, (*blinds, *posts)), ())


def random_move(position, random):
    """Mostly calls, so that hands last, with raises that a computer would never make."""
    moves = [CALL] * 12 + [FOLD] * (3 if position.to_call else 0)
    if position.raises:
        least, most = position.raises
        moves += [least, least, random.randint(least, min(most, 3 * least)), most]
    return random.choice(moves)


@cache
def random_turns(seats):
    random, turns, notes = Random(seats), [], ({},) * seats
    while len(turns) < 60:
        turn = random_deal(seats, random)
        while sight := turn.sight():
            turns.append((turn, sight._replace(notes=notes)))
            turn = turn._replace(actions=(*turn.actions, random_move(sight.position, random)))
        notes = noted(notes, replay(*turn).position.acts, turn.deal.big_blind)
    return turns


def test_the_fast_ranking_orders_hands_as_pokerkit_does():
    random = Random(1)
    # A full deck seldom deals the rare hands or close kickers, and these small ones often do.
    decks = [(RANKS, SUITS), (RANKS, "sh"), ("A23456", "cd"), ("89TJQKA", "sd"), ("27QKA", SUITS)]
    hands = [
        random.sample([rank + suit for rank in ranks for suit in suits], size)
        for ranks, suits in decks
        for size in (5, 6, 7)
        for _ in range(80)
    ]
    ranked = sorted((StandardHighHand.from_game("".join(hand)), hand) for hand in hands)

    assert len({best.entry.label for best, _ in ranked}) == 9
    for best, hand in ranked:
        kind, ranks = read(score(card_set(hand)))
        assert kind == best.entry.label.name
        assert set(ranks) <= {card.rank.value for card in best.cards}
    for (worse, low), (better, high) in pairwise(ranked):
        if worse == better:
            assert score(card_set(low)) == score(card_set(high)), (low, high)
        else:
            assert score(card_set(low)) < score(card_set(high)), (low, high)


@pytest.mark.parametrize("seats", SEATS)
@pytest.mark.parametrize("level", LEVELS)
def test_a_computer_always_makes_a_legal_move(level, seats):
    for number, (turn, sight) in enumerate(random_turns(seats)):
        move, position = decide(level, sight, Stream("legal", "", number)), sight.position

        assert type(move) is int
        if move == FOLD:
            assert position.to_call, turn
        elif move != CALL:
            assert position.raises, turn
            assert position.raises[0] <= move <= position.raises[1], turn


@pytest.mark.parametrize("seats", SEATS)
def test_any_amount_that_a_computer_wants_becomes_a_legal_raise(seats):
    for turn, sight in random_turns(seats):
        least, most = sight.position.raises or (CALL, CALL)
        for wanted in (1, least - 1, least, least + 1, most - 1, most, 2 * most):
            assert least <= Spot(sight).raise_to(wanted) <= most, (wanted, turn)


def test_the_random_turns_include_the_awkward_ones():
    sights = [sight for seats in SEATS for _, sight in random_turns(seats)]
    positions = [sight.position for sight in sights]

    assert {len(p.board) for p in positions} == {0, 3, 4, 5}
    assert any(len(p.pots) > 2 for p in positions)
    assert any(p.to_call == p.stacks[p.actor] for p in positions)
    assert any(p.raises and p.raises[0] == p.raises[1] for p in positions)
    assert any(s.position.stacks[s.position.actor] < s.big_blind for s in sights)


def with_unseen_cards_shuffled(turn, sight, random):
    seen = tuple(turn.deal.hole_positions(sight.position.actor))
    seen += turn.deal.board_positions()[: len(sight.position.board)]
    unseen = [card for place, card in enumerate(turn.deck) if place not in seen]
    random.shuffle(unseen)
    deck = (card if place in seen else unseen.pop() for place, card in enumerate(turn.deck))
    return turn._replace(deck=tuple(deck))


@pytest.mark.parametrize("seats", [2, 3, 6, 9])
def test_cards_that_a_computer_cannot_see_do_not_change_its_move(seats):
    random = Random(seats)
    for number, (turn, sight) in enumerate(random_turns(seats)[::2]):
        other = with_unseen_cards_shuffled(turn, sight, random).sight()._replace(notes=sight.notes)

        assert other == sight
        for level in LEVELS:
            move = decide(level, sight, Stream("unseen", "", number))
            assert decide(level, other, Stream("unseen", "", number)) == move, (level, turn)


def facing_an_all_in(hole):
    """Heads-up in the big blind, 100 blinds deep."""
    first, second = map(card_number, hole.split())
    theirs, *rest = (card for card in range(DECK_SIZE) if card not in (first, second))
    deal = Deal("holdem", (1000, 1000), 10, first_lineup({0: 0, 1: 1}, 1, 10).forced_bets)
    return Turn((first, theirs, second, *rest), deal, (1000,)).sight()


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(("hole", "move"), [("As Ah", CALL), ("7s 2h", FOLD)])
def test_its_own_cards_decide_whether_it_calls_an_all_in(level, hole, move):
    assert decide(level, facing_an_all_in(hole), Stream("own")) == move


def test_sharp_does_not_take_a_wild_all_in_at_its_word():
    sight = facing_an_all_in("As Th")

    assert {decide("sharp", sight, Stream("wild", "", n)) for n in range(20)} == {CALL}


def test_sharp_calls_an_all_in_by_what_it_has_seen_of_the_player():
    def after_watching(act):
        notes = ({}, {})
        for _ in range(30):
            notes = noted(notes, [act], 10)
        return decide("sharp", facing_an_all_in("Ks 9h")._replace(notes=notes), Stream("seen"))

    assert after_watching(Act(1, 0, "raised", 1000, True)) == CALL
    assert after_watching(Act(1, 0, "folded", 0, False)) == FOLD


def test_old_habits_fade_so_that_the_notes_stay_bounded():
    notes = ({}, {})
    for act in [Act(1, 0, "folded", 0, False)] * 300 + [Act(1, 0, "raised", 30, False)] * 100:
        notes = noted(notes, [act], 10)
    folds, _, raises, _ = did = notes[1]["before the flop, unraised"].did

    assert sum(did) <= MEMORY + 0.1
    assert raises > 4 * folds


def test_sharp_beats_those_who_re_raise_any_two_cards_or_raise_every_flop_bet():
    habits = [FAMILY["re-raise-then-bet"].move, FAMILY["raise-every-flop-bet"].move]

    for nets in play(benchmark.sharp, habits, Setting(2, 100), 200, "exploits"):
        assert summarise(nets, 2).rate > 50


def test_a_hint_names_the_move_that_sharp_makes_and_its_price():
    kinds = set()
    for number, (_, sight) in enumerate(turn for seats in SEATS for turn in random_turns(seats)):
        position, move = sight.position, decide("sharp", sight, Stream("hint", "", number))
        line = str(hint(sight, Stream("hint", "", number)))
        if move == FOLD:
            start = f"Fold: calling {position.to_call:,} "
        elif move == CALL:
            start = f"Call {position.to_call:,}:" if position.to_call else "Check:"
        elif move == position.raises[1]:
            start = "All-in:"
        else:
            start = f"Raise to {move:,}:" if any(position.bets) else f"Bet {move:,}:"
        kinds.add(start[:3])

        assert line.startswith(start), (line, sight)
        assert all(0 <= int(share) <= 100 for share in re.findall(r"(-?\d+)%", line)), line
    assert len(kinds) == 6


def test_a_hint_gives_the_price_and_the_chance():
    line = str(hint(facing_an_all_in("As Ah"), Stream("aces")))

    assert re.fullmatch(r"Call 990: it costs 50% of the pot, and you win about 8\d% .*", line)


@pytest.mark.parametrize("blinds", [20, 100])
@pytest.mark.parametrize("seats", [2, 6])
def test_the_benchmarks_referee_agrees_with_the_real_rules(seats, blinds):
    random, stack = Random(seats + blinds), blinds * BIG_BLIND
    forced = first_lineup(dict(enumerate(range(seats))), seats - 1, BIG_BLIND).forced_bets
    deal = Deal("holdem", (stack,) * seats, BIG_BLIND, forced)
    for _ in range(40):
        deck, actions = tuple(random.sample(range(DECK_SIZE), DECK_SIZE)), []
        referee = Referee(seats, stack, card_names(deck[at] for at in deal.board_positions()))
        while (position := replay(deck, deal, actions).position).actor is not None:
            assert referee.position() == position
            actions.append(random_move(position, random))
            referee.act(actions[-1])

        assert (referee.actor, referee.acts) == (None, position.acts)
        for seat in set(range(seats)) - set(referee.live):
            assert referee.stacks[seat] == position.stacks[seat]


@pytest.mark.parametrize("seats", [2, 6])
def test_mirrored_deals_cancel_the_luck_of_the_cards(seats):
    cards, players = Cards(seats, "mirror", 0), [always_call] * seats
    nets = [play_hand(players, seat, ({},) * seats, cards, 100)[0] for seat in range(seats)]

    assert any(nets)
    assert sum(nets) == pytest.approx(0)


def test_a_deal_counts_the_blinds_that_a_folding_player_loses():
    assert play(lambda *_: FOLD, [always_all_in], Setting(2, 100), 1, "folds") == [[-0.75]]


def test_the_standard_error_is_taken_over_deals_rather_than_hands():
    assert summarise([1, 3], 2) == pytest.approx((200, 100, 4))


@pytest.mark.parametrize(("least_z", "status"), [(-inf, 0), (inf, 1)])
def test_the_benchmark_prints_each_match_and_fails_on_a_miss(least_z, status, monkeypatch, capsys):
    options = ["--effort", "0", "--seats", "2", "--blinds", "20", "--jobs", "1"]
    monkeypatch.setattr("sys.argv", ["computers", *options])
    monkeypatch.setattr("gc.freeze", lambda: None)
    for name, value in {"MOST_MS": inf, "LOSING_Z": least_z, "WINNING_Z": least_z}.items():
        monkeypatch.setattr(benchmark, name, value)
    monkeypatch.setattr(benchmark, "ROUNDS", 2)

    assert benchmark.main() == status
    rows = [line.split() for line in capsys.readouterr().out.splitlines() if line[:2] == "  "]
    assert {row[0] for row in rows} == {*FAMILY, *OPPONENTS, "search-best", "search-average"}
    assert all(("MISS" in row) == bool(status) for row in rows)
    assert len(set(FAMILY.values())) >= 40
