"""Keeps a host and its tables in step. They are loaded together, and change in one commit."""

from collections.abc import Callable

from data.rows import ChallengeWait
from engine.ledger.notices import Called
from engine.games.kinds.host import (
    ACCEPTED,
    DECLINED,
    LAPSED,
    WITHDRAWN,
    Challenge,
    Host,
    HostedTable,
)
from engine.tables.step import TableStep
from engine.words.durations import HOUR

WAIT_SECONDS = {DECLINED: HOUR, LAPSED: HOUR, WITHDRAWN: 600}
"""Before the same challenge. One that is withdrawn at once would be a ping nobody can decline."""


def with_its_group(step: TableStep, was_stopped: Callable[[int], bool]) -> list[TableStep]:
    """This step and all that follow from it, to be saved in this order.

    `was_stopped` says whether a table's clock has been.
    """
    if not step.row.host_id or (step.table.hosted and step.table.under_way and not step.row.closed):
        return [step]
    others = (row for row in step.group_rows() if row.id != step.row.id)
    steps = [step, *(TableStep(step.draft, row) for row in others)]
    host = next((each for each in steps if isinstance(each.table, Host)), None)
    if host and not step.row.closed:
        if isinstance(host.table, Host) and was_stopped(host.row.id):
            host.table = host.table.resumed()
        steps = [*_direct(host, [each for each in steps if each is not host]), host]
        ended = host.row.closed
    else:  # Without all of its tables, the game cannot be finished.
        ended = True
    for each in steps:
        if ended and not each.row.closed:
            each.void()
    if host:
        _note_answer(host)
    changed = (s for s in steps if s is step or s.row.closed or s.is_new or s.table != s.loaded)
    return sorted(changed, key=lambda each: each is host)  # Its message links to theirs.


def _direct(host: TableStep, steps: list[TableStep]) -> list[TableStep]:
    seated_at = {player: step for step in steps for player in step.table.people}
    while not host.row.closed:
        assert isinstance(host.table, Host)
        open_ = {_number(step): step for step in steps if not step.row.closed}
        tables = {number: step.table for number, step in open_.items()}
        directed, wanted = host.table.direct(tables, host.draft.now, host.dealer)
        if (directed, wanted) == (host.table, tables):
            break
        for number, table in wanted.items():
            if number not in open_:
                steps.append(TableStep.create_beside(host, table))
            elif table != tables[number]:
                open_[number].become(table)
        host.become(directed)
    for step in steps:
        for player in () if step.row.closed or host.row.closed else step.table.people:
            if (was := seated_at.get(player)) is not step:
                call = Called(was.row.channel_id if was else 0)
                host.draft.write_errand(player, call, step.row.id)
    return steps


def _number(step: TableStep) -> int:
    assert isinstance(step.table, HostedTable)
    return step.table.number


def _note_answer(host: TableStep) -> None:
    table, book, guild_id = host.table, host.draft.book, host.row.guild_id
    if not isinstance(table, Challenge) or _had_an_answer(host):
        return
    pair = (table.challenger, table.challenged)
    if table.answer in WAIT_SECONDS:
        book.put(ChallengeWait(guild_id, *pair, host.draft.now + WAIT_SECONDS[table.answer]))
    elif table.answer == ACCEPTED:
        book.drop(ChallengeWait(guild_id, *pair, 0))
        book.drop(ChallengeWait(guild_id, table.challenged, table.challenger, 0))


def _had_an_answer(host: TableStep) -> bool:
    return isinstance(host.loaded, Challenge) and bool(host.loaded.answer)
