"""What is open to one player in one channel just now, for the front door."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from data.rows import Account
from engine.games.catalogue import GAMES
from engine.ledger.admission import is_manager, is_too_new, objection_to, require_no_break_or_ban
from engine.ledger.draft import Draft
from engine.ledger.runner import Ledger
from engine.players.bank import daily_chips, next_daily
from engine.request import Request
from engine.settings import Settings
from engine.words.amounts import Amount
from engine.words.errors import Refusal
from engine.words.text import NOTHING, Text

QUICK_GAMES = ("slots", "blackjack", "poker", "craps", "hilo")
"""Those that need only a stake. The first that the player can play is offered."""
QUICK_STAKE = 5


class QuickGame(NamedTuple):
    game: str
    stake: int


@dataclass(frozen=True)
class Prospects:
    account: Account
    settings: Settings
    manages: bool
    barred: Text  # Their break or their ban, if they have one.
    games: tuple[str, ...]  # Those that they may start in this channel.
    play_in: tuple[int, ...]  # The channels for games, unless this is one of them.
    quick: QuickGame | None
    daily_due: bool
    next_daily: int  # When the next daily chips come, if they have had today's.
    broke: bool
    too_new: bool  # For free chips and the contest.


class Entrance:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def prospects(self, request: Request) -> Prospects:
        async with self._ledger.read_for(request) as (draft, _):
            user_id, here = request.user.id, (request.channel_id, request.parent_id)
            account, channels = draft.account(user_id), draft.settings.channels or ()
            barred = _refusal(require_no_break_or_ban, draft, user_id)
            games = tuple(g for g in GAMES if not (barred or objection_to(draft, g, *here)))
            return Prospects(
                account=account,
                settings=draft.settings,
                manages=is_manager(draft, request),
                barred=barred,
                games=games,
                play_in=() if set(here) & set(channels) else channels,
                quick=_quick_game(draft.settings, games, account.free),
                daily_due=not _refusal(daily_chips, draft, user_id),
                next_daily=next_daily(draft, user_id),
                broke=account.total < draft.settings.min_bet,
                too_new=is_too_new(draft, user_id),
            )


def _refusal(check: Callable[[Draft, int], object], draft: Draft, user_id: int) -> Text:
    try:
        check(draft, user_id)
    except Refusal as refusal:
        return refusal.text
    return NOTHING


def _quick_game(settings: Settings, games: tuple[str, ...], free: int) -> QuickGame | None:
    bet = Amount(max(settings.min_bet, min(QUICK_STAKE, settings.max_bet or QUICK_STAKE, free)))
    for key in (key for key in QUICK_GAMES if key in games):
        try:
            if solo := GAMES[key].solo:
                return QuickGame(key, solo().stake(bet, free, settings.house_rules))
            return QuickGame(key, settings.limits.stake(bet, free))
        except Refusal:
            continue
    return None
