"""The accounts of a JSON file, whose fields are read as a sheet's columns are."""

from collections.abc import Iterator

from engine.imports import columns
from engine.imports.balances import Reading
from engine.imports.documents import as_object
from engine.imports.finding import Accounts, members_of
from engine.imports.headings import Header, header_in, names_user_ids
from engine.imports.ids import looks_like_id
from engine.imports.places import EntryKey, EntryNumber, label
from engine.imports.wording import quoted
from engine.words.errors import Refusal
from engine.words.text import Text, joined

ADD_OR_REMOVE = Text("Add one, or remove this player.")
_Headers = dict[tuple[str, ...], Header]


def read(source: str, accounts: Accounts, guild: str) -> Reading:
    headers: _Headers = {}
    notes: list[Text] = []
    rows = columns.of_server(_rows(accounts, headers), guild, notes)
    entries = columns.listings(rows, 0, notes)
    return Reading(source, entries, [*columns.balance_notes(headers.values()), *notes])


def _rows(accounts: Accounts, headers: _Headers) -> Iterator[columns.Row]:
    """Accounts need not all have the same fields, so `headers` gets one for each kind."""
    keyed = isinstance(accounts.members, dict) and any(map(looks_like_id, accounts.members))
    for key, value in members_of(accounts.members):
        place = EntryNumber(key) if isinstance(key, int) else EntryKey(key)
        is_bare = keyed and accounts.heading and isinstance(value, str)
        fields = {accounts.heading: value} if is_bare else as_object(value, place)
        if (header := headers.get(names := tuple(fields))) is None:
            # The key is one more column, and takes the place of any field that names the user.
            cells = ["" if keyed and names_user_ids(name) else name for name in names]
            if not (header := header_in([*cells, "discord_id" if keyed else ""], place)):
                fault = Text("{place} has no balance, or no user id.", place=label(place))
                raise Refusal(joined(" ", (fault, ADD_OR_REMOVE)))
            headers[names] = header
        values = [*fields.values(), key if isinstance(key, str) else None]
        for column in (header.balance, header.bank, header.at_tables):
            if column is not None and not isinstance(values[column], str | None):
                facts = {"place": label(place), "key": quoted(names[column])}
                fault = Text("{place} has no number under {key}.", **facts)
                raise Refusal(joined(" ", (fault, ADD_OR_REMOVE)))
        filled = {column: cell for column, cell in enumerate(values) if isinstance(cell, str)}
        row = columns.pick(place, filled, header)
        yield row if keyed else row._replace(ids=(*filter(looks_like_id, row.ids), *row.ids))
