"""JSON that maps each user id to an account, as the `mainbank.json` of many small bots does."""

from typing import Any

from engine.errors import Refusal
from engine.imports.balances import Listing, Reading, check_size
from engine.imports.documents import as_object, field, name_in
from engine.imports.figures import add_up, parse_plain
from engine.imports.headings import balance_columns
from engine.imports.ids import looks_like_id, parse_id
from engine.imports.places import (
    EntryKey,
    label,
)
from engine.imports.wording import quoted
from engine.text import Text


def recognises(document: object) -> bool:
    if not isinstance(document, dict) or not document:
        return False
    key, account = next(iter(document.items()))
    has_balance = isinstance(account, dict) and balance_columns(list(account), EntryKey(key))
    return looks_like_id(key) and bool(has_balance or isinstance(account, str))


def read(document: dict[str, Any]) -> Reading:
    check_size(len(document))
    entries: list[Listing] = []
    used: dict[tuple[str, ...], None] = {}
    for key, value in document.items():
        place = EntryKey(key)
        account = {"balance": value} if isinstance(value, str) else as_object(value, place)
        fields = list(account)
        parts = [fields[column] for column in balance_columns(fields, place)]
        if not parts:
            raise Refusal(
                Text("{place} has no balance. Add one, or remove this player.", place=label(place))
            )
        amount = add_up([parse_plain(field(account, part, place), place) for part in parts], place)
        entries.append(Listing(place, parse_id(key, place), name_in(account), amount))
        used[tuple(parts)] = None
    return Reading("JSON", entries, [_balance_note([_sum(*parts) for parts in list(used)[:3]])])


def _sum(cash: str, bank: str | None = None) -> Text:
    if bank is None:
        return quoted(cash)
    return Text("{cash} plus {bank}", cash=quoted(cash), bank=quoted(bank))


def _balance_note(sums: list[Text]) -> Text:
    match sums:
        case [a, b, c]:
            return Text("Each balance is {a}, or {b}, or {c}.", a=a, b=b, c=c)
        case [a, b]:
            return Text("Each balance is {a}, or {b}.", a=a, b=b)
    return Text("Each balance is {a}.", a=sums[0])
