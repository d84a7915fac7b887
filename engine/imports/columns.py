"""The rows under a header, from a sheet or from JSON, read as players."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import NamedTuple

from engine.imports.balances import Listing, Reading, check_size
from engine.imports.figures import EXACT, add_up, parse_cell, parse_plain, uses_decimal_comma
from engine.imports.headings import Header, names_user_ids
from engine.imports.ids import listed, looks_like_id, parse_id, refuse_row_numbers
from engine.imports.places import Place, label
from engine.imports.wording import quoted
from engine.words.errors import Refusal
from engine.words.text import Code, Text, counted, either

TOTALS = {"total", "totals", "grand total", "sum"}
AT_TABLES = Code("at_tables")


class Number(str):
    """A cell stored as a number, whose point is a decimal point in any language."""


class Row(NamedTuple):
    """Only the cells that are used, so that a row costs the same however wide the header is."""

    place: Place
    ids: tuple[str, ...]
    """One for each of the header's `id_columns`."""
    balance: str
    bank: str
    at_tables: str
    name: str
    server: str
    first_filled: str


def pick(place: Place, filled: Mapping[int, str], header: Header) -> Row:
    """A row may leave off its last cells, and a sheet may lack a column."""

    def cell(column: int | None) -> str:
        return "" if column is None else filled.get(column, "")

    return Row(
        place,
        ids=tuple(map(cell, header.id_columns)),
        balance=cell(header.balance),
        bank=cell(header.bank),
        at_tables=cell(header.at_tables),
        name=cell(header.name),
        server=cell(header.server),
        first_filled=next(iter(filled.values()), ""),
    )


def read(source: str, header: Header, found: Iterable[Row], guild: str) -> Reading:
    notes = balance_notes([header])
    rows = of_server(found, guild, notes)
    if rows and is_total(rows[-1]):
        notes.append(Text("{place} is a total, and was left out.", place=label(rows.pop().place)))
    # The first id column to hold Discord's ids is taken, rather than row numbers or names.
    choices = range(len(header.id_columns))
    choice = next((n for n in choices if any(looks_like_id(row.ids[n]) for row in rows)), 0)
    heading = header.cells[header.id_columns[choice]]
    if choice:
        notes.append(Text("Ids come from the {heading} column.", heading=quoted(heading)))
    entries = listings(rows, choice, notes)
    if not names_user_ids(heading):
        refuse_row_numbers([(entry.user_id, entry.place) for entry in entries])
    return Reading(source, entries, notes)


def of_server(found: Iterable[Row], guild: str, notes: list[Text]) -> list[Row]:
    """The rows that name no other server. What the preview should add goes into `notes`."""
    rows: list[Row] = []
    other = ""
    for row in found:
        if row.server and guild not in row.server and looks_like_id(row.server):
            other = row.server
        else:
            rows.append(row)
            check_size(len(rows) - 1)  # The last row may turn out to be a total.
    if other and not any(guild in row.server for row in rows):
        raise no_accounts_here(guild, other)
    if other:
        notes.append(Text("Other servers, such as {id}, were left out.", id=quoted(other)))
    return rows


def no_accounts_here(guild: str, other: str) -> Refusal:
    return Refusal(
        "That file has no accounts for this server ({id}), only for others such as {other}."
        " Import it in the server it came from, or change that server's id in the file.",
        id=Code(guild),
        other=quoted(other),
    )


def listings(rows: list[Row], choice: int, notes: list[Text]) -> list[Listing]:
    """Each row as a player, whose id is the one at `choice` among the row's ids."""
    check_size(len(rows))
    figures = (cell for row in rows for cell in (row.balance, row.bank, row.at_tables))
    comma = uses_decimal_comma(cell for cell in figures if not isinstance(cell, Number))
    if comma:
        notes.append(Text("Commas were read as decimal marks, and points as thousands separators."))

    entries: list[Listing] = []
    seated: list[int] = []
    for row in rows:
        user_id = parse_id(row.ids[choice], row.place)
        amount = _cash_and_bank(row, comma)
        if row.at_tables and (held := _held(row.at_tables, row.place, comma)):
            amount = EXACT.add(amount, held)
            seated.append(user_id)
        name = "" if row.name == row.ids[choice] else row.name
        entries.append(Listing(row.place, user_id, name, amount))
    if seated:
        notes.append(
            counted(
                "{n} balance with {column} added in: {ids}.",
                "{n} balances with {column} added in: {ids}.",
                len(seated),
                column=AT_TABLES,
                ids=listed(seated),
            )
        )
    return entries


def balance_notes(headers: Iterable[Header]) -> list[Text]:
    """Which columns or fields make up a balance. Up to three ways are named."""
    ways = {(h.cells[h.balance], "" if h.bank is None else h.cells[h.bank]): 0 for h in headers}
    sums = [
        Text("{cash} plus {bank}", cash=quoted(cash), bank=quoted(bank)) if bank else quoted(cash)
        for cash, bank in list(ways)[:3]
    ]
    return [Text("Each balance is {a}.", a=either(sums))] if sums else []


def is_total(row: Row) -> bool:
    first = next(filter(None, row.ids), row.first_filled)
    return first.casefold().rstrip(":") in TOTALS


def _figure(cell: str, place: Place, decimal_comma: bool) -> Decimal:
    if isinstance(cell, Number):
        return parse_plain(cell, place)
    return parse_cell(cell, place, decimal_comma=decimal_comma)


def _cash_and_bank(row: Row, decimal_comma: bool) -> Decimal:
    """Either may be blank, but not both."""
    cells = [cell for cell in (row.balance, row.bank) if cell] or [""]
    return add_up([_figure(cell, row.place, decimal_comma) for cell in cells], row.place)


def _held(cell: str, place: Place, decimal_comma: bool) -> Decimal:
    held = _figure(cell, place, decimal_comma)
    if held < 0 or held.is_infinite():
        raise Refusal(
            "{place}: {column} cannot be {cell}. Use a number from 0 up.",
            place=label(place),
            column=AT_TABLES,
            cell=quoted(cell),
        )
    return held
