"""One solo round, from stake to payout."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from data.rows import Account, Result, Round
from engine.fairness import batches
from engine.games.kinds.solo import HouseRules, Outcome, SoloGame
from engine.ledger.admission import admit
from engine.ledger.draft import Draft
from engine.ledger.letters import tell_unless_shown
from engine.ledger.notices import VisitEnded
from engine.ledger.results import end_visit_if_broke, open_round, settle
from engine.ledger.tallies import Visit
from engine.request import Request
from engine.settings import Settings
from engine.words.amounts import Amount
from engine.words.text import Text

D = TypeVar("D")


@dataclass(frozen=True, slots=True)
class Played(Generic[D]):
    detail: D
    result: Result
    account: Account  # As the round left it.
    settings: Settings
    ended_visit: Visit | None
    note: Text


def draw_round(
    draft: Draft, user_id: int, game: SoloGame[D], stake: int, rules: HouseRules, batch_size: int
) -> tuple[Round, Outcome[D]]:
    """From the player's batch. Nothing may refuse after this: a known outcome is always played."""
    player = batches.with_secrets(draft.player(user_id), draft.entropy, batch_size)
    inputs = (player.secret, player.seed, player.counter)
    outcome = game.play(stake, draft.entropy.chance(*inputs), rules)
    draft.book.put(batches.after_round(player, draft.entropy, batch_size))
    return open_round(draft, game.key, outcome.draw, *inputs, owner_id=user_id), outcome


def play(
    draft: Draft, request: Request, game: SoloGame[D], bet: Amount | None, batch_size: int
) -> Played[D]:
    user_id = request.user.id
    admit(draft, request, game.key)
    rules = draft.settings.house_rules
    stake = game.stake(bet, draft.account(user_id).free, rules)
    round_, outcome = draw_round(draft, user_id, game, stake, rules, batch_size)
    result = settle(
        draft,
        round_,
        user_id,
        stake=stake,
        payout=outcome.payout,
        points=outcome.points,
        note=outcome.summary or outcome.note,
    )
    draft.outbox.round_in_reply = round_.id
    if visit := end_visit_if_broke(draft, user_id, game.key):
        tell_unless_shown(draft, user_id, VisitEnded(visit))
    return Played(
        outcome.detail, result, draft.account(user_id), draft.settings, visit, outcome.note
    )
