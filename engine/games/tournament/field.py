"""A tournament in play: its level, who is out, and when each table may deal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from engine.games.chance import Stream
from engine.games.kinds.table import excluding, including
from engine.games.kinds.terms import is_computer
from engine.games.tournament import structure
from engine.games.tournament.seating import Tables, draw_seats, in_play, reseated, tables_for
from engine.games.tournament.table import REBUY_SECONDS, Entrant, TournamentTable
from engine.games.tournament.wording import Gone, Hold

FINAL_SEED = "final table"
DESERTED_LEVEL_SECONDS = 60  # For one that begins with everyone away, or it would go on for hours.


class Out(NamedTuple):
    """A greater one has the better place."""

    hand: int  # On the bubble, the tables' hands have one number.
    stack: int  # As that hand began.


@dataclass(frozen=True, kw_only=True)
class Field:
    speed: str
    entrants: tuple[int, ...]
    outs: dict[int, Out]
    arriving: tuple[int, ...]  # To be seated with a new stack.
    rebuys: tuple[int, ...] = ()  # Who has one left.
    offers: tuple[tuple[int, int], ...] = ()  # Who is out and may rebuy, and until when.
    rebuy_price: int = 0
    leavers: tuple[int, ...] = ()  # Whose tables have yet to hear of it.
    level: int = 1
    level_ends: int = 0
    hand: int = 0
    hand_for_hand: bool = False  # The tables were told to deal together, and some still play.
    last_chance: bool = False  # It is over unless someone rebuys.
    over: bool = False

    @classmethod
    def drawn(cls, speed: str, entrants: Sequence[int], order: Sequence[int]) -> Self:
        seated = tuple(entrants[at] for at in order)
        return cls(speed=speed, entrants=tuple(entrants), outs={}, arriving=seated)

    @property
    def left(self) -> tuple[int, ...]:
        return excluding(self.entrants, *self.outs)

    @property
    def big_blind(self) -> int:
        return structure.big_blind(self.level)

    @property
    def may_rebuy(self) -> tuple[int, ...]:
        return tuple(player for player in self.rebuys if player in self.outs)

    @property
    def on_the_bubble(self) -> bool:
        return len(self.left) == len(structure.shares(len(self.entrants))) + 1

    @property
    def due_at(self) -> int:
        return min([self.level_ends, *(until for _, until in self.offers)])

    def place(self, player: int) -> int:
        """Of someone who is out. Those who went out alike have the same."""
        return 1 + len(self.left) + sum(out > self.outs[player] for out in self.outs.values())

    def is_placed(self, player: int) -> bool:
        """Whether nothing can change their place now."""
        return player in self.outs and not (self.may_rebuy or self.hand_for_hand)

    def when_due(self) -> Self:
        if lapsed := [player for player, until in self.offers if until == self.due_at]:
            return replace(self, rebuys=excluding(self.rebuys, *lapsed))
        rebuys = self.rebuys if self.level < structure.REBUY_LEVELS else self.may_rebuy
        return replace(self, level=self.level + 1, level_ends=0, rebuys=rebuys)

    def resumed(self) -> Self:
        """Whoever was deciding on a rebuy gets their time afresh."""
        return replace(self, offers=())

    def with_rebuy(self, player: int) -> Self:
        outs = {other: out for other, out in self.outs.items() if other != player}
        rebuys = excluding(self.rebuys, player)
        return replace(self, outs=outs, rebuys=rebuys, arriving=(*self.arriving, player))

    def with_leaver(self, player: int) -> Self:
        """Their chips stay in, and are blinded off. Someone who is out gives up their rebuy."""
        if player in self.outs:
            return replace(self, rebuys=excluding(self.rebuys, player))
        return replace(self, leavers=including(self.leavers, player))

    def direct(self, tables: Tables, now: int, secret: str) -> tuple[Self, Tables]:
        """`secret` is its host's, from which the final table's seats are drawn."""
        field, tables = self._take_out_the_busted(tables)
        field = replace(field, level_ends=field.level_ends or now + field._level_seconds(tables))
        if field.hand_for_hand and not any(t.hand or not t.hold for t in tables.values()):
            field = replace(field, hand_for_hand=False)
        decided = len(field.left) == 1 or all(map(is_computer, field.left))
        if decided and not field.may_rebuy:
            return field._finish(tables)
        until = dict(field.offers)
        offers = tuple(
            (player, until.get(player, now + REBUY_SECONDS)) for player in field.may_rebuy
        )
        field = replace(field, last_chance=decided, offers=offers)
        tables = {number: field._informed(table) for number, table in tables.items()}
        if field.hand_for_hand:
            return field, tables
        arriving = [Entrant(player, field._speed.stack) for player in field.arriving]
        tables = reseated(tables, arriving, field._new_table)
        if (final := tables.get(0)) and final.name == "final" and not final.hands_dealt:
            order = draw_seats(Stream(secret, FINAL_SEED), len(self.entrants))
            tables[0] = final.reseated([self.entrants[at] for at in order])
        return replace(field, arriving=())._release(tables)

    @property
    def _speed(self) -> structure.Speed:
        return structure.SPEEDS[self.speed]

    def _level_seconds(self, tables: Tables) -> int:
        away = [player for table in tables.values() for player in table.away]
        deserted = all(map(is_computer, excluding(self.left, *away)))
        return DESERTED_LEVEL_SECONDS if deserted else self._speed.level_seconds

    def _new_table(self, number: int) -> TournamentTable:
        several = len(self.entrants) > TournamentTable.max_players
        name = "duel" if self.speed == "duel" else "final" if several else "table"
        return self._informed(
            TournamentTable(number=number, name=name, big_blind=0, rebuy_price=self.rebuy_price)
        )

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
        return replace(
            field, leavers=tuple(p for p in field.leavers if p in field.arriving)
        ), tables

    def _informed(self, table: TournamentTable) -> TournamentTable:
        def news(player: int) -> Gone:
            place = self.place(player) if self.is_placed(player) else 0
            return Gone(player not in self.outs, place, dict(self.offers).get(player, 0))

        gone = {player: news(player) for player in table.gone}
        return replace(
            table,
            big_blind=self.big_blind,
            level_ends=self.level_ends,
            gone=gone,
            offers=self.offers,
        )

    def _release(self, tables: Tables) -> tuple[Self, Tables]:
        playing = in_play(tables)
        most = max(len(table.players) for table in playing.values())
        breaking = len(playing) > tables_for(len(self.left))
        bubble = self.on_the_bubble and len(playing) > 1
        together = bubble and not (self.last_chance or any(t.hand for t in playing.values()))

        def hold(table: TournamentTable) -> Hold | None:
            if self.last_chance:
                return Hold.REBUY
            if breaking or len(table.players) < most - 1:
                return Hold.PLAYERS
            return Hold.BUBBLE if bubble and not together else None

        held = {n: replace(t, hold=hold(t)) for n, t in playing.items() if not t.hand}
        field = replace(self, hand_for_hand=True, hand=self.hand + 1) if together else self
        return field, tables | held

    def _finish(self, tables: Tables) -> tuple[Self, Tables]:
        """Computers do not play on alone: they are placed by their stacks."""
        stacks = {p: stack for table in tables.values() for p, stack in table.stacks.items()}
        last = {player: Out(self.hand + 1, stacks[player]) for player in self.left}
        field = replace(
            self, outs=self.outs | last, over=True, rebuys=(), offers=(), hand_for_hand=False
        )
        closed = {}
        for number, table in tables.items():
            table = replace(table, hand=None, closing=True)
            for player in table.players:
                table = table.without(player, Gone())
            closed[number] = field._informed(table)
        return field, closed
