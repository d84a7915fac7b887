"""One solo round, from stake to payout."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from data.rows import Account, Result
from engine import batches
from engine.amounts import Amount
from engine.desk import Desk
from engine.errors import Broke, Refusal
from engine.games.solo import SoloGame
from engine.request import Request
from engine.settings import Settings
from engine.tallies import Visit
from engine.text import money

D = TypeVar("D")


@dataclass(frozen=True, slots=True)
class Played(Generic[D]):
    detail: D
    result: Result
    account: Account  # As the round left it.
    settings: Settings
    ended_visit: Visit | None


def _stake(desk: Desk, game: SoloGame[D], bet: Amount | None, free: int) -> int:
    if game.price is None:
        assert bet, "a game without a fixed price needs a bet"
        return desk.settings.limits.stake(bet, free)
    if free < game.price:
        refusal = Broke if free < desk.settings.min_bet else Refusal
        raise refusal(f"That costs {money(game.price)}, and you have {money(free)} free.")
    return game.price


def play(
    desk: Desk, request: Request, game: SoloGame[D], bet: Amount | None, batch_size: int
) -> Played[D]:
    user_id = request.user.id
    desk.admit(request, game.key)
    stake = _stake(desk, game, bet, desk.account(user_id).free)

    # Nothing below refuses, so an outcome that has been drawn is always played.
    player = batches.with_secrets(desk.player(user_id), desk.entropy, batch_size)
    inputs = (player.secret, player.seed, player.counter)
    outcome = game.play(stake, desk.entropy.chance(*inputs), desk.settings)
    desk.book.put(batches.after_round(player, desk.entropy, batch_size))

    result = desk.settle(
        desk.open_round(game.key, outcome.draw, *inputs, owner_id=user_id),
        user_id,
        stake=stake,
        payout=outcome.payout,
        points=outcome.points,
        note=outcome.note,
    )
    visit = desk.end_visit_if_broke(user_id, game.key)
    return Played(outcome.detail, result, desk.account(user_id), desk.settings, visit)
