"""What is said about files, proofs, amounts and settings can be put into another language."""

import json
import re
from functools import partial

import pytest

from engine.fairness.proofs import MAX_PROOF_BYTES, read_proof, verify
from engine.imports import parse_scale
from engine.imports.formats import read_balances
from engine.settings import SETTINGS, Settings, change_settings
from engine.words.amounts import Amount, Limits, parse_amount
from engine.words.errors import Refusal
from engine.words.phrases import from_row, to_row
from engine.words.text import Channel, Code, Command, Joined, Role, Text, Typed, Verbatim
from tests.engine import test_imports, test_workbooks
from tests.engine.test_imports import (
    ANA,
    BO,
    CROWD,
    ELSEWHERE,
    GUILD,
    SHEET,
    column,
    read,
    red,
    sheet_of,
)
from tests.engine.test_workbooks import ROWS, book, rewritten


def made_of(text):
    if isinstance(text, Joined):
        return text.separator, text.parts
    return text.template, list(text.facts.values())


def assert_worded(text):
    """Words come only from templates and typed facts, and markup only from the facts."""
    assert isinstance(text, Text), text
    template, facts = made_of(text)
    assert not re.search(r"`|\*\*|<[#@t]", template + (text.plural or "")), text
    for fact in facts:
        if isinstance(fact, Text):
            assert_worded(fact)
        elif not isinstance(fact, Code | Command | Typed | Verbatim | Channel | Role):
            assert not re.search("[A-Za-z]", format(fact)), fact


def check(content=None, **fields):
    return verify(read_proof(content or json.dumps({"recipe": "roulette"} | fields).encode()))


HEX = "ab" * 32
BAD_FILES = test_imports.REFUSED | {
    "first at entry 1": json.dumps([{"user_id": ANA, "total": 1}] * 2),
    f"first at entry `{ANA}`": json.dumps({ANA: "1", f"'{ANA}": "2"}),
    "rounded two ids to one": sheet_of([403040506070809000] * 2),
    "could be the user id": "user_id,uid,balance",
    "`At tables` could be": "id,bankroll,at_tables,At tables",
    "`at_tables` cannot be": f"id,bankroll,at_tables\n{ANA},1,-1",
    "headings run to": f"id,balance{',' * 20_000}",
    "Red's bank should be": '{"384734293238749": 1}',
    "`GLOBAL` section should be": red(GLOBAL=1),
    "neither `true`": red(GLOBAL={"is_global": 1}),
    "has no accounts": red(),
}
REFUSED = {
    **{cause: partial(read, content) for cause, content in BAD_FILES.items()},
    **{cause: lambda make=make: read(make()) for cause, make in test_workbooks.REFUSED.items()},
    "first at row 2": lambda: read(book([*ROWS, ROWS[1]])),
    "scale `1.000`": partial(parse_scale, "1.000"),
    "scale cannot be a blank": partial(parse_scale, ""),
    "at most 64 KB": partial(check, b" " * (MAX_PROOF_BYTES + 1)),
    "not JSON: Expecting": partial(check, b"x"),
    "given twice": partial(check, b'{"seed": "", "seed": ""}'),
    "the whole: Input": partial(check, b"[]"),
    "secret: should be 64 hex": partial(check, secret="x"),
    "colour: Extra": partial(check, colour="red"),
    "needs its secret": check,
    "hash works out": partial(check, secret=HEX, hash=HEX),
    "secret draws": partial(check, secret=HEX, drawn=[99]),
    "needs its card hashes": partial(check, recipe="holdem"),
    "not sealed": partial(check, recipe="holdem", drawn=[0, 1], salts=[HEX], card_hashes=[HEX]),
    "at most 32 characters": partial(parse_amount, "1" * 33),
    "not an amount": partial(parse_amount, "x"),
    "comma is": partial(parse_amount, "1,5"),
    "dot is": partial(parse_amount, "1.000"),
    "percentage": partial(parse_amount, "0%"),
    "never split": partial(parse_amount, "1.5"),
    "smallest bet": partial(Limits().stake, Amount(1), 0),
    "most allowed": partial(Limits(1, 5).stake, Amount(1), 9, 5),
    "Bet between": partial(Limits().stake, Amount(10), 9),
    "whole number .* Or give `off`": partial(change_settings, "{}", {"daily": "x"}),
    "Choose .*`table poker`": partial(change_settings, "{}", {"games": "table"}),
    "Name one": partial(change_settings, "{}", {"log_channel": "x"}),
    "Name 1 to 25": partial(change_settings, "{}", {"channels": "x"}),
    "nobody could bet": partial(change_settings, "{}", {"min_bet": "101"}),
}
NOTED = {
    "is a total": f"{SHEET}Total,,1520",
    "Ids come from": f"id,user,balance\n1,{ANA},5",
    "decimal marks": column("1.000,50"),
    "`cash` plus `bank`": f"id,cash,bank\n{ANA},1,2",
    "`at_tables` added in": f"id,bankroll,at_tables\n{ANA},1,2",
    "and 1 more": column(-1, -2, -3, -4, "inf", "2.5"),
    "Too short": f"{SHEET}12345,Cy,1",
    "floating-point": sheet_of(int(float(user_id)) for user_id in CROWD),
    "ends in zeros": sheet_of([*CROWD, 403040506070809000]),
    "1 other line.": f"id,balance,notes\n{ANA},2,750\n{BO},3,750",
    "Other servers, such": f"guild,id,bal\n{GUILD},{ANA},1\n{ELSEWHERE},{ANA},2",
    "global bank": red(GLOBAL={"is_global": True}, USER={ANA: {"balance": 1}}),
    "one page of": json.dumps({"users": [{"user_id": ANA, "total": 1}], "total_pages": 3}),
    "is `balance`.": json.dumps({ANA: "1"}),
    "`balance` or `cash` plus `bank`.": json.dumps({ANA: "1", BO: {"cash": 1, "bank": 2}}),
    "`bal`, `coins` or `chips`.": json.dumps(
        {CROWD[n]: {key: 1} for n, key in enumerate(("bal", "coins", "chips", "money"))}
    ),
    "sheet hides": rewritten(book(ROWS), b'<row r="2"', b'<row r="2" hidden="1"'),
    "result 0": rewritten(book(ROWS), b"<v>1500</v>", b"<f>1000+500</f><v>0</v>"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_has_no_bare_words(cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        REFUSED[cause]()

    assert_worded(refusal.value.text)


@pytest.mark.parametrize("words", NOTED)
def test_a_note_has_no_bare_words(words):
    content = NOTED[words]
    found = read_balances(content if isinstance(content, bytes) else content.encode(), GUILD)

    assert words in " ".join(map(str, found.notes))
    for text in (found.source, *found.notes):
        assert_worded(text)


@pytest.mark.parametrize("name", SETTINGS)
def test_a_setting_is_worded_and_its_value_is_stored_as_facts(name):
    changed = Settings(max_bet=5, daily=0, games=("slots",), channels=(1, 2), manager_role=3)

    assert_worded(SETTINGS[name].about)
    for value in (Settings().shown(name), changed.shown(name)):
        again = from_row(to_row(value))
        assert_worded(value)
        assert (again, made_of(again)) == (value, made_of(value))


def test_the_source_is_stored_as_a_phrase():
    stored = to_row(read_balances(SHEET.encode(), GUILD).source)

    assert (stored, str(from_row(stored))) == ('["import source","CSV"]', "CSV")


@pytest.mark.parametrize(
    "make",
    [
        lambda ids: "id,balance,xp\n" + "".join(f"{n},2,750\n" for n in ids),
        lambda ids: book([["id", "balance"], *([str(n), 1] for n in ids)]),
        lambda ids: red(MEMBER={GUILD: {n: {"balance": 1} for n in ids}}),
        lambda ids: json.dumps([{"user_id": n, "total": 1} for n in ids]),
        lambda ids: json.dumps({n: {"cash": 1, "bank": 2} for n in ids}),
    ],
    ids=["csv", "xlsx", "red", "unbelievaboat", "accounts"],
)
def test_a_good_row_is_never_worded(make, monkeypatch):
    made, new = [], Text.__init__
    monkeypatch.setattr(Text, "__init__", lambda *a, **facts: made.append(1) or new(*a, **facts))

    def texts_for(user_ids):
        made.clear()
        read(make(user_ids))
        return len(made)

    texts_for(CROWD[:1])  # So that a module's own constants are not counted.
    assert 0 < texts_for(CROWD[:2]) == texts_for(CROWD)
