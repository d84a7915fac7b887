"""Writes the admin log, and orders each line's copy to the server's `log_channel`."""

from typing import Any

from data.records import LogLine
from data.rows import THE_BOT, LogEntry
from data.storage import Records
from engine.ledger.changes import Change
from engine.ledger.draft import Draft
from engine.ledger.letters import write_errand
from engine.ledger.notices import CopyLog, decode_task
from engine.request import Person, Request
from engine.words.durations import DAY
from engine.words.errors import Refusal
from engine.words.phrases import to_row
from engine.words.text import Number, Text, counted

MAX_REASON = 200
REPORT = "report"


def check_reason(reason: str) -> str:
    if len(reason) > MAX_REASON:
        raise Refusal(
            counted(
                "A reason has at most {n} character; yours has {length}.",
                "A reason has at most {n} characters; yours has {length}.",
                MAX_REASON,
                length=Number(len(reason)),
            )
        )
    return reason.replace("\0", "")  # PostgreSQL cannot store one.


def record(
    draft: Draft,
    request: Request,
    action: str,
    before: Text,
    after: Text,
    reason: str = "",
    target: Person | None = None,
    *,
    also_to: int | None = None,
    **facts: Any,
) -> Change:
    """`also_to` is a channel that the log is being taken from. `facts` go into the `Change`."""
    target_id, target_name = (target.id, target.name) if target else (0, "")
    what = (action, target_id, to_row(before), to_row(after), check_reason(reason))
    entry = LogEntry(draft.guild.id, draft.now, request.user.id, *what)
    _append(draft, entry, also_to)
    return Change(LogLine(entry, request.user.name, target_name), draft.settings, **facts)


def report(draft: Draft, what: Text) -> None:
    """A line from the bot itself."""
    _append(draft, LogEntry(draft.guild.id, draft.now, THE_BOT, REPORT, 0, "", to_row(what), ""))


async def report_trouble(draft: Draft, records: Records, what: Text) -> None:
    """The same trouble is reported once a day, however often it is met."""
    last = await records.last_logged(draft.guild.id, REPORT, to_row(what))
    if not (last and last.at <= draft.now < last.at + DAY):
        report(draft, what)


async def drop_copies_naming(draft: Draft, records: Records, user_id: int) -> None:
    """For an erasure: a copy that has yet to be posted is not."""
    for letter in await records.errands(draft.guild.id):
        task = decode_task(letter.notice)
        if isinstance(task, CopyLog) and user_id in (task.entry.admin_id, task.entry.target_id):
            draft.book.drop(letter)


def _append(draft: Draft, entry: LogEntry, also_to: int | None = None) -> None:
    draft.book.append(entry)
    for channel_id in filter(None, {draft.settings.log_channel, also_to}):
        write_errand(draft, 0, CopyLog(channel_id, entry))
