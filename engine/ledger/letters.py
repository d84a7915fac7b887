"""Writes down what players are to be told later, and what the bot is to do in Discord."""

from data.rows import Letter
from engine.ledger.draft import Draft
from engine.ledger.notices import Notice, Task, Welcome, encode


def tell(draft: Draft, user_id: int, notice: Notice, at: int = 0) -> None:
    """Have this reach the player at their next interaction. `at` is when it happened."""
    draft.book.put(write_letter(draft, user_id, notice)._replace(at=at or draft.now))
    draft.outbox.to_tell.append(user_id)


def tell_unless_shown(draft: Draft, user_id: int, notice: Notice) -> None:
    """For what the reply will say. The letter is dropped once that has arrived."""
    if draft.outbox.reply_id:
        draft.outbox.letters_in_reply.append(write_letter(draft, user_id, notice))


def write_welcome(draft: Draft, user_id: int) -> None:
    write_letter(draft, user_id, Welcome(draft.settings.starting_bankroll))
    draft.outbox.to_welcome.append(user_id)


def write_errand(draft: Draft, user_id: int, task: Task, table_id: int = 0) -> None:
    """Have the bot see to this as soon as it can."""
    draft.book.put(write_letter(draft, user_id, task, table_id)._replace(errand=True))
    draft.outbox.has_errands = True


def write_letter(
    draft: Draft, user_id: int, notice: Notice | Task, table_id: int = 0, round_id: int = 0
) -> Letter:
    """Store a notice. The caller decides when it is due."""
    to = (draft.guild.id, user_id, draft.guild.season_id)
    letter = Letter(draft.book.next_id(Letter), *to, draft.now, encode(notice), table_id, round_id)
    draft.book.put(letter)
    return letter
