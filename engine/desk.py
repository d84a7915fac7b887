"""The cashier's desk: one guild's books, as one action sees them."""

from data.book import Book
from data.rows import MAX_CHIPS, Account, Entry, Guild, Player, Result, Round, Season, Tally
from engine.entropy import Entropy
from engine.errors import Refusal
from engine.games import GAMES
from engine.games.solo import Draw
from engine.request import Person, Request
from engine.settings import load_settings
from engine.tallies import Visit, add_to_tally, add_to_visit, visit_of, with_scores, without_visit


class Desk:
    """Plain, synchronous bookkeeping. Whatever is done here commits together or not at all."""

    def __init__(self, book: Book, guild_id: int, now: int, entropy: Entropy) -> None:
        self.book = book
        self.now = now
        self.entropy = entropy
        self.to_welcome: list[int] = []
        self.to_report: list[int] = []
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
            raise Refusal("Bots do not have bankrolls. Pick a person.")
        player = self.player(person.id)
        if player.name != person.name or player.away:
            self.book.put(player := player._replace(name=person.name, away=False))
        return player

    def admit(self, request: Request, game: str, *, playing: bool = True) -> None:
        """The one check before anyone starts playing anything, or opens a table."""
        player = self.player(request.user.id)
        if playing and not player.welcomed:
            self.book.put(player._replace(welcomed=True))
            self.to_welcome.append(player.user_id)

    def require_manager(self, request: Request) -> None:
        if not request.manages_guild:
            raise Refusal("That needs the Manage Server permission.")

    def account(self, user_id: int) -> Account:
        """The player's account this season, opened with the starting bankroll if it is new."""
        if account := self.book.get(Account, self.guild.season_id, user_id):
            return account
        chips = self.settings.starting_bankroll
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
        result = Result(round_.id, user_id, stake, payout, excess, points, note)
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
