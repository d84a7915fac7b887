"""Stores who sat where in a hand that can be replayed, their counts, and who showed their cards."""

from dataclasses import replace

from data.rows import HandCounts, PlayedHand, Round
from engine.games.kinds.capabilities import ShowsCards
from engine.games.kinds.cash import CashGame
from engine.games.kinds.counts import Mode
from engine.games.kinds.terms import Ending, Replay, is_computer
from engine.tables.live import LiveTable


def keep_hands(live: LiveTable, round_: Round, ending: Ending) -> Ending:
    """Returns the ending without its counts, which the table has no use for."""
    if not (replay := ending.replay):
        return ending
    unhosted = Mode.PRACTICE if live.table.own_chips else Mode.CASH
    mode = (Mode.TOURNAMENT if live.row.host_id else unhosted).value
    people = (player for player in replay.players if not is_computer(player))
    for player, counts in zip(people, replay.counts, strict=True):
        live.draft.book.put(_row(live, round_.id, replay, player))
        key = (round_.season_id, player, round_.game, mode, round_.id)
        live.draft.book.append(HandCounts(*key, round_.at, counts.unvalued > 0, False, 0, *counts))
    return replace(ending, replay=Replay(replay.players, replay.record))


def show_cards(live: LiveTable, user_id: int) -> None:
    """In the last round's result, and from now on in its replay and its proof."""
    table, recap = live.table, live.stored.recap
    assert isinstance(table, ShowsCards)
    assert recap
    ending = recap.ending
    assert ending.replay
    shares = (
        table.once_shown(s, ending.cards) if s.player == user_id else s for s in ending.shares
    )
    _keep(live, replace(ending, shares=tuple(shares)))
    live.draft.book.put(_row(live, recap.round_id, ending.replay, user_id)._replace(shown=True))


def let_go(live: LiveTable) -> None:
    """Once the next round has begun, the table has no more use for the last one's record."""
    if (recap := live.stored.recap) and recap.ending.replay:
        _keep(live, replace(recap.ending, replay=None))


def _keep(live: LiveTable, ending: Ending) -> None:
    assert live.stored.recap
    live.stored = replace(live.stored, recap=replace(live.stored.recap, ending=ending))


def _row(live: LiveTable, round_id: int, replay: Replay, user_id: int) -> PlayedHand:
    row, seat = live.row, replay.players.index(user_id)
    private = isinstance(live.table, CashGame) and live.table.party.is_private
    place = (row.id, row.host_id, private)
    return PlayedHand(round_id, user_id, row.guild_id, seat, replay.record, *place)
