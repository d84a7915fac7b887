"""A guessing match: everyone guesses at the same draws, in secret."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

from engine.games.dealer import Dealer
from engine.games.frozen import replace
from engine.games.guess.rules import Events, Prop
from engine.games.kinds.gathering import LAST_CALL, GatheringTable
from engine.games.kinds.table import (
    EVERYONE_READY,
    JOIN,
    LEAVE,
    READY,
    Table,
    excluding,
    not_now,
    omitting,
)
from engine.games.kinds.terms import (
    Ending,
    Felt,
    Move,
    MoveIs,
    Mover,
    Option,
    Pace,
    Place,
    Share,
    Wait,
)
from engine.words.errors import Refusal
from engine.words.phrases import phrase
from engine.words.text import NOTHING, Number, Text, counted, joined

MAX_DRAWS = 10


@phrase("guess.draw")
def _drawn(draw: int, draws: int, outcome: Text) -> Text:
    return Text("Draw {draw} of {draws}: {outcome}", draw=draw, draws=draws, outcome=outcome)


@phrase("guess.guessed")
def _guessed(guess: Text) -> Text:
    return Text("guessed {guess}", guess=guess)


def _task(prop: Prop) -> Text:
    if prop.kind == "die":
        return Text("guess a die of {faces}", faces=Number(prop.faces))
    return Text("guess a coin") if prop.kind == "coin" else Text("guess a card")


@lru_cache(maxsize=256)  # Most seats have the same few, at every table.
def _note(score: int, has_guessed: bool, has_won: bool) -> Text:
    state = Text("has guessed") if has_guessed else Text("winner 🏆") if has_won else NOTHING
    return joined(", ", (counted("{n} point", "{n} points", score), state))


@dataclass(frozen=True, kw_only=True)
class GuessTable(GatheringTable):
    key = counts_as = "guess"
    max_players = 25
    moves = {**Table.moves, "guess": MoveIs.SECRET}

    prop: Prop
    draws: int
    draw: int = 0  # From 1 during a match.
    guesses: dict[int, Events] = field(default_factory=dict)
    scores: dict[int, int] = field(default_factory=dict)
    called: bool = False  # Someone has joined since the last match, so the clock runs.
    winning_score: int = 0  # Of the last match, kept for when its winner leaves.

    def __post_init__(self) -> None:
        if not 1 <= self.draws <= MAX_DRAWS:
            raise Refusal("A match has 1 to {most} rounds.", most=MAX_DRAWS)

    @property
    def under_way(self) -> bool:
        return self.draw > 0

    @property
    def can_start(self) -> bool:
        return self.called and bool(self.players)

    def reopen(self, player: int, build: Callable[[], Self]) -> Self:
        """Not under someone else who is ready for the match that is on offer."""
        if self.under_way or excluding(self.ready, player):
            return self
        new = build()
        if (new.prop, new.draws) == (self.prop, self.draws):
            return self
        return replace(new, turn=self.turn + 1, players=self.players)

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        table = self if self.closing and mover.id in self.players else self.seat(mover.id)
        match move.action:
            case "join":
                return replace(table, called=True)
            case "ready" if not self.under_way:
                return replace(table.set_ready(mover.id), called=True)
            case "guess" if self.under_way:
                if mover.id in self.guesses:
                    raise Refusal("You already guessed {guess}.", guess=self._guess_of(mover.id))
                return replace(
                    table, guesses=self.guesses | {mover.id: self.prop.parse(move.words)}
                )
        raise not_now()

    def _guess_of(self, player: int) -> Text:
        return self.prop.name(self.guesses[player])

    def _yet_to_guess(self) -> tuple[int, ...]:
        return excluding(self.players, *self.guesses)

    def proceed(self, dealer: Dealer) -> Self:
        if self.under_way:
            return self if self._yet_to_guess() else self._reveal(dealer)
        return self.gather()

    def timeout(self, dealer: Dealer) -> Self:
        return self._reveal(dealer) if self.under_way else self._start()

    def _start(self) -> Self:
        return replace(self.next_turn(), draw=1, scores={}, winning_score=0)

    def _reveal(self, dealer: Dealer) -> Self:
        thrown = self.prop.throw(dealer.chance())
        events = tuple(game.last_event for game in thrown)
        earned = {player: self.prop.score(thrown, guess) for player, guess in self.guesses.items()}
        over = self.draw == self.draws or self.closing or not self.guesses
        table = replace(
            self,
            draw=0 if over else self.draw + 1,
            guesses={},
            scores={p: self.scores.get(p, 0) + earned.get(p, 0) for p in self.players},
            called=False,
        )
        winners = table._winners()
        named = winners if winners <= earned.keys() else ()  # The heading names all, or none.
        shares = tuple(
            Share(p, points=points, note=_guessed(self._guess_of(p)), winner=p in named)
            for p, points in earned.items()
        )
        headline = _drawn(self.draw, self.draws, self.prop.name(events))
        return table.finish(Ending(headline, self.prop.recipe, events, shares))

    def _best(self) -> int:
        """The score that won the last match, or 0."""
        return 0 if self.under_way else max((self.winning_score, *self.scores.values()))

    def _winners(self) -> set[int]:
        best = self._best()
        return {player for player, score in self.scores.items() if 0 < score == best}

    def stakes(self) -> Mapping[int, int]:
        return {}

    def in_round(self, player: int) -> bool:
        return player in self.guesses

    def unseat(self, player: int) -> Self:
        scores = omitting(self.scores, player)
        return replace(super().unseat(player), scores=scores, winning_score=self._best())

    def wait(self) -> Wait:
        if self.under_way:
            return Wait(Text("Waiting for guesses"), Pace.TURN, self._yet_to_guess())
        if self.can_start:
            return LAST_CALL if self.last_call else Wait(EVERYONE_READY, Pace.TURN, self.unready)
        what = Text("Waiting for a rematch") if self.scores else Text("Waiting for players")
        return Wait(what, Pace.IDLE)

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        leave = LEAVE._replace(row=1)
        if not self.under_way:
            return JOIN, READY, leave
        if self.prop.kind == "coin":
            return (
                Option("guess", Text("Heads"), "heads"),
                Option("guess", Text("Tails"), "tails"),
                leave,
            )
        asks = ("suit", "rank") if self.prop.kind == "card" else ("face",)
        return Option("guess", Text("Guess"), asks=asks), leave

    def felt(self) -> Felt:
        best, winners = self._best(), self._winners()

        def place(player: int) -> Place:
            if not self.under_way and player not in self.scores:
                return Place(player)
            note = _note(self.scores.get(player, 0), player in self.guesses, player in winners)
            return Place(player, note=note, brief=note)

        stage = counted("{n} draw", "{n} draws", self.draws)
        if self.draw:
            stage = Text("Draw {draw} of {draws}", draw=self.draw, draws=self.draws)
        facts = [joined(": ", (stage, _task(self.prop)))]
        if best and not winners:
            left = counted(
                "The winner, with {n} point, has left.",
                "The winner, with {n} points, has left.",
                best,
            )
            facts.append(left)
        if self.scores and not self.under_way:
            facts.append(Text("Final scores:") if best else Text("Nobody scored, so nobody won."))
        leaders_first = sorted(self.players, key=lambda player: -self.scores.get(player, 0))
        return Felt(tuple(facts), tuple(map(place, leaders_first)))

    def private(self, mover: Mover, dealer: Dealer) -> Text:
        if mover.id in self.guesses:
            return Text("You guessed {guess}.", guess=self._guess_of(mover.id))
        return Text("You are in the match.")
