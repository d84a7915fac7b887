"""The letters for results that a table's message has yet to show."""

from collections.abc import Sequence

from data.rows import Letter
from engine.ledger.runner import Books
from engine.mail.mailbox import Mailbox
from engine.tables.view import TableView


class UnseenResults:
    """A round writes a letter to each of its players. It is sent only if the message fails them."""

    def __init__(self, house: Books) -> None:
        self._books = house
        self._mailbox = Mailbox(house)
        self._letters: dict[int, list[Letter]] = {}

    def add(self, letters: Sequence[Letter]) -> None:
        for letter in letters:
            self._letters.setdefault(letter.table_id, []).append(letter)

    def missed(self, table_id: int) -> None:
        self._make_due(self._letters.get(table_id, ()))

    def shown(self, view: TableView) -> list[Letter]:
        """Takes the letters that this view makes needless, for `drop`."""
        if not view.recap or view.id not in self._letters:
            return []
        letters, round_id = self._letters.pop(view.id), view.recap.round_id
        self.add([letter for letter in letters if letter.round_id > round_id])
        self._make_due([letter for letter in letters if letter.round_id < round_id])
        needless = [letter for letter in letters if letter.round_id == round_id]
        self._mailbox.hold(needless)
        return needless

    async def drop(self, letters: Sequence[Letter]) -> None:
        await self._mailbox.delivered(letters)

    def forget(self, table_id: int) -> None:
        self._make_due(self._letters.pop(table_id, ()))

    def _make_due(self, letters: Sequence[Letter]) -> None:
        self._books.to_report.update((letter.guild_id, letter.user_id) for letter in letters)
