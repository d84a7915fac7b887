import io
import struct
import subprocess
import sys
import tracemalloc
from datetime import date
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import pytest
from openpyxl import Workbook, load_workbook

from data.records import ExportRow
from engine import sheets as export
from engine.imports import Balance, read_balances
from engine.words.errors import Refusal
from tests.house import ask

ANA, BO = 203040506070809123, 1203040506070809456
HEADINGS = ["User ID", "Name", "Balance"]
ROWS = [HEADINGS, [str(ANA), "Zoë", 1500], [str(BO), "Bo", 20]]
PLAYERS = [Balance(ANA, "Zoë", 1500), Balance(BO, "Bo", 20)]
SHEET = "xl/worksheets/sheet1.xml"


def read(content):
    return read_balances(content, 77)


def book(*sheets, change=lambda book: None):
    made = Workbook()
    made.remove(made.active)
    for number, rows in enumerate(sheets, 1):
        sheet = made.create_sheet(f"S{number}")
        for row in rows:
            sheet.append(row)
    change(made)
    made.save(out := io.BytesIO())
    return out.getvalue()


def with_balance(value):
    return book([HEADINGS, [str(ANA), "Zoë", value]])


def rewritten(content, old, new, part=SHEET, packing=ZIP_DEFLATED):
    with (
        ZipFile(io.BytesIO(content)) as before,
        ZipFile(out := io.BytesIO(), "w", packing) as after,
    ):
        assert old in before.read(part)
        for name in before.namelist():
            text = before.read(name)
            after.writestr(name, text.replace(old, new, 1) if name == part else text)
    return out.getvalue()


def archive(name):
    with ZipFile(out := io.BytesIO(), "w") as made:
        made.writestr(name, "")
    return out.getvalue()


@pytest.mark.parametrize("name", ["=1+1", "#N/A", "'=x", "007", "a_x0041_", "<b>&", "🎲", ""])
def test_an_export_keeps_ids_and_names_as_text_and_imports_back(name):
    content = export.to_xlsx([ExportRow(BO, name, 900, 100, *[0] * 6)])

    user_id, named, bankroll, *_ = load_workbook(io.BytesIO(content)).active[2]
    assert (user_id.value, user_id.number_format, bankroll.value) == (str(BO), "@", 900)
    assert named.data_type in ("s", "inlineStr")
    assert read(content).rows == [Balance(BO, name, 1000)]


def test_an_export_leaves_out_what_xml_cannot_hold():
    content = export.to_xlsx([ExportRow(BO, "a\0b\ud800c\uffffd", *[0] * 8)])

    assert read(content).rows[0].name == "a b c d"


async def test_the_bot_imports_its_own_workbook(floor):
    ana = await floor.welcome("Ana", 345)
    content = (await floor.bot.casino.transfers.export(ask(guild=floor.guild.id))).xlsx
    await floor.admin.slash("admin adjust", player=ana, amount="+9")

    await floor.confirm("admin import", file=("bankrolls.xlsx", content))
    assert await ana.chips() == 345


@pytest.mark.parametrize(
    "content",
    [
        book([["Casino"], [], *([None, *row] for row in ROWS), [], [None, "Total", None, "=1+1"]]),
        book([["Read me"]], ROWS),
        book([HEADINGS], ROWS, change=lambda b: setattr(b["S1"], "sheet_state", "hidden")),
        book([[*row, date(2024, 5, 6), "=A1"] for row in ROWS]),
        rewritten(book(ROWS), b'ref="A1:C3"', b'ref="A1:XFD1048576"'),
        rewritten(book(ROWS), b'ref="A1:C3"', b'ref="A1"'),
        rewritten(book(ROWS), b'<row r="3"', b'<row r="2000000000"'),
        rewritten(book(ROWS), b"<v>1500</v>", b"<f>1000+500</f><v>1499.9999999999998</v>"),
    ],
    ids=range(8),
)
def test_a_workbook_reads_the_same_however_it_is_laid_out(content):
    assert read(content).rows == PLAYERS


def test_a_number_is_never_ambiguous_but_text_can_be():
    assert read(with_balance(1.125)).rows[0].chips == 1
    assert read(with_balance("$1,125")).rows[0].chips == 1125
    with pytest.raises(Refusal, match="ambiguous"):
        read(with_balance("1.125"))


def test_hidden_rows_count_and_the_preview_says_so():
    found = read(book(ROWS, change=lambda b: setattr(b["S1"].row_dimensions[2], "hidden", True)))

    assert found.rows == PLAYERS
    assert "1 row that the sheet hides" in str(found.notes[-1])


def test_a_formula_saved_as_zero_is_warned_of():
    content = rewritten(book(ROWS), b"<v>1500</v>", b"<f>1000+500</f><v>0</v>")

    assert "result 0 in 1 row" in str(read(content).notes[-1])


REFUSED = {
    "Row 2: .* loses digits": lambda: book([HEADINGS, [ANA, "Zoë", 5]]),
    "Row 2: the formula `=1": lambda: with_balance("=1+1"),
    "Row 2: the formula `=B": lambda: book([["id", "cash", "bank"], [str(ANA), 5, "=B2"]]),
    "`the date 2024-01-05` is not a balance": lambda: with_balance(date(2024, 1, 5)),
    "`TRUE` is not a balance": lambda: with_balance(True),
    "`#REF!` is not a balance": lambda: with_balance("#REF!"),
    "`S1` and `S2` both list": lambda: book(ROWS, ROWS),
    "No visible sheet": lambda: book(ROWS[1:]),
    "over 50 visible sheets": lambda: book(*[[]] * 51),
    "over 20,000 characters": lambda: book([HEADINGS + ["x" * 500] * 40]),
    "OpenDocument": lambda: archive("content.xml"),
    "zip archive": lambda: archive("balances.csv"),
    "cut short": lambda: book(ROWS)[:-200],
    "damaged": lambda: rewritten(book(ROWS), b"<v>20</v>", b"<v>20"),
    "damaged or": lambda: rewritten(
        book(ROWS), b"<worksheet", b'<!DOCTYPE w [<!ENTITY a "b">]><worksheet'
    ),
    "too many cells": lambda: rewritten(
        book(ROWS), b"</row>", b"<c/>" * 120_000 + b"</row>", packing=ZIP_STORED
    ),
    "cells or styles": lambda: rewritten(
        book(ROWS), b"</cellXfs>", b"<xf/>" * 120_000 + b"</cellXfs>", "xl/styles.xml"
    ),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_doubtful_workbook_is_refused_with_its_cause(cause):
    with pytest.raises(Refusal, match=cause):
        read(REFUSED[cause]())


@pytest.mark.parametrize(("declared", "cause"), [(None, "100 times its size"), (900, "damaged")])
def test_a_workbook_that_swells_is_refused_without_unpacking_it(declared, cause):
    part = "xl/styles.xml"
    content = bytearray(rewritten(book(ROWS), b"<fonts", b" " * 30 * 2**20 + b"<fonts", part))
    if declared:
        struct.pack_into("<I", content, content.rindex(part.encode()) - 22, declared)
    read(book(ROWS))  # So that importing openpyxl is not counted.
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match=cause):
            read(bytes(content))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 2**20


def test_openpyxl_is_imported_only_for_a_workbook():
    check = "import sys, engine.imports, engine.sheets; assert 'openpyxl' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)
