import json
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import pytest

from data.records import ExportRow
from data.rows import MAX_CHIPS
from engine.fairness.proofs import Proof, read_proof
from engine.imports import MAX_BYTES, MAX_PLAYERS, Balance, parse_scale, read_balances
from engine.imports.balances import Balances
from engine.imports.documents import MAX_DEPTH
from engine.sheets import to_csv
from engine.words.errors import Refusal

GUILD, ELSEWHERE = 731_000_111_222_333_447, 842_000_111_222_333_559
ANA, BO = 203040506070809123, 1203040506070809456
SHEET = f"user_id,name,balance\n{ANA},Zoë,1500\n{BO},Bo,20\n"
PLAYERS = [Balance(ANA, "Zoë", 1500), Balance(BO, "Bo", 20)]


def read(content, scale="1"):
    raw = content if isinstance(content, bytes) else content.encode()
    found = read_balances(raw, GUILD, parse_scale(scale))
    return Balances(str(found.source), found.rows, [*map(str, found.notes)])


def chips(content, scale="1"):
    return [row.chips for row in read(content, scale).rows]


def column(*cells):
    return "id,balance\n" + "".join(f'{ANA + n},"{cell}"\n' for n, cell in enumerate(cells, 1))


def red(**sections):
    return json.dumps({"384734293238749": sections})


@pytest.mark.parametrize("name", ["Ana", "=1+1", "'quoted'", "@all", 'A, "B"', "🎲"])
def test_an_export_imports_to_the_same_bankroll(name):
    row = ExportRow(*[0] * len(ExportRow._fields))
    found = read(to_csv([row._replace(user_id=ANA, name=name, bankroll=900, at_tables=100)]))

    assert found.rows == [Balance(ANA, name, 1000)]
    assert "`at_tables` added in" in found.notes[-1]


@pytest.mark.parametrize(
    "content",
    [
        *(SHEET.encode(code) for code in ("utf-8-sig", "utf-16", "utf-32")),
        SHEET.encode("cp1252"),
        *(SHEET.replace(",", mark) for mark in (";", "\t", "|", " , ")),
        *(SHEET.replace("\n", end) for end in ("\r\n", "\r", "\n\n,,\n", ",\n")),
        "sep=;\n" + SHEET.replace(",", ";"),
        "[Casino] balances,,\n\n" + SHEET,
        SHEET.replace("user_id,name,balance", " User ID ,NAME,Balance ($)"),
        SHEET.replace(str(ANA), f"'{ANA}").replace(str(BO), f"<@{BO}>"),
        f"```csv\n{SHEET}```\n",
        SHEET + "Total,,1520\n",
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(content):
    assert read(content).rows == PLAYERS


@pytest.mark.parametrize(
    "cell", ["$1,500", "1 500", "1\u00a0500 €", "1'500", "1,500.00", "1.500,00", "1.5E3", "+1500"]
)
def test_a_figure_can_be_dressed_up(cell):
    assert chips(column(cell)) == [1500]


def test_one_clear_figure_settles_what_the_marks_in_a_column_mean():
    assert chips(column("1.000", "2.000.000", "1,5")) == [1000, 2_000_000, 1]


def test_cash_and_bank_give_way_to_their_total():
    assert chips(f"user_id,cash,bank,total\n{ANA},50,1000,1050") == [1050]


def test_scaling_is_exact():
    assert chips(column("0.29", "1.15"), "100") == [29, 115]
    assert chips(column(2**63 - 1), "1/10000000") == [922_337_203_685]


def test_adjustments_are_counted_and_the_first_few_named():
    found = read(column("-1", "($2)", "-$3", "-4", MAX_CHIPS + 1, "2.5", MAX_CHIPS))

    assert [row.chips for row in found.rows] == [0, 0, 0, 0, MAX_CHIPS, 2, MAX_CHIPS]
    assert found.notes[1:] == [
        f"4 balances below zero, raised to $0: `{ANA + 1}`, `{ANA + 2}`, `{ANA + 3}` and 1 more.",
        f"1 balance over the limit, lowered to $1,000,000,000,000: `{ANA + 5}`.",
        f"1 balance rounded down to whole chips: `{ANA + 6}`.",
    ]


def test_one_id_ending_in_zeros_may_be_real():
    assert "ends in zeros" in read(SHEET.replace("809123", "809000")).notes[-1]


def test_red_gives_this_servers_members_unless_its_bank_is_global():
    sections = {
        "MEMBER": {GUILD: {ANA: {"balance": 1.125, "name": "A\n\ud800" + "a" * 40}}, 5: {2: {}}},
        "USER": {BO: {"balance": 2**63 - 1}},
    }

    assert read(red(**sections)).rows == [Balance(ANA, "A  " + "a" * 29, 1)]
    assert read(red(**sections, GLOBAL={"is_global": True})).rows == [Balance(BO, "", MAX_CHIPS)]


def test_unbelievaboat_totals_are_brought_into_range():
    totals = [1050, -5, "Infinity", "-Infinity"]
    users = [{"user_id": str(ANA + n), "total": total} for n, total in enumerate(totals, 1)]

    assert chips(json.dumps(users)) == [1050, 0, MAX_CHIPS, 0]
    assert "one page of `3`" in read(json.dumps({"users": users, "total_pages": 3})).notes[1]


def test_the_player_limit_is_exact():
    full = column(*range(MAX_PLAYERS))

    assert len(read(full).rows) == MAX_PLAYERS
    with pytest.raises(Refusal, match="more than 100,000"):
        read(f"{full}{ANA},1\n")


@pytest.mark.parametrize("headings", ["id,user", "user_id,member", "user,id", "ID,Discord"])
def test_ids_come_from_the_column_that_holds_them(headings):
    cells = f"{ANA},1" if headings == "user,id" else f"1,{ANA}"
    found = read(f"{headings},balance\n{cells},75\n")

    assert found.rows == [Balance(ANA, "", 75)]
    assert "Ids come from" in found.notes[1]


def test_a_total_that_adds_up_the_ids_too_is_no_player():
    assert chips(f"id,user,balance\n1,{ANA},5\n2,{BO},6\nTotal,{ANA + BO},11") == [5, 6]


def test_short_ids_under_a_heading_that_calls_them_user_ids_are_read_with_a_warning():
    found = read("user_id,balance\n1,9\n2,8")
    assert [row.user_id for row in found.rows] == [1, 2]
    assert found.notes[1:] == ["Too short for a Discord user id: `1`, `2`."]


def test_a_short_id_among_real_ones_is_named():
    assert read(f"{SHEET}12345,Cy,1\n").notes[1:] == ["Too short for a Discord user id: `12345`."]


def sheet_of(user_ids):
    return "id,balance\n" + "".join(f"{user_id},1\n" for user_id in user_ids)


CROWD = [ANA + n * 31_415_926_535_897_932 for n in range(30)]


@pytest.mark.parametrize("spoil", [lambda n: int(float(n)), lambda n: int(Decimal(repr(float(n))))])
@pytest.mark.parametrize("size", [2, 30])
def test_ids_that_went_through_a_float_are_warned_of(spoil, size):
    assert read(sheet_of(CROWD[:size])).notes[1:] == []
    assert "floating-point" in read(sheet_of(map(spoil, CROWD[:size]))).notes[-1]


def test_real_ids_whose_counter_is_zero_pass_clean():
    some = [user_id >> 12 << 12 for user_id in CROWD[:15]]

    assert read(sheet_of(some + CROWD[15:])).notes[1:] == []
    assert read(sheet_of(some[:2])).notes[1:] == []


def test_one_rounded_id_among_many_is_named():
    assert "`403040506070809000`" in read(sheet_of([*CROWD, 403040506070809000])).notes[1]


@pytest.mark.parametrize(
    "sheet",
    [
        f"id,balance,notes\n{ANA},2,750",
        f"id,balance,team\n{ANA},2,750\n{BO},9,red",
        f"id,balance,level,team\n{ANA},2,750,3\n{BO},9,4",
        f"id,cash,bank,notes\n{ANA},0,2,750\n{BO},9,4",
    ],
)
def test_a_figure_that_may_be_split_at_its_comma_is_warned_of(sheet):
    assert "Line 2: `2,750` was read as two cells" in read(sheet).notes[-1]


def test_two_columns_of_figures_are_not_a_split():
    assert read(f"id,balance,xp\n{ANA},2,750\n{BO},9,4\nTotal,11").notes[2:] == []


@pytest.mark.parametrize(
    "content",
    [
        f"user_id,name,cash,bank\n{ANA},Zoë,-100,1600\n{BO},Bo,,20",
        f"Bank;Wallet;Name;ID\n1.000,50;499,50;Zoë;{ANA}\n0;20;Bo;{BO}",
        f"id,name,wallet,bank,net worth\n{ANA},Zoë,1,2,1500\n{BO},Bo,1,2,20",
        json.dumps(
            {
                ANA: {"name": "Zoë", "wallet": 300, "bank": 1200.0, "bag": []},
                BO: {"name": "Bo", "Wallet": 20},
            }
        ),
        json.dumps(
            {
                "balances": [{"user_id": str(ANA), "total": 1500}, {"user_id": BO, "total": 20}],
                "users": [{"id": str(BO), "username": "Bo"}, {"id": ANA, "username": "Zoë"}],
            }
        ),
    ],
)
def test_cash_and_bank_are_added_up(content):
    assert read(content).rows == PLAYERS


ACCOUNTS = {ANA: {"bal": 70, "bank": 800}, BO: {"bal": 9, "bank": None}}
ROWS = [{"user_ID": ANA, "wallet": 70, "bank": 800}, {"user_ID": str(BO), "wallet": 9}]
THEIRS = {ANA: {"bal": 1}, BO + 1: {"bal": 2}}


@pytest.mark.parametrize(
    "document",
    [
        ACCOUNTS,
        ROWS,
        {"balances": {ANA: 870, BO: 9}, "shop": [], "last_daily": {ANA: 1_700_000_000}},
        {"data": [{"coins": {ANA: "$870", BO: 9.0}}]},
        {"a": {"b": {"c": ROWS}}, "shop": [{"id": 1, "amount": 3}]},
        {"_default": dict(enumerate(ROWS, 1))},
        [{"id": 1, "user": ANA, "coins": 870}, {"id": 2, "user": BO, "coins": 9}],
        {ANA: {"user_id": float(ANA), "bal": 870, "loans": {BO: 5}}, BO: {"id": 2, "bal": 9}},
        {ELSEWHERE: THEIRS, GUILD: {"users": ACCOUNTS}},
        {ELSEWHERE: {"bank": 5, "data": THEIRS}, GUILD: {"bank": 5, "data": ACCOUNTS}},
        {"guilds": [{"id": ELSEWHERE, "members": THEIRS}, {"id": GUILD, "members": ROWS}]},
        [ROWS[0] | {"guild_id": ELSEWHERE}, *(row | {"guild_id": GUILD} for row in ROWS)],
        {ANA: {ELSEWHERE: 1, GUILD: 870}, BO + 1: {ELSEWHERE: 2}, BO: {GUILD: 9}},
        [{"id": GUILD, "bank": 100, "data": ACCOUNTS}],
        {"guild": {"id": GUILD, "bank": 100, "profiles": ACCOUNTS}},
        ACCOUNTS | {GUILD: {"bal": 5}},
        {ANA: {"bal": 870, "accounts": ["savings"]}, BO: {"bal": 9, "accounts": ["savings"]}},
    ],
)
def test_this_servers_accounts_are_found_at_any_depth(document):
    assert read(json.dumps(document)).rows == [Balance(ANA, "", 870), Balance(BO, "", 9)]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({ELSEWHERE: ACCOUNTS}),
        json.dumps({ELSEWHERE: {"bank": 5, "users": ACCOUNTS}}),
        json.dumps({ELSEWHERE: ACCOUNTS, "template": THEIRS}),
        json.dumps({"guild_id": ELSEWHERE, "users": ROWS}),
        json.dumps([row | {"serverId": ELSEWHERE} for row in ROWS]),
        f"guild_id,user_id,balance\n{ELSEWHERE},{ANA},5",
    ],
)
def test_another_servers_accounts_are_never_taken_for_this_ones(content):
    with pytest.raises(Refusal, match=f"only for others such as `{ELSEWHERE}`"):
        read(content)


@pytest.mark.parametrize("names", [("wallets", "bank"), ("balances", "banks")])
def test_money_in_two_lists_is_never_read_by_half(names):
    with pytest.raises(Refusal, match="add them up"):
        read(json.dumps({name: {ANA: 500, BO: 20} for name in names}))


def test_a_table_dumped_from_a_bot_in_several_servers_gives_this_ones_rows():
    found = read(f"guild_id,user_id,bal,bank\n{ELSEWHERE},{BO},1,1\n{GUILD},{ANA},70,800")

    assert found.rows == [Balance(ANA, "", 870)]
    assert "Other servers" in found.notes[1]


def test_the_depth_limit_is_exact():
    def nested(levels):
        return '{"users":' * (levels - 1) + json.dumps({ANA: 5}) + "}" * (levels - 1)

    assert chips(nested(MAX_DEPTH)) == [5]
    with pytest.raises(Refusal, match="nested too deeply"):
        read(nested(MAX_DEPTH + 1))


def test_an_export_without_its_at_tables_column_gives_the_bankroll():
    assert chips(f"user_id,name,bankroll,points,hands,net\n{ANA},Ana,870,12,3,-4") == [870]


@pytest.mark.parametrize(
    ("name", "cell"), [("Max™", "870"), ("Ana", "€870"), ("Ana", "₹870"), ("丂丄", "£870")]
)
def test_valid_utf_8_is_read_as_utf_8(name, cell):
    sheet = f'User ID,Name,Balance\n{ANA},{name},"{cell}"\n{BO},Bo,{cell}\n'
    assert read(sheet).rows[0] == Balance(ANA, name, 870)


def test_another_code_page_garbles_only_names():
    assert chips(SHEET.replace("Zoë", "あ、").encode("shift_jis")) == [1500, 20]


def test_a_proof_in_a_code_page_is_refused_rather_than_failed():
    with pytest.raises(Refusal, match="/fair verify"):
        read_proof(Proof(recipe="poker", seed="удача").to_json().encode("cp1251"))


NAMES = ["Zoë", "José", "Müller", "Åsa Øre", "“Ace” €", "ÀÉÎÕÜ", "🎲🎲", "李雷", "Иван", "꧁༒Ӂ༒꧂"]


@pytest.mark.parametrize("code", ["utf-8", "cp1252", "utf-16", "utf-32"])
def test_names_survive_each_encoding(code):
    for name in NAMES[:6] if code == "cp1252" else NAMES:
        assert read(SHEET.replace("Zoë", name).encode(code)).rows[0] == Balance(ANA, name, 1500)


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04\0\0\x08", b"\x89PNG\0\0\0", SHEET.encode()])
def test_a_bad_proof_gets_advice_about_proofs(content):
    with pytest.raises(Refusal, match="/fair verify") as refusal:
        read_proof(content)

    assert "balances" not in str(refusal.value)


def test_a_seed_in_any_script_comes_back_as_it_was():
    for start in range(0x4E00, 0x9F00, 300):
        proof = Proof(recipe="poker", seed="".join(chr(start + n * 37) for n in range(4)))
        assert read_proof(proof.to_json().encode()) == proof


REFUSED = {
    "is empty": " \n",
    "no players": "id,balance\n",
    "over 10 MB": b"x" * (MAX_BYTES + 1),
    "workbook is damaged": b"PK\x03\x04",
    "old Excel workbook": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "Line 2: `1` is too short": "id,username,balance\n1,cy,9\n2,di,8",
    "have no sum": f"id,cash,bank\n{ANA},inf,-inf",
    "has no balance": json.dumps({ANA: {"wallet": 1}, BO: {"xp": 2}}),
    "binary": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "No row names": "1,500\n2,600",
    "both `cash` and `points`": "id,cash,points\n1,2,3",
    "Line 5: .* twice, first at line 3": "Title\nuser_id,balance\n1,5\n\n1,6",
    "Line 2: `1.000` is ambiguous": column("1.000"),
    "Line 2: `1,5` is ambiguous": column("1,5"),
    "Line 3: `1.5` is ambiguous": column("1.000,50", "1.5"),
    "Line 3: `1,500` is ambiguous": column("1.000.000", "1,500"),
    "Line 1, column 1: the JSON": "// saved by hand\n[]",
    "Line 2: a blank is not a balance": column(""),
    "`1e999999999` is not a balance": column("1e999999999"),
    "9…` is not a balance": column("9" * 50_000),
    "`@everyone x` is not a balance": column("`@everyone\tx`"),
    "loses digits": "id,balance\n1.23457E+17,5",
    "rounded them": SHEET.replace("809123", "809000").replace("809456", "810000"),
    "`0` is not a Discord": "id,balance\n0,5",
    "808` is not a Discord": f"id,balance\n{2**63},5",
    "Line 2 has more cells": "id,balance,\n1,1,500",
    "`1,500` looks like one number": "id,balance,note\n1,1,500,",
    "`1,000` looks like one number": "id,balance,note\n1,1,000",
    "Line 2: a quotation mark": 'id,name,balance\n1,"Ana,5\n2,Bo",6',
    "Line 3: a quotation mark": 'id,name,balance\n1,Ana,5\n2,"Bo,6\n3,Cy,7',
    "no accounts for this server": red(MEMBER={ELSEWHERE: {ANA: {"balance": 1}}}),
    f"Entry `{ANA}` has no number": red(MEMBER={GUILD: {ANA: {"balance": True}}}),
    "UTF-16 without a byte-order mark": SHEET.encode("utf-16-le"),
    "SQLite database.*sqlite3 -header -csv": b"SQLite format 3\0\x10\0\x01\x01",
    "both `cash` and `wallet`.*add them up": json.dumps({ANA: {"cash": 1, "wallet": 2}}),
    "under both `cash` and `bank`.*add them up": json.dumps({"cash": {ANA: 1}, "bank": {ANA: 2}}),
    "under both `old` and `new`": json.dumps({k: {ANA: {"bal": 1}} for k in ("old", "new")}),
    "Entry `Bo`: `Bo` is not a Discord": json.dumps({ANA: {"bal": 1}, "Bo": {"bal": 2}}),
    "Entry 2 has no balance, or no user id": json.dumps([{"id": ANA, "bal": 1}, {"bal": 2}]),
    "Entry 1: `1.500` is ambiguous": json.dumps([{"id": ANA, "bal": "1.500"}]),
    "JSON has no accounts": json.dumps({"xp": {ANA: 40}, "shop": [{"id": 1, "amount": 3}]}),
    "Entry 1: `NaN`": '[{"user_id": "1", "total": NaN}]',
    "key `total` twice": '[{"user_id": "1", "total": 1, "total": 2}]',
    "nested too deeply": "[" * 100_000,
    "too many lists": json.dumps({ANA: {"bal": 1, "bag": [[]] * 500_000}}),
    "cut short": '[{"user_id": "1"',
    "no accounts that can be read": '{"a": 1}',
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_doubtful_file_is_refused_with_its_cause(cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        read(REFUSED[cause])

    assert len(str(refusal.value)) < 400


def test_a_scale_is_a_number_or_a_ratio():
    assert parse_scale("10") == 10
    assert parse_scale("0.001") == parse_scale(" 1 / 1,000 ") == Fraction(1, 1000)


@pytest.mark.parametrize("text", ["", "0", "-1", "1/0", "1/2/3", "1,5", "1.000", "1e99", "9" * 13])
def test_any_other_scale_is_refused(text):
    with pytest.raises(Refusal, match="scale"):
        parse_scale(text)


@pytest.mark.parametrize("tail", ["," * 16_382, ",x" * 9_000, "," * 16_381 + ",name"])
def test_a_wide_header_does_not_widen_every_row(tail):
    sheet = f"id,balance{tail}\n" + "".join(f"{ANA + n},{n}\n" for n in range(500))
    tracemalloc.start()
    try:
        assert chips(sheet) == list(range(500))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 100 * len(sheet)


def test_a_header_past_the_limit_is_refused_as_that():
    with pytest.raises(Refusal, match="Line 1: the headings run to over 20,000 characters"):
        read(f"id,balance{',' * 20_000}\n{ANA},5\n")
