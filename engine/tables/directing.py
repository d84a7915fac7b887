"""Keeps a host and its tables in step. They are loaded together, and change in one commit."""

from collections.abc import Callable

from data.rows import ChallengeWait
from engine.games.kinds.host import (
    ACCEPTED,
    DECLINED,
    LAPSED,
    WITHDRAWN,
    Challenge,
    Host,
    HostedTable,
)
from engine.ledger.letters import write_errand
from engine.ledger.notices import Called
from engine.tables.live import LiveTables
from engine.tables.step import TableStep
from engine.words.durations import HOUR

WAIT_SECONDS = {DECLINED: HOUR, LAPSED: HOUR, WITHDRAWN: 600}
"""Before the same challenge. One that is withdrawn at once would be a ping nobody can decline."""


def with_its_group(
    step: TableStep, tables: LiveTables, was_stopped: Callable[[int], bool]
) -> list[TableStep]:
    """This step and all that follow from it, to be saved in this order.

    `was_stopped` says whether a table's clock has been stopped.
    """
    row, table = step.live.row, step.live.table
    in_hand = isinstance(table, HostedTable) and table.under_way and not table.has_stalled
    if not row.host_id or (in_hand and not row.closed):
        return [step]
    steps = [step, *map(TableStep, tables.beside(step.live))]
    host = next((each for each in steps if isinstance(each.live.table, Host)), None)
    if host and not row.closed:
        if isinstance(host.live.table, Host) and was_stopped(host.live.row.id):
            host.live.table = host.live.table.resumed()
        steps = [*_direct(host, [each for each in steps if each is not host]), host]
        ended = host.live.row.closed
    else:  # Without all of its tables, the game cannot be finished.
        ended = True
    for each in steps:
        if ended and not each.live.row.closed:
            each.void()
    if host:
        _note_answer(host)
    changed = (each for each in steps if each is step or _has_changed(each))
    return sorted(changed, key=lambda each: each is host)  # Its message links to theirs.


def _has_changed(step: TableStep) -> bool:
    return step.live.row.closed or not step.live.row.revision or step.live.table != step.before


def _direct(host: TableStep, steps: list[TableStep]) -> list[TableStep]:
    live, draft = host.live, host.live.draft
    seated_at = {player: step for step in steps for player in step.live.table.people}
    while not live.row.closed:
        assert isinstance(live.table, Host)
        open_ = {_number(step): step for step in steps if not step.live.row.closed}
        tables = {number: step.live.table for number, step in open_.items()}
        directed, wanted = live.table.direct(tables, draft.now, live.dealer)
        if (directed, wanted) == (live.table, tables):
            break
        for number, table in wanted.items():
            if number not in open_:
                place = (live.row.channel_id, live.row.parent_id)
                steps.append(TableStep.create(draft, table, *place, host_id=live.row.id))
            elif table != tables[number]:
                open_[number].become(table)
        host.become(directed)
    for step in steps:
        for player in () if step.live.row.closed or live.row.closed else step.live.table.people:
            if (was := seated_at.get(player)) is not step:
                call = Called(was.live.row.channel_id if was else 0)
                write_errand(draft, player, call, step.live.row.id)
    return steps


def _number(step: TableStep) -> int:
    assert isinstance(step.live.table, HostedTable)
    return step.live.table.number


def _note_answer(host: TableStep) -> None:
    """A challenge that is not taken up makes its challenger wait before the next."""
    table, draft = host.live.table, host.live.draft
    if not isinstance(table, Challenge) or (
        isinstance(host.before, Challenge) and host.before.answer
    ):
        return
    pair = (table.challenger, table.challenged)
    if table.answer in WAIT_SECONDS:
        draft.book.put(ChallengeWait(draft.guild.id, *pair, draft.now + WAIT_SECONDS[table.answer]))
    elif table.answer == ACCEPTED:
        draft.book.drop(ChallengeWait(draft.guild.id, *pair, 0))
        draft.book.drop(ChallengeWait(draft.guild.id, table.challenged, table.challenger, 0))
