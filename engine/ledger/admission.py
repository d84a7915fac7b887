"""Who may play or manage, and where."""

from data.rows import FOREVER
from engine.games.catalogue import GAMES
from engine.ledger.draft import Draft
from engine.ledger.letters import write_welcome
from engine.request import Person, Request
from engine.words.durations import DAY
from engine.words.errors import Refusal, WrongChannel
from engine.words.text import Command, Moment, Role, Text, counted

NOT_A_MEMBER = Text("They are not in this server. Pick a member.")
_DISCORD_EPOCH_MS = 1_420_070_400_000


def account_made_at(user_id: int) -> int:
    """A Discord id begins with the time at which it was made."""
    return ((user_id >> 22) + _DISCORD_EPOCH_MS) // 1000


def require_member(person: Person) -> None:
    if not (person.is_member or person.is_bot):  # A bot gets a refusal of its own.
        raise Refusal(NOT_A_MEMBER)


def objection_to(draft: Draft, game: str, channel_id: int, parent_id: int) -> Refusal | None:
    """Why this game cannot be started in this channel, if it cannot."""
    games = draft.settings.games
    if games is not None and game not in games:
        return Refusal(
            "{game} is switched off here. On: {games}.",
            game=GAMES[game].title,
            games=draft.settings.shown("games"),
        )
    return objection_to_channel(draft, channel_id, parent_id)


def objection_to_channel(draft: Draft, channel_id: int, parent_id: int) -> Refusal | None:
    channels = draft.settings.channels
    if channels is not None and channel_id not in channels and parent_id not in channels:
        return WrongChannel(channels)
    return None


def require_no_ban(draft: Draft, user_id: int) -> None:
    if (until := draft.banned_until(user_id)) == FOREVER:
        raise Refusal("An admin has banned you from this casino.")
    if until:
        raise Refusal(
            "An admin has banned you from this casino. The ban ends {when}.", when=Moment(until)
        )


def is_out_of_reach(draft: Draft, user_id: int) -> bool:
    """Whether a break, a ban or an erasure keeps other players from calling on them."""
    player = draft.player(user_id)
    erased = not player.name and player.erased_until > draft.now
    return erased or draft.is_barred(user_id)


def is_too_new(draft: Draft, user_id: int) -> bool:
    return bool(draft.settings.min_account_days) and draft.now < _old_enough_at(draft, user_id)


def require_old_enough(draft: Draft, user_id: int) -> None:
    if is_too_new(draft, user_id):
        raise Refusal(
            counted(
                "Here, free chips, gifts and the contest are for Discord accounts that are"
                " {n} day old. Yours will be {when}.",
                "Here, free chips, gifts and the contest are for Discord accounts that are"
                " {n} days old. Yours will be {when}.",
                draft.settings.min_account_days,
                when=Moment(_old_enough_at(draft, user_id)),
            )
        )


def _old_enough_at(draft: Draft, user_id: int) -> int:
    return account_made_at(user_id) + draft.settings.min_account_days * DAY


def require_no_break_or_ban(draft: Draft, user_id: int) -> None:
    require_no_ban(draft, user_id)
    if draft.on_break(user_id):
        raise Refusal(
            "You are on a break, which ends {when}.", when=Moment(draft.player(user_id).break_until)
        )


def admit(draft: Draft, request: Request, game: str) -> None:
    """The one check before anyone starts playing anything, or opens a table.

    Their first time, they are welcomed.
    """
    require_no_break_or_ban(draft, request.user.id)
    if objection := objection_to(draft, game, request.channel_id, request.parent_id):
        raise objection
    player = draft.player(request.user.id)
    if not player.welcomed:
        draft.book.put(player._replace(welcomed=True))
        if not player.erased_until:
            write_welcome(draft, player.user_id)


def is_manager(draft: Draft, request: Request) -> bool:
    """A ban suspends the manager role, or its holder could lift it."""
    has_role = draft.settings.manager_role in request.role_ids
    return request.manages_guild or (has_role and not draft.banned_until(request.user.id))


def require_may_host(draft: Draft, request: Request) -> None:
    if draft.settings.tournament_hosts == "managers" and not is_manager(draft, request):
        raise Refusal(
            "Here, only managers open tournaments. {list} shows the coming poker nights.",
            list=Command("night list"),
        )


def require_manager(draft: Draft, request: Request) -> None:
    if is_manager(draft, request):
        return
    if role := draft.settings.manager_role:
        require_no_ban(draft, request.user.id)
        raise Refusal(
            "That needs the Manage Server permission or the {role} role.", role=Role(role)
        )
    raise Refusal("That needs the Manage Server permission.")
