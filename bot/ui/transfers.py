"""What an admin is asked before an import, and is given after one or an export."""

from dataclasses import replace
from heapq import nlargest
from typing import NamedTuple

from bot.locales.names import plain
from bot.ui.message import LOSS, Card, Message, Upload, card, note
from engine.admin.transfers import Before, Imported, Sheets
from engine.imports import Balance, Balances
from engine.ledger.changes import Change
from engine.words.text import NOTHING, Chips, Code, Name, Number, Text, counted, joined

RICHEST_SHOWN, SEATED_SHOWN = 5, 3


class Sample(NamedTuple):
    """Some of a file's ids, looked up in the server."""

    size: int
    members: dict[int, str] | None  # Their names. None if Discord did not answer.


def _with_sheets(text: Text, name: str, sheets: Sheets) -> Message:
    advice = Text(
        "To edit them in a spreadsheet, open the {workbook}, which keeps ids whole.",
        workbook=Code(".xlsx"),
    )
    csv, workbook = Upload(f"{name}.csv", sheets.csv), Upload(f"{name}.xlsx", sheets.xlsx)
    return replace(note(joined(" ", (text, advice))), upload=csv, more_uploads=[workbook])


def exported(sheets: Sheets) -> Message:
    return _with_sheets(Text("This season's bankrolls and tallies."), "bankrolls", sheets)


def _name(row: Balance, before: Before | None) -> Name | int:
    old = before.rows.get(row.user_id) if before else None
    return Name(plain(old.name if old else "") or plain(row.name)) or row.user_id


def _line(row: Balance, before: Before | None) -> Text:
    name, chips = _name(row, before), Chips(row.chips)
    if not (before and (old := before.rows.get(row.user_id))):
        return joined(" · ", (name, chips))
    now = Chips(old.bankroll + old.at_tables)
    return Text("{name} · {chips} (now {now})", name=name, chips=chips, now=now)


def _seated(balances: Balances, before: Before) -> list[Text]:
    """Chips at a table stay there, so these players end above the file's figure."""
    over = [
        (row, old.at_tables)
        for row in balances.rows
        if (old := before.rows.get(row.user_id)) and old.at_tables > row.chips
    ]
    lines = [
        Text(
            "⚠️ {name} keeps {held} that is at a table, though the file says {chips}.",
            name=_name(row, before),
            held=Chips(held),
            chips=Chips(row.chips),
        )
        for row, held in over[:SEATED_SHOWN]
    ]
    if rest := over[SEATED_SHOWN:]:
        lines.append(Text("⚠️ The same goes for {more} more.", more=Number(len(rest))))
    return lines


def _found(sample: Sample, players: int) -> Text:
    if sample.members is None:
        return Text(
            "⚠️ Discord did not say which of these ids are members here. Check a few yourself."
        )
    found = len(sample.members)
    if sample.size == players:
        line = counted(
            "Found in this server: {found} of {n} id.",
            "Found in this server: {found} of {n} ids.",
            sample.size,
            found=found,
        )
    else:
        line = counted(
            "Found in this server: {found} of {n} id sampled.",
            "Found in this server: {found} of {n} ids sampled.",
            sample.size,
            found=found,
        )
    if 2 * found < sample.size:
        return joined(" ", ("⚠️", line, Text("The rest have left, or the file's ids are wrong.")))
    return line


def _now_held(before: Before) -> Text:
    chips = Chips(sum(old.bankroll + old.at_tables for old in before.rows.values()))
    if not before.newcomers:
        return Text("They now have {chips}.", chips=chips)
    return Text(
        "They now have {chips}, counting the starting bankroll for {newcomers} without one.",
        chips=chips,
        newcomers=Number(before.newcomers),
    )


def ask_import(
    balances: Balances, before: Before | None = None, sample: Sample | None = None
) -> Card:
    rows = balances.rows
    lines = [
        counted(
            "**{n} player** with **{chips}** in all, from {source}.",
            "**{n} players** with **{chips}** in all, from {source}.",
            len(rows),
            chips=Chips(sum(row.chips for row in rows)),
            source=balances.source,
        )
    ]
    if before:
        lines.append(_now_held(before))
    if sample:
        lines.append(_found(sample, len(rows)))
    richest = nlargest(RICHEST_SHOWN, rows, key=lambda row: row.chips)
    lines += [NOTHING, *(_line(row, before) for row in richest)]
    lines += [NOTHING, *(Text("⚠️ {warning}", warning=said) for said in balances.notes)]
    lines += _seated(balances, before) if before else []
    lines.append(Text("Their bankrolls are replaced by these. Nobody else's changes."))
    return card(Text("Import these balances?"), lines, colour=LOSS)


def imported(change: Change) -> Message:
    if not change.at_tables:
        text = counted(
            "Imported {n} player with {chips}.",
            "Imported {n} players with {chips}.",
            change.players,
            chips=Chips(change.chips),
        )
    else:
        text = counted(
            "Imported {n} player with {chips}, plus {held} that stays at tables.",
            "Imported {n} players with {chips}, plus {held} that stays at tables.",
            change.players,
            chips=Chips(change.chips),
            held=Chips(change.at_tables),
        )
    return note(text)


def still_importing() -> Message:
    return note(
        Text(
            "The import is accepted, but was interrupted. It will finish by itself, with every row."
            " Do not import the file again."
        )
    )


def outcome(done: Imported, balances: Balances) -> Message:
    lines = [(imported(done.change) if done.finished else still_importing()).content]
    if not done.before:
        return note(joined("\n", [*lines, Text("⚠️ The old balances could not be read.")]))
    lines += _seated(balances, done.before)
    if not done.sheets:
        return note(joined("\n", lines))
    name = Code("old-balances")
    lines.append(Text("To put the old balances back, import either {name} file.", name=name))
    return _with_sheets(joined("\n", lines), str(name), done.sheets)
