"""What an admin is asked before an import, and is given after one or an export."""

from dataclasses import replace
from heapq import nlargest
from typing import NamedTuple

import discord

from bot.outbound.names import literal
from bot.views.message import LOSS, Message, Upload, card, note
from engine.imports import Balance, Balances
from engine.services.changes import Change
from engine.services.transfers import Before, Imported, Sheets
from engine.text import count, money

RICHEST_SHOWN, SEATED_SHOWN = 5, 3


class Sample(NamedTuple):
    """Some of a file's ids, looked up in the server."""

    size: int
    members: dict[int, str] | None  # Their names. None if Discord did not answer.


def _with_sheets(text: str, name: str, sheets: Sheets) -> Message:
    text += " To edit them in a spreadsheet, open the `.xlsx`, which keeps ids whole."
    workbook = Upload(f"{name}.xlsx", sheets.xlsx)
    return replace(note(text), upload=Upload(f"{name}.csv", sheets.csv), more_uploads=[workbook])


def exported(sheets: Sheets) -> Message:
    return _with_sheets("This season's bankrolls and tallies.", "bankrolls", sheets)


def _name(row: Balance, before: Before | None) -> str:
    old = before.rows.get(row.user_id) if before else None
    return literal(old.name if old else "") or literal(row.name) or str(row.user_id)


def _line(row: Balance, before: Before | None) -> str:
    old = before.rows.get(row.user_id) if before else None
    now = f" (now {money(old.bankroll + old.at_tables)})" if old else ""
    return f"{_name(row, before)} · {money(row.chips)}{now}"


def _seated(balances: Balances, before: Before) -> list[str]:
    """Chips at a table stay there, so these players end above the file's figure."""
    over = [
        (row, old.at_tables)
        for row in balances.rows
        if (old := before.rows.get(row.user_id)) and old.at_tables > row.chips
    ]
    lines = [
        f"⚠️ {_name(row, before)} keeps {money(held)} that is at a table,"
        f" though the file says {money(row.chips)}."
        for row, held in over[:SEATED_SHOWN]
    ]
    rest = over[SEATED_SHOWN:]
    return [*lines, f"⚠️ The same goes for {len(rest):,} more."] if rest else lines


def _found(sample: Sample, players: int) -> str:
    if sample.members is None:
        return "⚠️ Discord did not say which of these ids are members here. Check a few yourself."
    found, which = len(sample.members), "" if sample.size == players else " sampled"
    line = f"Found in this server: {found} of {count(sample.size, 'id')}{which}."
    if 2 * found < sample.size:
        return f"⚠️ {line} The rest have left, or the file's ids are wrong."
    return line


def ask_import(
    balances: Balances, before: Before | None = None, sample: Sample | None = None
) -> discord.Embed:
    rows = balances.rows
    total = sum(row.chips for row in rows)
    lines = [
        f"**{count(len(rows), 'player')}** with **{money(total)}** in all, from {balances.source}."
    ]
    if before:
        had = sum(old.bankroll + old.at_tables for old in before.rows.values())
        new = f", counting the starting bankroll for {before.newcomers:,} without one"
        lines.append(f"They now have {money(had)}{new if before.newcomers else ''}.")
    if sample:
        lines.append(_found(sample, len(rows)))
    richest = nlargest(RICHEST_SHOWN, rows, key=lambda row: row.chips)
    lines += ["", *(_line(row, before) for row in richest)]
    lines += ["", *(f"⚠️ {said}" for said in balances.notes)]
    lines += _seated(balances, before) if before else []
    lines.append("Their bankrolls are replaced by these. Nobody else's changes.")
    return card("Import these balances?", lines, colour=LOSS)


def imported(change: Change) -> Message:
    return note(f"Imported {change.line.entry.after}.")


def still_importing() -> Message:
    return note(
        "The import is accepted, but was interrupted. It will finish by itself, with every row."
        " Do not import the file again."
    )


def outcome(done: Imported, balances: Balances) -> Message:
    lines = [(imported(done.change) if done.finished else still_importing()).content]
    if not done.before:
        return note("\n".join([*lines, "⚠️ The old balances could not be read."]))
    lines += _seated(balances, done.before)
    if not done.sheets:
        return note("\n".join(lines))
    lines.append("To put the old balances back, import either `old-balances` file.")
    return _with_sheets("\n".join(lines), "old-balances", done.sheets)
