from dataclasses import replace
from random import Random

import pytest
from pokerkit import calculate_icm

from engine.games.dealer import Dealer
from engine.games.tournament.field import Field
from engine.games.tournament.levels import Levels, Stop
from engine.games.tournament.prizes import by_icm, by_place, icm_values, ladder
from engine.games.tournament.seating import in_play
from engine.games.tournament.structure import SPEEDS
from engine.games.tournament.wording import Early, Hold
from tests.rigging import Stacked


@pytest.mark.parametrize(
    ("entrants", "prizes"),
    [(2, [1000]), (4, [1000]), (5, [650, 350]), (7, [650, 350]), (8, [500, 300, 200])],
)
def test_the_small_ladders(entrants, prizes):
    assert ladder(entrants, 1000) == prizes
    assert ladder(19, 1001) == [501, 300, 200]


@pytest.mark.parametrize("entrants", range(20, 91, 7))
def test_a_large_field_pays_about_a_sixth_and_every_prize_is_a_gain(entrants):
    prizes = ladder(entrants, 100 * entrants)
    assert abs(len(prizes) - entrants / 6) <= 0.5
    assert (sum(prizes), prizes) == (100 * entrants, sorted(prizes, reverse=True))
    assert prizes[-1] > 100


def test_those_who_tie_share_the_prizes_of_the_places_that_they_fill():
    places = {1: 1, 2: 2, 3: 2, 4: 2, 5: 5, 6: 6, 7: 7, 8: 8}
    assert by_place(places, ladder(8, 100)) == {1: 50, 2: 17, 3: 17, 4: 16, 5: 0, 6: 0, 7: 0, 8: 0}


class Room:
    def __init__(self, entrants, **options):
        self.now = 0
        self.field = Field.begin(
            replace(SPEEDS["turbo"], **options), range(1, entrants + 1), range(entrants)
        )
        self.tables = {}
        self.direct()

    def direct(self):
        for _ in range(3):
            self.field, tables = self.field.direct(self.tables, now=self.now, secret="secret")
            self.tables = in_play(tables)

    def deal(self, *numbers):
        for number in numbers:
            assert not self.tables[number].hold
            self.tables[number] = self.tables[number].timeout(
                Dealer("", source=lambda *_: Stacked([0] * 52))
            )

    def finish(self, number, *stacks):
        """End the table's hand. Its first players go out, having begun with these stacks."""
        table = self.tables[number]
        busted = dict(zip(table.players, stacks, strict=False))
        self.tables[number] = replace(table, hand=None, busted=busted)
        self.direct()
        return list(busted)

    @property
    def sizes(self):
        return [len(table.players) for table in self.tables.values()]

    @property
    def holds(self):
        return [table.hold for table in self.tables.values() if not table.hand]


def room_with_rebuys(level):
    room = Room(18)
    room.field = replace(room.field, rebuys=room.field.entrants)
    while room.field.level < level:
        room.field = room.field.when_due()
        room.direct()
    return room


@pytest.mark.parametrize(("level", "offered"), [(1, True), (3, True), (4, False)])
def test_only_someone_who_runs_out_in_the_first_three_levels_may_rebuy(level, offered):
    room = room_with_rebuys(level)
    [out] = room.finish(1, 5)
    assert room.field.may_rebuy == ((out,) if offered else ())


def test_a_rebuy_that_is_on_offer_as_the_third_level_ends_is_the_last():
    room = room_with_rebuys(3)
    room.field = replace(room.field, levels=Levels(level=3, until=1))  # Before the offer lapses.
    [in_time] = room.finish(1, 5)
    room.field = room.field.when_due()
    room.finish(1, 5)
    assert (room.field.level, len(room.field.outs), room.field.may_rebuy) == (4, 2, (in_time,))


def test_a_short_table_waits_for_the_player_who_is_due_the_big_blind():
    room = Room(18)
    room.deal(1, 2)
    room.finish(1, 5, 5)
    assert (room.sizes, room.holds) == ([7, 9], [Hold.PLAYERS])
    due = room.tables[2].players[3]  # After the button and both blinds.
    room.finish(2)
    assert (room.sizes, room.holds) == ([8, 8], [None, None])
    assert room.tables[1].due_the_big_blind() == due


def test_a_table_breaks_as_soon_as_the_others_can_seat_its_players():
    room = Room(19)
    assert room.sizes == [7, 6, 6]
    room.deal(1, 2, 3)
    room.finish(2, 5)
    assert (list(room.tables), room.sizes) == ([1, 3], [9, 9])


def test_the_bubble_is_played_hand_for_hand_and_ranked_across_tables_by_starting_stack():
    room = Room(90, late_levels=0)
    while len(room.field.left) > 16:
        number = max(room.tables, key=lambda number: len(room.tables[number].players))
        room.finish(number, 5)
    assert room.sizes == [8, 8]
    one, two = room.tables
    room.deal(one, two)
    room.finish(one)
    assert room.holds == [Hold.DEALT]
    room.finish(two)
    assert room.holds == [None, None]

    room.deal(one, two)
    [first_out] = room.finish(one, 900)
    assert room.holds == [Hold.DEALT]
    short, equal = room.finish(two, 100, 900)
    assert [room.field.place(player) for player in (first_out, equal, short)] == [14, 14, 16]
    assert room.holds == [None, None]


@pytest.mark.parametrize("seed", range(20))
def test_icm_agrees_with_pokerkits_and_pays_every_chip(seed):
    dice = Random(seed)
    stacks = {player: dice.randint(1, 20_000) for player in range(dice.randint(2, 7))}
    prizes = ladder(30, dice.randint(50, 10**9), dice.randint(1, 8))[: len(stacks)]
    theirs = calculate_icm(prizes, stacks.values())
    assert list(map(float, icm_values(stacks, prizes).values())) == pytest.approx(theirs)
    won = by_icm(stacks, prizes)
    assert sum(won.values()) == sum(prizes)
    assert list(won.values()) == pytest.approx(theirs, abs=1)


def test_no_more_places_are_paid_than_there_are_entrants():
    assert ladder(2, 100, chosen=5) == [65, 35]
    assert ladder(40, 100, chosen=1) == [100]


def test_a_latecomer_takes_the_next_big_blind_at_the_shortest_table():
    room = Room(13)
    room.deal(1, 2)
    room.field = room.field.with_latecomer(99)
    room.direct()
    assert room.sizes == [7, 7]
    room.finish(2)
    assert (room.tables[2].due_the_big_blind(), room.tables[2].stacks[99]) == (99, 2000)


def test_a_latecomer_who_overfills_the_only_table_waits_for_company():
    room = Room(3, seats=3)
    room.deal(0)
    room.field = room.field.with_latecomer(99)
    room.direct()
    assert (room.sizes, room.holds) == ([3, 1], [Hold.PLAYERS])
    room.finish(0)
    assert (room.sizes, room.holds) == ([2, 2], [None, None])


def test_a_pause_keeps_what_is_left_of_the_level_and_ends_by_itself():
    room = Room(4)
    room.deal(0)
    room.now, room.field = 100, room.field.paused()
    room.direct()
    assert room.tables[0].hand
    room.finish(0)
    assert (room.holds, room.field.due_at) == ([Hold.PAUSE], 3700)
    room.now, room.field = 3700, room.field.when_due()
    room.direct()
    assert (room.holds, room.field.level, room.field.due_at) == ([None], 1, 3900)


def test_a_rebuy_on_offer_outlasts_a_pause():
    room = Room(4, rebuys=2)
    [out] = room.finish(0, 5)
    room.field = room.field.paused()
    room.direct()
    room.now, room.field = 3600, room.field.when_due()
    room.direct()
    assert room.field.offers == ((out, 3690),)


@pytest.mark.parametrize(("entrants", "breaks_after"), [(9, []), (30, [6, 12])])
def test_only_a_long_game_has_a_break_each_hour(entrants, breaks_after):
    room, breaks = Room(entrants, stack=5000, level_seconds=600), []
    while room.field.level < 14:
        room.now, room.field = room.field.due_at, room.field.when_due()
        room.direct()
        if room.field.levels.stop is Stop.BREAK:
            breaks.append(room.field.level - 1)
            assert (set(room.holds), room.field.due_at) == ({Hold.BREAK}, room.now + 300)
    assert breaks == breaks_after


def test_those_who_give_up_take_the_lowest_open_places_but_never_all_of_them():
    room = Room(4)
    [busted] = room.finish(0, 5)
    for player in (4, 2, 3):
        room.field = room.field.with_quitter(player)
    room.direct()
    assert [room.field.place(player) for player in (busted, 4, 2, 3)] == [4, 3, 2, 1]


@pytest.mark.parametrize(
    ("speed", "entrants", "timed"),
    [("turbo", 9, 31), ("turbo", 90, 66), ("normal", 9, 72), ("normal", 90, 158)],
)
def test_the_expected_length_is_near_the_timed_one(speed, entrants, timed):
    assert SPEEDS[speed].minutes(entrants) == pytest.approx(timed, rel=0.1)


def test_a_table_that_is_left_with_one_player_on_the_bubble_does_not_deal():
    room = Room(4, seats=3, late_levels=0, places_paid=3)
    assert (room.sizes, room.field.hand_for_hand) == ([2, 2], True)
    room.deal(2)
    room.field = room.field.with_quitter(room.tables[1].players[0])
    room.direct()
    assert room.holds == [Hold.PLAYERS]
    room.finish(2)
    assert (room.sizes, room.holds) == ([3], [None])


def test_a_pause_stops_tables_that_were_about_to_deal_hand_for_hand():
    room = Room(4, seats=3, late_levels=0, places_paid=3)
    room.field = room.field.paused()
    room.direct()
    assert room.holds == [Hold.PAUSE] * 2
    room.field = room.field.going_on()
    room.direct()
    assert (room.holds, room.field.hand_for_hand) == ([None] * 2, True)


def test_nobody_buys_a_stack_that_would_be_placed_without_being_played():
    room = Room(18, rebuys=1)
    room.deal(1, 2)
    room.field = replace(room.field, early=Early.ORDERED)
    room.finish(1, 5)
    assert (room.field.over, room.field.may_rebuy, room.field.offers) == (False, (), ())


@pytest.mark.parametrize("comes_in", [Field.with_latecomer, Field.with_rebuy])
def test_an_agreement_lapses_when_anyone_comes_in(comes_in):
    room = Room(4, rebuys=1)
    [out] = room.finish(0, 5)
    room.field = replace(room.field, agreed=room.field.left)
    room.direct()
    room.field = comes_in(room.field, out if comes_in is Field.with_rebuy else 99)
    room.direct()
    assert room.field.agreed == ()


def test_whoever_gives_up_no_longer_counts_as_having_agreed():
    room = Room(3)
    room.deal(0)
    room.field = replace(room.field, agreed=(1, 2)).with_quitter(1)
    room.direct()
    assert room.field.agreed == (2,)


def test_someone_removed_from_a_hand_that_is_never_finished_is_still_last():
    room = Room(3)
    room.deal(0)
    room.field = room.field.with_quitter(1)
    room.tables[0] = room.tables[0].stalled()
    field, _ = room.field.direct(room.tables, now=0, secret="secret")
    assert (field.place(1), set(field.icm_stacks)) == (3, {2, 3})


@pytest.mark.parametrize("entrants", [3, 4])
def test_whoever_runs_out_in_the_big_blind_pays_it_again_with_a_new_stack(entrants):
    room = Room(entrants, rebuys=1)
    big = room.tables[0].due_the_big_blind()
    room.deal(0)
    room.tables[0] = replace(room.tables[0], hand=None, busted={big: 5})
    room.direct()
    room.field = room.field.with_rebuy(big)
    room.direct()
    assert room.tables[0].due_the_big_blind() == big
