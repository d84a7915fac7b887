"""A table's options as buttons and menus."""

from collections.abc import Iterable

from bot.ui.message import PICK, Button, Menu, custom_id
from engine.games.kinds.terms import Option
from engine.tables.view import TableView
from engine.words.text import Text, Verbatim

FINGERPRINT_DIGITS = 12


def _control(view: TableView, option: Option) -> tuple[object, ...]:
    if option.to_host:
        return "host", view.host_id, option.action
    if view.closed:
        return option.action, *option.word.split()
    if option.confirm:
        return "sure", view.id, view.turn
    if option.asks:
        action = f"{option.action}={option.word}" if option.word else option.action
        return "ask", view.id, view.turn, action, *option.asks
    return "move", view.id, view.turn, option.action, option.word


def buttons(view: TableView, options: Iterable[Option]) -> list[Button]:
    return [
        Button(o.label, _control(view, o), o.tone, not o.enabled, o.row)
        for o in options
        if not o.menu
    ]


def menus(view: TableView, options: Iterable[Option]) -> list[Menu]:
    gathered: dict[Text, list[Option]] = {}
    for option in options:
        if option.menu:
            gathered.setdefault(option.menu, []).append(option)
    return [
        Menu(
            (PICK, index),
            tuple((option.label, custom_id(*_control(view, option))) for option in listed),
            prompt=prompt,
            row=listed[0].row,
        )
        for index, (prompt, listed) in enumerate(gathered.items())
    ]


def details_button(view: TableView) -> Button:
    """It carries the whole hash, so that it gives the one that was on the message."""
    last_round, seal = view.recap.round_id if view.recap else 0, "" if view.closed else view.seal
    row = max((option.row for option in view.options), default=0)
    if view.solo or view.host:  # Their messages leave nothing out.
        return Button(Text("Verify"), ("verify", last_round, seal), row=row)
    return Button(Text("Details"), ("verify", last_round, seal, view.id), row=row)


def fingerprint(view: TableView) -> Text:
    return Text("Hash {start}…", start=Verbatim(view.seal[:FINGERPRINT_DIGITS]))
