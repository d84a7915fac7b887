"""A table's options as buttons and menus."""

from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from bot.ui.message import PICK, Button, Menu, custom_id
from engine.games.kinds.terms import Option
from engine.tables.view import TableView
from engine.words.text import Text, Verbatim

FINGERPRINT_DIGITS = 12
_ROW_OF, _MENU_OF = attrgetter("row"), attrgetter("menu")
_VERIFY, _DETAILS = Text("Verify"), Text("Details")


class _Target(NamedTuple):
    """What a table's controls depend on."""

    id: int
    turn: int
    host_id: int
    closed: bool


def _target(view: TableView) -> _Target:
    return _Target(view.id, view.turn, view.host_id, view.closed)


def _control(table: _Target, option: Option) -> tuple[object, ...]:
    if option.asks_first:
        return option.action, table.host_id or table.id
    if option.to_host:
        return "host", table.host_id, option.action
    if table.closed:
        return option.action, *option.word.split()
    if option.confirm:
        return "sure", table.id, table.turn
    if option.asks:
        action = f"{option.action}={option.word}" if option.word else option.action
        return "ask", table.id, table.turn, action, *option.asks
    return "move", table.id, table.turn, option.action, option.word


def buttons(view: TableView, options: Iterable[Option]) -> list[Button]:
    return _buttons(_target(view), options)


def buttons_out_of_turn(view: TableView, options: tuple[Option, ...]) -> list[Button]:
    """Only a move in turn goes stale, so these need no redrawing as the turns go by."""
    return _buttons(_Target(view.id, 0, view.host_id, view.closed), options)


def _buttons(table: _Target, options: Iterable[Option]) -> list[Button]:
    return [
        Button(option.label, _control(table, option), option.tone, not option.enabled, option.row)
        for option in options
        if option.menu is None
    ]


def menus(view: TableView) -> list[Menu]:
    return _menus(_target(view), view.options) if any(map(_MENU_OF, view.options)) else []


@lru_cache(maxsize=2048)  # They stay the same for a whole betting window.
def _menus(table: _Target, options: tuple[Option, ...]) -> list[Menu]:
    gathered: dict[Text, list[Option]] = {}
    for option in options:
        if option.menu:
            gathered.setdefault(option.menu, []).append(option)
    return [
        Menu(
            (PICK, index),
            tuple((option.label, custom_id(*_control(table, option))) for option in listed),
            prompt=prompt,
            row=listed[0].row,
        )
        for index, (prompt, listed) in enumerate(gathered.items())
    ]


def details_button(view: TableView) -> Button:
    """It carries the whole hash, so that it gives the one that was on the message."""
    last_round, seal = view.recap.round_id if view.recap else 0, "" if view.closed else view.seal
    row = max(map(_ROW_OF, view.options), default=0)
    if view.solo or view.host:  # Their messages leave nothing out.
        return Button(_VERIFY, ("verify", last_round, seal), row=row)
    return Button(_DETAILS, ("verify", last_round, seal, view.id), row=row)


def fingerprint(view: TableView) -> Text:
    return Text("Hash {start}…", start=Verbatim(view.seal[:FINGERPRINT_DIGITS]))
