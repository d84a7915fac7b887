"""Stores a poker night's results, in the commit that pays its tournament."""

from data.rows import NightResult, PlayedNight
from engine.games.kinds.host import Host
from engine.games.kinds.terms import Ending, is_computer
from engine.tables.live import LiveTable


def record_if_a_night(live: LiveTable, round_id: int, ending: Ending) -> None:
    """The calendar then files it in a season, moves its role and has the standings posted."""
    draft, table = live.draft, live.table
    if not (isinstance(table, Host) and table.evening_of):
        return
    night_id, name = table.evening_of
    key, entrants = (draft.guild.id, draft.now, night_id), len(ending.shares)
    draft.book.put(PlayedNight(*key, name, live.row.channel_id, round_id, entrants))
    for share in ending.shares:
        if not is_computer(share.player):
            draft.book.put(NightResult(*key, share.player, share.place))
    draft.outbox.wake_calendar()
