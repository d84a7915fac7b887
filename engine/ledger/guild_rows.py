"""A draft's guild: its settings, its season and its players."""

from collections.abc import Callable

from data.book import Book
from data.rows import Guild, Letter, Player, Season
from engine.words.errors import Refusal
from engine.fairness.entropy import Entropy
from engine.request import Person
from engine.settings import NEW_SERVER, load_settings
from engine.words.text import Text


class GuildRows:
    def __init__(self, book: Book, guild_id: int, now: int, entropy: Entropy) -> None:
        self.book = book
        self.now = now
        self.entropy = entropy
        self.reply_id = 0  # The interaction whose reply will tell of this, if there is one.
        # What `Books` passes on once this is on disk.
        self.to_welcome: list[int] = []
        self.to_report: list[int] = []
        self.has_errands = False
        self.letters_in_reply: list[Letter] = []
        self.round_in_reply = 0
        self.due_at: int | None = None  # When the calendar will have something to do.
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

    def wake_calendar(self, at: int = 0) -> None:
        self.due_at = at if self.due_at is None else min(at, self.due_at)

    def player(self, user_id: int) -> Player:
        return self.book.get(Player, self.guild.id, user_id) or Player(self.guild.id, user_id, "")

    def meet(self, person: Person) -> Player:
        """Note someone's current name, and whether they are in the server."""
        if person.is_bot:
            raise Refusal(Text("Bots do not have bankrolls. Pick a person."))
        player = self.player(person.id)
        if player.name != person.name or bool(player.away) == person.is_member:
            self.book.put(player := player._replace(name=person.name, away=not person.is_member))
        return player
