"""A guessing match: everyone guesses at the same draws, in secret."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from engine.errors import Refusal
from engine.games.guess import SIDES, Events, Prop
from engine.games.tables.base import JOIN, LEAVE, READY, Table, excluding, not_now, omitting
from engine.games.tables.terms import (
    Dealer,
    Ending,
    Felt,
    Move,
    Mover,
    Option,
    Pace,
    Place,
    Share,
    Wait,
)
from engine.text import count

MAX_DRAWS = 10


@dataclass(frozen=True, kw_only=True)
class GuessTable(Table):
    key = tally = "guess"
    max_players = 25
    takes_chips = False
    secret_moves = ("guess",)

    prop: Prop
    draws: int
    draw: int = 0  # From 1 during a match.
    guesses: dict[int, Events] = field(default_factory=dict)
    scores: dict[int, int] = field(default_factory=dict)
    called: bool = False  # Someone has joined since the last match, so the clock runs.

    def __post_init__(self) -> None:
        if not 1 <= self.draws <= MAX_DRAWS:
            raise Refusal(f"A match has 1 to {MAX_DRAWS} rounds.")

    @property
    def under_way(self) -> bool:
        return self.draw > 0

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        table = self if self.closing and mover.id in self.players else self.seat(mover.id)
        match move.action:
            case "join":
                return replace(table, called=True)
            case "ready" if not self.under_way:
                return replace(table.set_ready(mover.id), called=True)
            case "guess" if self.under_way:
                if mover.id in self.guesses:
                    raise Refusal(f"You already guessed {self.prop.name(self.guesses[mover.id])}.")
                return replace(
                    table, guesses=self.guesses | {mover.id: self.prop.parse(move.words)}
                )
        raise not_now()

    def _awaited(self) -> tuple[int, ...]:
        return excluding(self.players, *self.guesses)

    def proceed(self, dealer: Dealer) -> Self:
        if self.under_way:
            return self if self._awaited() else self._reveal(dealer)
        return self._start() if self.players and not self.unready else self

    def timeout(self, dealer: Dealer) -> Self:
        return self._reveal(dealer) if self.under_way else self._start()

    def _start(self) -> Self:
        return replace(self.next_turn(), draw=1, scores={})

    def _reveal(self, dealer: Dealer) -> Self:
        thrown = self.prop.throw(dealer())
        events = tuple(game.last_event for game in thrown)
        earned = {player: self.prop.score(thrown, guess) for player, guess in self.guesses.items()}
        shares = tuple(
            Share(player, points=points, note=f"guessed {self.prop.name(self.guesses[player])}")
            for player, points in earned.items()
        )
        over = self.draw == self.draws or self.closing or not self.guesses
        table = replace(
            self,
            draw=0 if over else self.draw + 1,
            guesses={},
            scores={p: self.scores.get(p, 0) + earned.get(p, 0) for p in self.players},
            called=False,
        )
        headline = f"Draw {self.draw} of {self.draws}: {self.prop.name(events)}"
        return table.finish(Ending(headline, self.prop.recipe, events, shares))

    def stakes(self) -> Mapping[int, int]:
        return {}

    def in_round(self, player: int) -> bool:
        return player in self.guesses

    def unseat(self, player: int) -> Self:
        return replace(super().unseat(player), scores=omitting(self.scores, player))

    def wait(self) -> Wait:
        if self.under_way:
            return Wait("guesses", Pace.TURN, self._awaited())
        if self.called and self.players:
            return Wait("everyone to be ready", Pace.TURN, self.unready)
        return Wait("a rematch" if self.scores else "players", Pace.IDLE)

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        if not self.under_way:
            return JOIN, READY, LEAVE
        if self.prop.kind == "coin":
            return *(Option("guess", side.capitalize(), side) for side in SIDES), LEAVE
        asks = ("suit", "rank") if self.prop.kind == "card" else ("face",)
        return Option("guess", "Guess", asks=asks), LEAVE

    def felt(self) -> Felt:
        best = max(self.scores.values(), default=0)

        def note(player: int) -> str:
            if not self.under_way and player not in self.scores:
                return ""
            score = self.scores.get(player, 0)
            won = not self.under_way and 0 < score == best
            status = ", has guessed" if player in self.guesses else ", winner 🏆" if won else ""
            return f"{count(score, 'point')}{status}"

        thing = (
            f"a die of {self.prop.faces:,}" if self.prop.kind == "die" else f"a {self.prop.kind}"
        )
        stage = f"Draw {self.draw} of {self.draws}" if self.draw else count(self.draws, "draw")
        facts = [f"{stage}: guess {thing}"]
        if self.scores and not self.under_way:
            facts.append("Final scores:" if best else "Nobody scored, so nobody won.")
        leaders_first = sorted(self.players, key=lambda player: -self.scores.get(player, 0))
        return Felt(tuple(facts), tuple(Place(p, note=note(p)) for p in leaders_first))

    def private(self, mover: Mover, dealer: Dealer) -> str:
        if mover.id in self.guesses:
            return f"You guessed {self.prop.name(self.guesses[mover.id])}."
        return "You are in the match."
