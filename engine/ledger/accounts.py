"""A draft's chips: accounts, rounds and visits."""

from data.rows import MAX_CHIPS, Account, Entry, Result, Round, Tally
from engine.ledger.guild_rows import GuildRows
from engine.ledger.tallies import (
    Visit,
    add_to_tally,
    add_to_visit,
    visit_of,
    with_scores,
    without_visit,
)
from engine.games.catalogue import GAMES
from engine.games.kinds.solo import Draw
from engine.words.phrases import to_row
from engine.words.text import Text
from engine.words.durations import DAY

MARKER_DAYS = 30
MARKER_SECONDS = MARKER_DAYS * DAY


class Accounts(GuildRows):
    def account(self, user_id: int) -> Account:
        """The player's account this season, opened with the starting bankroll if it is new."""
        if account := self.book.get(Account, self.guild.season_id, user_id):
            return account
        marker = self.player(user_id).erased_until
        erased_this_season = marker - MARKER_SECONDS >= self.season.started_at and self.now < marker
        chips = 0 if erased_this_season else self.settings.starting_bankroll
        return self.post(Account(self.guild.season_id, user_id), "start", chips)

    def tallies(self, user_id: int) -> list[Tally]:
        season_id = self.guild.season_id
        return [
            tally for game in GAMES if (tally := self.book.get(Tally, season_id, user_id, game))
        ]

    def post(self, account: Account, reason: str, free: int, held: int = 0) -> Account:
        entry = Entry(account.season_id, account.user_id, self.now, reason, free, held)
        return self.book.post(account, entry)

    def open_round(
        self,
        game: str,
        draw: Draw,
        secret: str,
        seed: str = "",
        counter: int = 0,
        owner_id: int = 0,
    ) -> Round:
        row = Round(
            id=self.book.next_id(Round),
            season_id=self.guild.season_id,
            game=game,
            at=self.now,
            recipe=draw.recipe,
            drawn=" ".join(map(str, draw.values)),
            secret=secret,
            seed=seed,
            counter=counter,
            owner_id=owner_id,
        )
        self.book.append(row)
        return row

    def settle(
        self,
        round_: Round,
        user_id: int,
        *,
        stake: int,
        payout: int,
        points: int,
        note: Text,
        from_seat: bool = False,
        to_seat: bool = False,
        place: int = 0,
        other_id: int | None = None,
    ) -> Result:
        """Take one player's stake and pay them, up to the cap; count the result."""
        account = self.account(user_id)
        excess = max(0, account.total - stake + payout - MAX_CHIPS)
        result = Result(round_.id, user_id, stake, payout, excess, points, to_row(note), place)
        self.book.append(result)

        key = (round_.season_id, user_id, round_.game)
        self.book.put(add_to_tally(self.book.get(Tally, *key) or Tally(*key), result))
        account = with_scores(add_to_visit(account, round_.game, result), self.tallies(user_id))

        def entry(reason: str, change: int, held: int, other_id: int | None = None) -> Entry:
            free = change - held
            return Entry(
                round_.season_id, user_id, self.now, reason, free, held, round_.id, other_id
            )

        held = (payout if to_seat else 0) - (stake if from_seat else 0)
        entries = [entry("round", payout - stake, held, other_id)]
        if excess:
            entries.append(entry("cap", -excess, -excess if to_seat else 0))
        self.book.post(account, *entries)
        return result

    def end_visit(self, user_id: int) -> Visit | None:
        account = self.account(user_id)
        self.book.put(without_visit(account))
        return visit_of(account)

    def end_visit_if_broke(self, user_id: int, game: str) -> Visit | None:
        broke = GAMES[game].for_chips and self.account(user_id).total == 0
        return self.end_visit(user_id) if broke else None
