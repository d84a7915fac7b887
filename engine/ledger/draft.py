"""One guild's books, as one action sees them."""

from collections.abc import Callable

from data.book import Book
from data.rows import Account, Entry, Guild, Player, Season, Tally
from engine.fairness.entropy import Entropy
from engine.games.catalogue import GAMES
from engine.ledger.outbox import Outbox
from engine.request import Person
from engine.settings import NEW_SERVER, load_settings
from engine.words.durations import DAY
from engine.words.errors import Refusal

MARKER_DAYS = 30
"""How long an erasure is remembered, so that it cannot be used for a fresh bankroll."""
MARKER_SECONDS = MARKER_DAYS * DAY


class Draft:
    """Plain, synchronous bookkeeping. Whatever is done here commits together or not at all."""

    def __init__(self, book: Book, guild_id: int, now: int, entropy: Entropy) -> None:
        self.book = book
        self.now = now
        self.entropy = entropy
        self.outbox = Outbox()
        # Called in order once this is on disk, even if whoever asked for it has been cancelled.
        self.after_commit: list[Callable[[], object]] = []
        if guild := book.get(Guild, guild_id):
            self.guild = guild
        else:
            season = Season(book.next_id(Season), guild_id, number=1, previous_id=0, started_at=now)
            book.put(season)
            self.save_guild(Guild(guild_id, season.id, NEW_SERVER))
        self.settings = load_settings(self.guild.settings)

    @property
    def season(self) -> Season:
        season = self.book.get(Season, self.guild.season_id)
        assert season
        return season

    def save_guild(self, guild: Guild) -> None:
        self.guild = guild
        self.settings = load_settings(guild.settings)
        self.book.put(guild)

    def player(self, user_id: int) -> Player:
        return self.book.get(Player, self.guild.id, user_id) or Player(self.guild.id, user_id, "")

    def meet(self, person: Person) -> Player:
        """Note someone's current name, and whether they are in the server."""
        if person.is_bot:
            raise Refusal("Bots do not have bankrolls. Pick a person.")
        player = self.player(person.id)
        if player.name != person.name or bool(player.away) == person.is_member:
            self.book.put(player := player._replace(name=person.name, away=not person.is_member))
        return player

    def on_break(self, user_id: int) -> bool:
        return self.now < self.player(user_id).break_until

    def banned_until(self, user_id: int) -> int:
        """When their ban ends, or 0 if they are not banned."""
        until = self.player(user_id).banned_until
        return until if self.now < until else 0

    def is_barred(self, user_id: int) -> bool:
        """By a break or a ban."""
        player = self.player(user_id)
        return self.now < player.break_until or self.now < player.banned_until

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
