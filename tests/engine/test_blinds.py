"""Hold'em's blinds, while players come, go, bust and sit out."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from engine.games.cardroom.history import Forced
from engine.games.cardroom.table import HoldemTable
from engine.games.dealer import Dealer
from engine.games.kinds.terms import Move, Mover
from engine.words.amounts import Amount
from engine.words.errors import Refusal

BIG, HANDS = 4, 250
BUY_IN = Move("bet", Amount(20 * BIG))


class Room:
    """A table with just enough of the frame to go from hand to hand."""

    def __init__(self, *players):
        self.table = HoldemTable(big_blind=BIG)
        for player in players:
            self.do(player, BUY_IN)

    @property
    def dealer(self):
        return Dealer(f"hand {self.table.hands_dealt}")

    def become(self, table):
        table = table if table.ending else table.proceed(self.dealer)
        self.table = replace(table, ending=None).without_leavers()

    def do(self, player, move):
        move, table = Move(move) if isinstance(move, str) else move, self.table
        left = move.action == "leave"
        self.become(
            table.leave(player) if left else table.play(Mover(player, 1000), move, self.dealer)
        )

    def deal(self):
        """Gives what each player posts."""
        self.become(self.table.timeout(self.dealer))
        hand = self.table.hand
        live = (bet for bet in hand.deal.forced_bets if bet.kind is not Forced.DEAD_BLIND)
        owed = {hand.players[bet.seat]: bet.chips for bet in live}
        return dict.fromkeys(hand.players, 0) | owed

    def finish(self, shoving=()):
        while hand := self.table.hand:
            if hand.actor in shoving:
                raises = hand.position.raises
                self.do(hand.actor, Move("raise", Amount(raises[1])) if raises else "call")
            elif hand.actor:
                self.do(hand.actor, "fold" if hand.position.to_call else "call")
            else:
                self.become(self.table.timeout(self.dealer))

    def play(self):
        posted = self.deal()
        self.finish()
        return posted


def test_the_big_blind_is_not_paid_twice_when_the_button_leaves_three_players():
    room = Room(1, 2, 3)
    assert room.play() == {1: 0, 2: 2, 3: 4}
    room.do(1, "leave")
    assert room.play() == {2: 4, 3: 2}


def test_nobody_is_skipped_when_the_big_blind_leaves_five_players():
    room = Room(1, 2, 3, 4, 5)
    assert room.play() == {1: 0, 2: 2, 3: 4, 4: 0, 5: 0}
    room.do(3, "leave")
    assert room.play() == {1: 0, 2: 0, 4: 4, 5: 0}
    assert room.deal() == {1: 0, 2: 0, 4: 2, 5: 4}
    assert "dead button" in map(str, room.table.felt().facts)


def test_the_big_blind_is_not_paid_twice_by_someone_who_comes_back_to_the_next_seat():
    room = Room(1, 2, 3, 4)
    assert room.play() == {1: 0, 2: 2, 3: 4, 4: 0}
    next_seat = room.table.seats[4]
    for player in (3, 4):
        room.do(player, "leave")
    for player in (5, 3):
        room.do(player, BUY_IN)
    assert room.table.seats[3] == next_seat
    assert room.play() == {1: 4, 2: 2}


def test_sitting_out_the_blinds_gains_no_free_hand():
    room = Room(1, 2, 3, 4)
    room.play()
    room.do(4, "sit")
    assert room.play() == {1: 4, 2: 0, 3: 2}
    room.do(4, "join")
    assert [room.play().get(4) for _ in range(4)] == [None, None, 4, 2]


def test_a_newcomer_may_post_instead_of_waiting():
    room = Room(1, 2, 3, 4)
    room.play()
    room.do(5, BUY_IN)
    room.do(5, "post")
    assert room.play() == {1: 0, 2: 0, 3: 2, 4: 4, 5: 4}


def test_nobody_waits_with_fewer_than_two_others_playing():
    room = Room(1, 2)
    room.play()
    room.do(2, "leave")
    for newcomer in (3, 4):
        room.do(newcomer, BUY_IN)
    assert set(room.play()) == {1, 3, 4}


def test_a_short_big_blind_is_still_called_in_full():
    room = Room(1, 2, 3)
    room.table = room.table.with_stack(3, 1)
    room.deal()
    assert "Call $4" in {str(option.label) for option in room.table.options({})}
    assert room.table.hand.position.raises[0] == 8


def meddle(room, dice):
    for _ in range(dice.choice((0, 1, 1, 3))):
        player = dice.randint(1, 11)
        moves = ["leave", "sit", "join", "join", "post"]
        try:
            room.do(player, dice.choice(moves) if player in room.table.players else BUY_IN)
        except Refusal:
            assert len(room.table.players) == 9


@pytest.mark.parametrize("seed", range(4))
def test_everyone_pays_their_share_whoever_comes_and_goes(seed):
    room, dice, seen = Room(1, 2, 3), random.Random(seed), Counter()
    last_big = last_seat = None
    stayed = set()  # Dealt the last hand, and seated ever since.
    for _ in range(HANDS):
        while not room.table.can_deal:
            meddle(room, dice)
            stayed &= set(room.table.players)
        seats, willing = room.table.seats, room.table.playing
        posted = room.deal()
        hand = room.table.hand
        forced = {bet.kind: hand.players[bet.seat] for bet in hand.deal.forced_bets}
        big = forced[Forced.BIG_BLIND]

        if last_big:
            in_turn = sorted(willing, key=lambda p: (seats[p] <= last_seat, seats[p]))
            assert big == next(player for player in in_turn if player != last_big)
            running = len(stayed & set(willing)) > 1
            assert stayed & set(willing) <= set(posted)
            assert running or set(posted) == set(willing)
            for newcomer in set(posted) - stayed if running else ():
                assert posted[newcomer] == BIG
            if last_big in stayed and last_big in posted:
                assert posted[last_big] == BIG // 2
            seen.update(waited=set(posted) != set(willing), posted=Forced.POST in forced)
            seen.update(dead_button=hand.dead_button, dead_small=Forced.SMALL_BLIND not in forced)

        last_big, last_seat = big, seats[big]
        room.finish(shoving=dice.sample(hand.players, 2) if dice.random() < 0.1 else ())
        seen.update(bust=not set(posted) <= set(room.table.players))
        stayed = set(posted) & set(room.table.players)
        for _ in range(2):
            meddle(room, dice)
            stayed &= set(room.table.regulars) & set(room.table.players)
    assert len(+seen) == 5
