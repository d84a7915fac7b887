"""Results whose reply is on its way. Whatever does not arrive becomes a letter, after a crash too.

Most results write their letter in their own commit, and it is dropped when the reply arrives. Solo
rounds are too many for that. They are covered by a mark: every round up to one id has been shown,
but for a few that are listed. A start tells all the others, so a crash may have one told twice.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from data.needs import Needs
from data.rows import Account, Letter, Result, Round, Run
from data.shards import Shards
from engine.ledger.draft import Draft
from engine.ledger.letters import tell
from engine.ledger.notices import Notice, StoredResult
from engine.ledger.runner import Ledger
from engine.mail.mailbox import Mailbox


class Replies:
    def __init__(self, ledger: Ledger, mailbox: Mailbox) -> None:
        self._ledger = ledger
        self._mailbox = mailbox
        self._letters: dict[int, list[Letter]] = {}  # By interaction, as are the rounds.
        self._rounds: dict[int, int] = {}
        self._last_round = 0
        self.on_mark: Callable[[], object] = lambda: None  # Called when the mark has moved.
        ledger.listeners.append(self._expect)

    @property
    def mark(self) -> tuple[int, str]:
        """As a `Run` has it."""
        return self._last_round, " ".join(map(str, self._rounds.values()))

    async def arrived(self, interaction_id: int) -> None:
        if self._rounds.pop(interaction_id, None):
            self.on_mark()
        if letters := self._letters.pop(interaction_id, None):
            await self._mailbox.delivered(letters)

    def lost(self, interaction_id: int) -> None:
        """Its letters become due. A round stays out of the mark, until `replace` or a start."""
        self._mailbox.put_back(self._letters.pop(interaction_id, ()))

    async def replace(self, interaction_id: int, member: tuple[int, int], notice: Notice) -> None:
        """Have a letter say all that a lost reply would have."""
        if await self._mailbox.keep(*member, notice):
            await self.arrived(interaction_id)

    async def tell_unshown(self, runs: Sequence[Run]) -> None:
        """At a start, before anyone plays: write a letter for each round outside these marks."""
        unshown: defaultdict[int, dict[Round, Result]] = defaultdict(dict)
        async with self._ledger.store.read(at_length=True) as records:
            for run in runs:
                shard, listed = Shards((run.shard,), run.shard_count), run.unshown.split()
                for guild_id, round_, result in await records.solo_rounds(
                    shard, run.shown_through, list(map(int, listed))
                ):
                    unshown[guild_id][round_] = result
        for guild_id, results in unshown.items():
            players = tuple({round_.owner_id for round_ in results})
            await self._ledger.write(Needs(guild_id, players), partial(_tell, results))
        told = (round_.id for results in unshown.values() for round_ in results)
        self._last_round = max([0, *told, *(run.shown_through for run in runs)])

    def _expect(self, draft: Draft) -> None:
        """Commits come here in order, so no round below the last one is still to come."""
        if draft.outbox.round_in_reply:
            self._last_round = draft.outbox.round_in_reply
            if draft.outbox.reply_id:
                self._rounds[draft.outbox.reply_id] = draft.outbox.round_in_reply
        if letters := draft.outbox.letters_in_reply:
            self._letters[draft.outbox.reply_id] = letters
            self._mailbox.hold(letters)


def _tell(results: dict[Round, Result], draft: Draft) -> None:
    last = {round_.owner_id: round_ for round_ in sorted(results)}
    for round_, result in sorted(results.items()):
        account = draft.book.get(Account, round_.season_id, round_.owner_id)
        if account and round_.id > account.since_round:  # Otherwise they were reset or erased.
            chips = (account.free, account.held) if round_ is last[round_.owner_id] else None
            drawn = tuple(map(int, round_.drawn.split()))
            notice = StoredResult(round_.game, round_.recipe, drawn, result, chips)
            tell(draft, account.user_id, notice, at=round_.at)
