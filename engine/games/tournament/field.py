"""A tournament in play: who is in and who is out, and when each table may deal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from engine.games.chance import Stream
from engine.games.frozen import replace
from engine.games.kinds.table import excluding, including
from engine.games.kinds.terms import is_computer
from engine.games.tournament import prizes
from engine.games.tournament.levels import FIRST_LEVEL, Levels, Stop
from engine.games.tournament.seating import Tables, draw_seats, in_play, reseated
from engine.games.tournament.structure import Structure, big_blind
from engine.games.tournament.table import REBUY_SECONDS, TABLE_FOR, Entrant, TournamentTable
from engine.games.tournament.wording import Early, Gone, Hold

FINAL_SEED = "final table"
DESERTED_LEVEL_SECONDS = 60  # For one that begins with everyone away, or it would go on for hours.


class Out(NamedTuple):
    """A greater one has the better place."""

    hand: int  # On the bubble, the tables' hands have one number.
    stack: int  # As that hand began. It is below 0 for a seat that was given up.


@dataclass(frozen=True, kw_only=True)
class Field:
    structure: Structure
    entrants: tuple[int, ...]
    drawn: int  # How many of them were in the draw for seats. The rest came late.
    outs: dict[int, Out]
    arriving: tuple[int, ...]  # To be seated with a new stack.
    is_duel: bool = False
    levels: Levels = FIRST_LEVEL
    rebuys: tuple[int, ...] = ()  # Each player, once for each that they have left.
    offers: tuple[tuple[int, int], ...] = ()  # Who is out and may rebuy, and until when.
    rebuy_price: int = 0
    leavers: tuple[int, ...] = ()  # Whose tables have yet to hear that they are away.
    quitters: tuple[int, ...] = ()  # They are out for good, once any hand of theirs is over.
    retired_chips: int = 0  # What those took out of play.
    agreed: tuple[int, ...] = ()  # To finish now.
    early: Early | None = None  # Why it ends as soon as no hand is in play.
    icm_stacks: dict[int, int] | None = None  # If it has ended early at one table, by player.
    hand: int = 0
    hand_for_hand: bool = False  # The tables were told to deal together, and some still play.
    last_chance: bool = False  # It is over unless someone rebuys.
    over: bool = False

    @classmethod
    def begin(cls, structure: Structure, entrants: Sequence[int], order: Sequence[int]) -> Self:
        people = (player for player in entrants if not is_computer(player))
        return cls(
            structure=structure,
            entrants=tuple(entrants),
            drawn=len(entrants),
            outs={},
            arriving=tuple(entrants[at] for at in order),
            rebuys=tuple(people) * structure.rebuys,
        )

    @property
    def left(self) -> tuple[int, ...]:
        return excluding(self.entrants, *self.outs)

    @property
    def level(self) -> int:
        return self.levels.level

    @property
    def may_rebuy(self) -> tuple[int, ...]:
        return tuple(player for player in dict.fromkeys(self.rebuys) if player in self.outs)

    @property
    def takes_latecomers(self) -> bool:
        return self.level <= self.structure.late_levels and not (self.over or self.early)

    @property
    def is_at_one_table(self) -> bool:
        return len(self.left) <= self.structure.seats

    @property
    def on_the_bubble(self) -> bool:
        paid = prizes.places_paid(len(self.entrants), self.structure.places_paid)
        return len(self.left) == paid + 1 and not self.takes_latecomers

    @property
    def deciders(self) -> tuple[int, ...]:
        """Who must all agree, to finish without a manager."""
        return tuple(p for p in excluding(self.left, *self.quitters) if not is_computer(p))

    @property
    def due_at(self) -> int:
        return min([self.levels.until, *(until for _, until in self.offers)])

    def place(self, player: int) -> int:
        """Of someone who is out. Those who went out alike have the same."""
        return 1 + len(self.left) + sum(out > self.outs[player] for out in self.outs.values())

    def is_placed(self, player: int) -> bool:
        """Whether nothing can change their place now."""
        may_change = self.may_rebuy or self.hand_for_hand or self.takes_latecomers
        return player in self.outs and not may_change

    def when_due(self) -> Self:
        if lapsed := [player for player, until in self.offers if until == self.due_at]:
            return replace(self, rebuys=excluding(self.rebuys, *lapsed))
        if self.levels.stop:
            return self.going_on()
        rebuys = self.rebuys if self.level < self.structure.rebuy_levels else self.may_rebuy
        rests = self.structure.has_break_after(self.level, len(self.entrants))
        return replace(self, levels=self.levels.next_level(break_first=rests), rebuys=rebuys)

    def paused(self) -> Self:
        return replace(self, levels=self.levels.stopped(Stop.PAUSE), offers=())

    def going_on(self) -> Self:
        return replace(self, levels=self.levels.going_on(), offers=())

    def resumed(self) -> Self:
        """Whoever was deciding on a rebuy gets their time afresh."""
        return replace(self, offers=())

    def with_rebuy(self, player: int) -> Self:
        outs = {other: out for other, out in self.outs.items() if other != player}
        rebuys = list(self.rebuys)
        rebuys.remove(player)
        return replace(self, outs=outs, rebuys=tuple(rebuys))._with_arrival(player)

    def with_latecomer(self, player: int) -> Self:
        rebuys = (*self.rebuys, *[player] * self.structure.rebuys)
        return replace(self, entrants=(*self.entrants, player), rebuys=rebuys)._with_arrival(player)

    def _with_arrival(self, player: int) -> Self:
        """A new stack changes everyone's share, so any agreement to finish lapses."""
        return replace(self, arriving=(*self.arriving, player), agreed=())

    def with_leaver(self, player: int) -> Self:
        """Their chips stay in, and are blinded off. Someone who is out gives up their rebuy."""
        if player in self.outs:
            return replace(self, rebuys=excluding(self.rebuys, player))
        return replace(self, leavers=including(self.leavers, player))

    def with_quitter(self, player: int) -> Self:
        quitters = self.quitters if player in self.outs else including(self.quitters, player)
        field = replace(self, quitters=quitters, rebuys=excluding(self.rebuys, player))
        return replace(field, agreed=excluding(self.agreed, player)).with_leaver(player)

    def direct(self, tables: Tables, now: int, secret: str) -> tuple[Self, Tables]:
        """`secret` is its host's, from which the final table's seats are drawn."""
        field, tables = self._take_out_the_busted(tables)
        field, tables = field._take_out_the_quitters(tables)
        field = replace(
            field,
            levels=field.levels.wound(now, field._level_seconds(tables)),
            # What was agreed was for those who were left then.
            agreed=field.agreed if field.left == self.left else (),
            early=field._why_early(tables),
        )
        if field.early:  # A new stack would be placed without being played.
            field = replace(field, rebuys=())
        in_hand = any(table.hand for table in tables.values())
        if field.hand_for_hand and not (in_hand or any(not t.hold for t in tables.values())):
            field = replace(field, hand_for_hand=False)
        decided = len(field.left) == 1 or all(map(is_computer, field.left))
        if decided and not field.may_rebuy:
            return replace(field, early=None)._finish(tables)
        if field.early is Early.STALLED or (field.early and not in_hand):
            return field._finish(tables)
        field = replace(field, last_chance=decided, offers=field._offers(now))
        tables = {number: field._informed(table) for number, table in tables.items()}
        if field.hand_for_hand:
            return field, {number: field._kept_back(table) for number, table in tables.items()}
        arriving = [Entrant(player, field.structure.stack) for player in field.arriving]
        tables = reseated(tables, arriving, field.structure, field._new_table)
        if (final := tables.get(0)) and final.name == "final" and not final.hands_dealt:
            order = draw_seats(Stream(secret, FINAL_SEED), len(field.entrants))
            tables[0] = final.reseated([field.entrants[at] for at in order])
        return replace(field, arriving=())._release(tables)

    def _offers(self, now: int) -> tuple[tuple[int, int], ...]:
        """Their time does not run during a pause or a break."""
        until, start = dict(self.offers), self.levels.until if self.levels.stop else now
        least = start + REBUY_SECONDS if self.levels.stop else 0
        return tuple((p, max(least, until.get(p, start + REBUY_SECONDS))) for p in self.may_rebuy)

    def _why_early(self, tables: Tables) -> Early | None:
        if any(table.has_stalled for table in tables.values()):
            return Early.STALLED
        all_agree = self.agreed and not excluding(self.deciders, *self.agreed)
        return self.early or (Early.AGREED if all_agree and not self.may_rebuy else None)

    def _level_seconds(self, tables: Tables) -> int:
        away = [player for table in tables.values() for player in table.away]
        deserted = all(map(is_computer, excluding(self.left, *away)))
        return DESERTED_LEVEL_SECONDS if deserted else self.structure.level_seconds

    def _new_table(self, number: int) -> TournamentTable:
        table = TABLE_FOR[self.structure.game](
            number=number,
            big_blind=0,
            big_ante=self.structure.big_ante,
            rebuy_price=self.rebuy_price,
        )
        return self._informed(table)

    def _take_out_the_busted(self, tables: Tables) -> tuple[Self, Tables]:
        """And pass on who has left, once they have a seat."""
        field, tables = self, dict(tables)
        for number, table in tables.items():
            if table.busted and not field.hand_for_hand:
                field = replace(field, hand=field.hand + 1)
            for player, stack in table.busted.items():
                field = replace(field, outs=field.outs | {player: Out(field.hand, stack)})
                table = table.without(player, Gone())
            for player in field.leavers:
                table = table.sent_away(player) if player in table.players else table
            tables[number] = table
        leavers = tuple(player for player in field.leavers if player in field.arriving)
        return replace(field, leavers=leavers), tables

    def _take_out_the_quitters(self, tables: Tables) -> tuple[Self, Tables]:
        """In the order that they asked, and never the last player."""
        field, tables = self, dict(tables)
        hands_are_void = any(table.has_stalled for table in tables.values())
        for player in excluding(self.quitters, *self.outs):
            seats = (number for number, table in tables.items() if player in table.players)
            number, stack = next(seats, None), self.structure.stack
            in_hand = number is not None and tables[number].in_round(player)
            if len(field.left) == 1 or (in_hand and not hands_are_void):
                continue
            if number is not None:
                stack = tables[number].stacks[player]
                tables[number] = tables[number].without(player, Gone())
            hand = field.hand + (not field.hand_for_hand)
            field = replace(
                field,
                hand=hand,
                outs=field.outs | {player: Out(hand, -len(field.left))},
                arriving=excluding(field.arriving, player),
                retired_chips=field.retired_chips + stack,
            )
        return replace(field, quitters=excluding(field.quitters, *field.outs)), tables

    def _informed(self, table: TournamentTable) -> TournamentTable:
        def news(player: int) -> Gone:
            place = self.place(player) if self.is_placed(player) else 0
            return Gone(player not in self.outs, place, dict(self.offers).get(player, 0))

        is_final = len(self.entrants) > self.structure.seats and (self.is_at_one_table or self.over)
        return replace(
            table,
            name="duel" if self.is_duel else "final" if is_final else "table",
            big_blind=big_blind(self.level),
            levels=self.levels,
            gone={player: news(player) for player in table.gone},
            offers=self.offers,
            agreed=self.agreed,
            quitters=tuple(player for player in self.quitters if player in table.players),
        )

    def _release(self, tables: Tables) -> tuple[Self, Tables]:
        playing = in_play(tables)
        most = max(len(table.players) for table in playing.values())
        breaking = len(playing) > self.structure.tables_for(len(self.left))
        bubble = self.on_the_bubble and len(playing) > 1
        hold_for_all = self._hold_for_all()
        together = bubble and not (hold_for_all or any(t.hand for t in playing.values()))

        def hold(table: TournamentTable) -> Hold | None:
            if hold_for_all:
                return hold_for_all
            if breaking or len(table.players) < max(2, most - 1):
                return Hold.PLAYERS
            return Hold.BUBBLE if bubble and not together else None

        held = {n: replace(t, hold=hold(t)) for n, t in playing.items() if not t.hand}
        field = replace(self, hand_for_hand=True, hand=self.hand + 1) if together else self
        return field, tables | held

    def _kept_back(self, table: TournamentTable) -> TournamentTable:
        """Hand for hand, a table that was told to deal may since have been stopped or deserted."""
        if table.hand:
            return table
        hold = Hold.BUBBLE if table.hold in (Hold.PAUSE, Hold.BREAK) else table.hold
        if not hold and len(table.players) < 2:
            hold = Hold.PLAYERS
        return replace(table, hold=self._hold_for_all() or hold)

    def _hold_for_all(self) -> Hold | None:
        if self.early:
            return Hold.FINISH
        if self.levels.stop:
            return Hold.PAUSE if self.levels.stop is Stop.PAUSE else Hold.BREAK
        return Hold.REBUY if self.last_chance else None

    def _finish(self, tables: Tables) -> tuple[Self, Tables]:
        """Those who are left are placed by their stacks. A hand that is cut short is void."""
        stacks = dict.fromkeys(self.arriving, self.structure.stack)
        stacks |= {p: stack for table in tables.values() for p, stack in table.stacks.items()}
        field = replace(
            self,
            outs=self.outs | {player: Out(self.hand + 1, stacks[player]) for player in self.left},
            icm_stacks=stacks if self.early and self.is_at_one_table else None,
            over=True,
            rebuys=(),
            offers=(),
            hand_for_hand=False,
        )
        closed = {}
        for number, table in tables.items():
            table = replace(table, hand=None, closing=True)
            for player in table.players:
                table = table.without(player, Gone())
            closed[number] = field._informed(table)
        return field, closed
