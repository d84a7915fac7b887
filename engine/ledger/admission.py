"""Who may play or manage, and where."""

from data.rows import FOREVER
from engine.ledger.letters import Letters
from engine.words.errors import Refusal, WrongChannel
from engine.games.catalogue import GAMES
from engine.request import Person, Request
from engine.words.text import Moment, Role, Text, counted
from engine.words.durations import DAY

NOT_A_MEMBER = Text("They are not in this server. Pick a member.")
_DISCORD_EPOCH_MS = 1_420_070_400_000


def account_made_at(user_id: int) -> int:
    """A Discord id begins with the time at which it was made."""
    return ((user_id >> 22) + _DISCORD_EPOCH_MS) // 1000


def require_member(person: Person) -> None:
    if not (person.is_member or person.is_bot):  # A bot gets a refusal of its own.
        raise Refusal(NOT_A_MEMBER)


class Admission(Letters):
    def objection_to(self, game: str, channel_id: int, parent_id: int) -> Refusal | None:
        """Why this game cannot be started in this channel, if it cannot."""
        games, channels = self.settings.games, self.settings.channels
        if games is not None and game not in games:
            return Refusal(
                Text(
                    "{game} is switched off here. On: {games}.",
                    game=GAMES[game].title,
                    games=self.settings.shown("games"),
                )
            )
        if channels is not None and channel_id not in channels and parent_id not in channels:
            return WrongChannel(channels)
        return None

    def on_break(self, user_id: int) -> bool:
        return self.now < self.player(user_id).break_until

    def banned_until(self, user_id: int) -> int:
        """0 if they are not."""
        until = self.player(user_id).banned_until
        return until if self.now < until else 0

    def require_no_ban(self, user_id: int) -> None:
        if (until := self.banned_until(user_id)) == FOREVER:
            raise Refusal(Text("An admin has banned you from this casino."))
        if until:
            raise Refusal(
                Text(
                    "An admin has banned you from this casino. The ban ends {when}.",
                    when=Moment(until),
                )
            )

    def is_too_new(self, user_id: int) -> bool:
        return bool(self.settings.min_account_days) and self.now < self._old_enough_at(user_id)

    def require_old_enough(self, user_id: int) -> None:
        if self.is_too_new(user_id):
            raise Refusal(
                counted(
                    "Here, free chips, gifts and the contest are for Discord accounts that are"
                    " {n} day old. Yours will be {when}.",
                    "Here, free chips, gifts and the contest are for Discord accounts that are"
                    " {n} days old. Yours will be {when}.",
                    self.settings.min_account_days,
                    when=Moment(self._old_enough_at(user_id)),
                )
            )

    def _old_enough_at(self, user_id: int) -> int:
        return account_made_at(user_id) + self.settings.min_account_days * DAY

    def require_no_break(self, user_id: int) -> None:
        """Nor a ban."""
        self.require_no_ban(user_id)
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
            raise objection
        player = self.player(request.user.id)
        if playing and not player.welcomed:
            self.book.put(player._replace(welcomed=True))
            if not player.erased_until:
                self.welcome(player.user_id)

    def is_manager(self, request: Request) -> bool:
        """A ban suspends the manager role, or its holder could lift it."""
        has_role = self.settings.manager_role in request.role_ids
        return request.manages_guild or (has_role and not self.banned_until(request.user.id))

    def require_manager(self, request: Request) -> None:
        if self.is_manager(request):
            return
        if role := self.settings.manager_role:
            self.require_no_ban(request.user.id)
            raise Refusal(
                Text("That needs the Manage Server permission or the {role} role.", role=Role(role))
            )
        raise Refusal(Text("That needs the Manage Server permission."))
