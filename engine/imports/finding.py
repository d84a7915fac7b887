"""The one rule that finds the accounts in a JSON document, however deep they lie."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from engine.imports.columns import no_accounts_here
from engine.imports.documents import MAX_DEPTH, TOO_DEEP
from engine.imports.headings import ANY_ID, BALANCES, SERVERS, heading_key, names_user_ids
from engine.imports.ids import looks_like_id
from engine.imports.wording import BALANCE_HEADING, ID_HEADING, quoted
from engine.words.errors import Refusal

Container = dict[str, Any] | list[Any]
HOLDERS = {"users", "members", "players", "accounts", "balances", "economy"}


class Accounts(NamedTuple):
    path: tuple[str, ...]
    server: str  # The id that they are filed under. It is empty if there is none.
    members: Container
    heading: str  # The field that a bare number stands for. It is empty if that is no balance.


def find_accounts(document: Container, guild: str) -> Accounts:
    """The only list of accounts that could be this server's."""
    ours, other = None, ""
    for found in _search(Accounts((), "", document, "balance"), guild):
        if found.server not in ("", guild):
            other = found.server
        elif ours is None:
            ours = found
        elif found.path == ours.path and isinstance(ours.members, dict):
            ours.members.update(found.members)
        else:
            raise Refusal(
                "That JSON has accounts under both {a} and {b}. If both are money, add them up"
                " in one list. Otherwise take the other list out.",
                a=quoted("/".join(ours.path[-2:])[-30:]),
                b=quoted("/".join(found.path[-2:])[-30:]),
            )
    if other and not (ours and ours.server):
        raise no_accounts_here(guild, other)
    if ours is None:
        raise Refusal(
            "That JSON has no accounts that can be read. Each needs a field such as {balance},"
            " and a user id as its key or in a field such as {id}.",
            balance=BALANCE_HEADING,
            id=ID_HEADING,
        )
    return ours


def _search(here: Accounts, guild: str) -> Iterator[Accounts]:
    """Each container with an account in it. What lies inside an account is not searched."""
    path, server, node, heading = here
    if len(path) >= MAX_DEPTH:
        raise Refusal(TOO_DEEP)
    if isinstance(node, dict) and _is_account(guild, node.get(guild), heading, guild):
        if server not in ("", guild):  # The id above was a user's, with an account in each server.
            shared = tuple("*" if key == server else key for key in path)
            yield Accounts(shared, guild, {server: node[guild]}, heading)
            return
        del node[guild]  # The server's own bank, beside its members.
    if guild not in node and any(_is_account(*each, heading, guild) for each in members_of(node)):
        yield here
        return
    if isinstance(node, dict):
        named = (value for key, value in node.items() if heading_key(key) in (*SERVERS, "id"))
        server = next((value for value in named if _is_id(value)), server)
    for key, value in members_of(node):
        if value and isinstance(value, dict | list):
            is_id = key == guild or _is_id(key)
            below = str(key) if is_id and server != guild else server
            named_as = heading if is_id or isinstance(key, int) else _bare_heading(key)
            yield from _search(Accounts((*path, str(key)), below, value, named_as), guild)


def members_of(node: Container) -> Iterable[tuple[str | int, Any]]:
    return node.items() if isinstance(node, dict) else enumerate(node, 1)


def _bare_heading(key: str) -> str:
    """Bare numbers under `coins` or `users` are balances, and those under `xp` are not."""
    headings = (name for name in (key, key.removesuffix("s")) if heading_key(name) in BALANCES)
    return next(headings, "balance" if heading_key(key) in HOLDERS else "")


def _is_id(value: object) -> bool:
    return isinstance(value, str) and looks_like_id(value)


def _is_account(key: str | int, value: Any, heading: str, guild: str, deep: bool = True) -> bool:
    if not isinstance(value, dict):
        return bool(heading) and isinstance(value, str) and _is_id(key)
    fields = {heading_key(name): field for name, field in value.items()}
    if BALANCES.isdisjoint(fields) or fields.get("id") == guild:
        return False
    for name, field in fields.items():  # A server may have a bank of its own, above its members.
        inner = members_of(field) if deep and field and isinstance(field, dict | list) else ()
        bare = "balance" if name in HOLDERS else ""
        if inner and (_is_id(name) or any(_is_account(*i, bare, guild, False) for i in inner)):
            return False
    return _is_id(key) or any(names_user_ids(n) or _is_id(fields[n]) for n in ANY_ID & {*fields})
