"""The letters for results that a table's message has yet to show."""

from collections.abc import Sequence

from data.rows import Letter
from engine.mail.mailbox import Mailbox
from engine.tables.view import TableView


class UnseenResults:
    """A round writes a letter to each of its players. It is sent only if the message fails them."""

    def __init__(self, mailbox: Mailbox) -> None:
        self._mailbox = mailbox
        self._letters: dict[int, list[Letter]] = {}

    def add(self, letters: Sequence[Letter]) -> None:
        for letter in letters:
            self._letters.setdefault(letter.table_id, []).append(letter)

    def missed(self, table_id: int) -> None:
        self._mailbox.make_due(self._letters.get(table_id, ()))

    def shown(self, view: TableView) -> list[Letter]:
        """Takes the letters that this view makes needless. They have to be dropped."""
        if not view.recap or view.id not in self._letters:
            return []
        letters, round_id = self._letters.pop(view.id), view.recap.round_id
        self.add([letter for letter in letters if letter.round_id > round_id])
        told = round_id if view.tells_everyone else None
        needless = [letter for letter in letters if letter.round_id == told]
        self._mailbox.make_due(
            [x for x in letters if x.round_id <= round_id and x.round_id != told]
        )
        self._mailbox.hold(needless)
        return needless

    def forget(self, table_id: int) -> None:
        self._mailbox.make_due(self._letters.pop(table_id, ()))
