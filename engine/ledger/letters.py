"""A draft's mail: what players are to be told later."""

from data.rows import Letter
from engine.ledger.guild_rows import GuildRows
from engine.ledger.notices import Notice, Task, Welcome, encode


class Letters(GuildRows):
    def tell(self, user_id: int, notice: Notice, at: int = 0) -> None:
        """Have this reach the player at their next interaction. `at` is when it happened."""
        self.book.put(self.write_letter(user_id, notice)._replace(at=at or self.now))
        self.to_report.append(user_id)

    def tell_unless_shown(self, user_id: int, notice: Notice) -> None:
        """For what the reply will say. The letter is dropped once that has arrived."""
        if self.reply_id:
            self.letters_in_reply.append(self.write_letter(user_id, notice))

    def welcome(self, user_id: int) -> None:
        self.write_letter(user_id, Welcome(self.settings.starting_bankroll))
        self.to_welcome.append(user_id)

    def write_errand(self, user_id: int, task: Task, table_id: int = 0) -> None:
        """Have the bot see to this as soon as it can."""
        self.book.put(self.write_letter(user_id, task, table_id)._replace(errand=True))
        self.wake_errands()

    def wake_errands(self) -> None:
        self.has_errands = True

    def write_letter(
        self, user_id: int, notice: Notice | Task, table_id: int = 0, round_id: int = 0
    ) -> Letter:
        """Store a notice. The caller decides when it is due."""
        to = (self.guild.id, user_id, self.guild.season_id)
        letter = Letter(
            self.book.next_id(Letter), *to, self.now, encode(notice), table_id, round_id
        )
        self.book.put(letter)
        return letter
