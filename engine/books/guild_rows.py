"""A draft's guild: its settings, its season and its players."""

from collections.abc import Callable

from data.book import Book
from data.rows import Guild, Player, Season
from engine.errors import Refusal
from engine.fairness.entropy import Entropy
from engine.request import Person
from engine.settings import NEW_SERVER, load_settings
from engine.text import Text


class GuildRows:
    def __init__(
        self,
        book: Book,
        guild_id: int,
        now: int,
        entropy: Entropy,
        on_mail: Callable[["GuildRows"], object] = lambda draft: None,
    ) -> None:
        self.book = book
        self.now = now
        self.entropy = entropy
        self.to_welcome: list[int] = []
        self.to_report: list[int] = []
        self.has_errands = False
        self._on_mail = on_mail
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
        """Note someone's current name, and that they are in the server."""
        if person.is_bot:
            raise Refusal(Text("Bots do not have bankrolls. Pick a person."))
        player = self.player(person.id)
        if player.name != person.name or player.away:
            self.book.put(player := player._replace(name=person.name, away=False))
        return player
