"""The cashier's draft: one guild's books, as one action sees them."""

from collections.abc import Callable

from data.book import Book
from data.rows import MAX_CHIPS, Account, Entry, Guild, Letter, Player, Result, Round, Season, Tally
from engine.books.notices import Notice, Welcome, encode
from engine.books.tallies import (
    Visit,
    add_to_tally,
    add_to_visit,
    visit_of,
    with_scores,
    without_visit,
)
from engine.errors import Refusal
from engine.fairness.entropy import Entropy
from engine.games.catalogue import GAMES
from engine.games.kinds.solo import Draw
from engine.phrases import to_row
from engine.request import Person, Request
from engine.settings import load_settings
from engine.text import Moment, Role, Text
from engine.timing.durations import DAY

MARKER_DAYS = 30
MARKER_SECONDS = MARKER_DAYS * DAY


class Draft:
    """Plain, synchronous bookkeeping. Whatever is done here commits together or not at all."""

    def __init__(self, book: Book, guild_id: int, now: int, entropy: Entropy) -> None:
        self.book = book
        self.now = now
        self.entropy = entropy
        self.to_welcome: list[int] = []
        self.to_report: list[int] = []
        self.after_commit: list[Callable[[], object]] = []
        if guild := book.get(Guild, guild_id):
            self.guild = guild
        else:
            season = Season(book.next_id(Season), guild_id, number=1, previous_id=0, started_at=now)
            book.put(season)
            self.save_guild(Guild(guild_id, season.id))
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

    def objection_to(self, game: str, channel_id: int, parent_id: int) -> Text | None:
        """Why this game cannot be started in this channel, if it cannot."""
        games, channels = self.settings.games, self.settings.channels
        if games is not None and game not in games:
            return Text(
                "{game} is switched off here. On: {games}.",
                game=GAMES[game].title,
                games=self.settings.shown("games"),
            )
        if channels is not None and channel_id not in channels and parent_id not in channels:
            return Text("Games are played in {channels}.", channels=self.settings.shown("channels"))
        return None

    def on_break(self, user_id: int) -> bool:
        return self.now < self.player(user_id).break_until

    def require_no_break(self, user_id: int) -> None:
        if self.on_break(user_id):
            raise Refusal(
                Text(
                    "You are on a break, which ends {when}.",
                    when=Moment(self.player(user_id).break_until),
                )
            )

    def admit(self, request: Request, game: str, *, playing: bool = True) -> None:
        """The one check before anyone starts playing anything, or opens a table."""
        self.require_no_break(request.user.id)
        if objection := self.objection_to(game, request.channel_id, request.parent_id):
            raise Refusal(objection)
        player = self.player(request.user.id)
        if playing and not player.welcomed:
            self.book.put(player._replace(welcomed=True))
            if not player.erased_until:
                self.to_welcome.append(player.user_id)
                self.write_letter(player.user_id, Welcome(self.settings.starting_bankroll))

    def tell(self, user_id: int, notice: Notice) -> None:
        """Have this reach the player at their next interaction."""
        self.write_letter(user_id, notice)
        self.to_report.append(user_id)

    def write_letter(
        self, user_id: int, notice: Notice, table_id: int = 0, round_id: int = 0
    ) -> Letter:
        """Store a notice. The caller decides when it is due."""
        to = (self.guild.id, user_id, self.guild.season_id)
        letter = Letter(
            self.book.next_id(Letter), *to, self.now, encode(notice), table_id, round_id
        )
        self.book.put(letter)
        return letter

    def require_manager(self, request: Request) -> None:
        role = self.settings.manager_role
        if request.manages_guild or role in request.role_ids:
            return
        if role:
            raise Refusal(
                Text("That needs the Manage Server permission or the {role} role.", role=Role(role))
            )
        raise Refusal(Text("That needs the Manage Server permission."))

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
        note: str,
        from_seat: bool = False,
        to_seat: bool = False,
    ) -> Result:
        """Take one player's stake and pay them, up to the cap; count the result."""
        account = self.account(user_id)
        excess = max(0, account.total - stake + payout - MAX_CHIPS)
        result = Result(round_.id, user_id, stake, payout, excess, points, to_row(note))
        self.book.append(result)

        key = (round_.season_id, user_id, round_.game)
        self.book.put(add_to_tally(self.book.get(Tally, *key) or Tally(*key), result))
        account = with_scores(add_to_visit(account, round_.game, result), self.tallies(user_id))

        def entry(reason: str, change: int, held: int) -> Entry:
            return Entry(*key[:2], self.now, reason, change - held, held, round_.id)

        entries = [entry("round", payout - stake, payout * to_seat - stake * from_seat)]
        if excess:
            entries.append(entry("cap", -excess, -excess * to_seat))
        self.book.post(account, *entries)
        return result

    def end_visit(self, user_id: int) -> Visit | None:
        account = self.account(user_id)
        self.book.put(without_visit(account))
        return visit_of(account)

    def end_visit_if_broke(self, user_id: int, game: str) -> Visit | None:
        broke = GAMES[game].for_chips and self.account(user_id).total == 0
        return self.end_visit(user_id) if broke else None
