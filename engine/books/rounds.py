"""One solo round, from stake to payout."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from data.rows import Account, Result
from engine.amounts import Amount
from engine.books.draft import Draft
from engine.books.tallies import Visit
from engine.errors import Broke, Refusal
from engine.fairness import batches
from engine.games.kinds.solo import SoloGame
from engine.request import Request
from engine.settings import Settings
from engine.text import NOTHING, Chips, Text

D = TypeVar("D")


@dataclass(frozen=True, slots=True)
class Played(Generic[D]):
    detail: D
    result: Result
    account: Account  # As the round left it.
    settings: Settings
    ended_visit: Visit | None
    note: Text = NOTHING


def _stake(draft: Draft, game: SoloGame[D], bet: Amount | None, free: int) -> int:
    if game.price is None:
        assert bet, "a game without a fixed price needs a bet"
        return draft.settings.limits.stake(bet, free)
    if free < game.price:
        refusal = Broke if free < draft.settings.min_bet else Refusal
        raise refusal(
            Text(
                "That costs {price}, and you have {free} free.",
                price=Chips(game.price),
                free=Chips(free),
            )
        )
    return game.price


def play(
    desk: Draft, request: Request, game: SoloGame[D], bet: Amount | None, batch_size: int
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
        note=outcome.summary or outcome.note,
    )
    visit = desk.end_visit_if_broke(user_id, game.key)
    account, told = desk.account(user_id), result._replace(note=outcome.note)
    return Played(outcome.detail, told, account, desk.settings, visit, outcome.note)
