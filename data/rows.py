"""The stored rows. Fields are named after their columns, and a row's key comes first."""

from typing import Any, NamedTuple

MAX_CHIPS = 1_000_000_000_000
"""The most one account holds, free and at tables together. The schema enforces it too."""
FOREVER = 2**62
"""The end of a ban or a bought role that has none."""
ERASED = '["log.erased"]'
"""The phrase that an erasure leaves in the admin log, in place of a player's figures."""
THE_BOT = -1
"""In the admin log, in place of an admin: the bot itself has something to report."""


class Guild(NamedTuple):
    id: int
    season_id: int
    settings: str = "{}"  # JSON, holding only what an admin has set.
    removed_at: int = 0
    pointed: bool = False  # A manager has been pointed to `/admin setup`.


class Season(NamedTuple):
    id: int
    guild_id: int
    number: int
    previous_id: int
    started_at: int
    undone: bool = False


class Player(NamedTuple):
    """What stands outside seasons, so that no reset rewinds a secret, a break or a cooldown."""

    guild_id: int
    user_id: int
    name: str
    secret: str = ""
    next_secret: str = ""
    last_secret: str = ""
    seed: str = ""
    counter: int = 0
    batch_size: int = 0
    welcomed: bool = False
    report: str = ""  # Unused: a visit's report waits as a `Letter`.
    away: bool = False  # They have left the server.
    daily_at: int = 0
    rebuy_at: int = 0
    gift_at: int = 0
    gifted: int = 0  # Given away on the UTC day of `gift_at`.
    break_until: int = 0
    erased_until: int = 0
    hand_secret: str = ""  # Fixes their next solo hand with decisions. Made when first needed.
    banned_until: int = 0


class Account(NamedTuple):
    season_id: int
    user_id: int
    free: int = 0
    held: int = 0
    points: int = 0
    wins: int = 0
    winnings: int = 0
    best_win: int = 0
    since_round: int = 0  # Rounds up to this id came before the player was last reset.
    visit_start: int | None = None  # The bankroll their visit began with, if one is under way.
    visit_won: int = 0
    visit_lost: int = 0
    visit_pushed: int = 0
    visit_net: int = 0
    visit_points: int = 0
    visit_place: int = 0  # Their best in a tournament, or 0.

    @property
    def total(self) -> int:
        return self.free + self.held


class Tally(NamedTuple):
    season_id: int
    user_id: int
    game: str
    won: int = 0
    lost: int = 0
    pushed: int = 0
    net: int = 0
    best_win: int = 0
    points: int = 0
    # Of the rounds that give places: how many paid, and how many were won outright.
    cashed: int = 0
    firsts: int = 0
    best_place: int = 0

    @property
    def hands(self) -> int:
        return self.won + self.lost + self.pushed


class Entry(NamedTuple):
    """A ledger row: by how much an account's free and held chips changed, and why."""

    season_id: int
    user_id: int
    at: int
    reason: str
    free: int
    held: int = 0
    round_id: int | None = None
    other_id: int | None = None  # Who gave or got a gift, or was the other in a duel.


class Round(NamedTuple):
    """What was drawn, and everything needed to draw it again."""

    id: int
    season_id: int
    game: str
    at: int
    recipe: str
    drawn: str  # Whole numbers, separated by spaces.
    secret: str
    seed: str
    counter: int
    owner_id: int  # Whose batch the secret belongs to; 0 for a table's own.


class Result(NamedTuple):
    """One player's part in a round."""

    round_id: int
    user_id: int
    stake: int
    payout: int  # What the rules owe, stake included.
    excess: int  # The part of the payout that did not fit under the cap.
    points: int
    note: str
    place: int = 0  # In a tournament.

    @property
    def net(self) -> int:
        return self.payout - self.stake - self.excess


class PlayedHand(NamedTuple):
    """One person's seat in a round that can be replayed. It lasts as long as the round."""

    round_id: int
    user_id: int
    guild_id: int
    seat: int
    record: str  # The game's own. It names nobody, and has no cards.
    table_id: int = 0  # It is 0 for a hand from before these were kept, as is the next.
    host_id: int = 0  # That of its tournament or duel.
    private: bool = False
    shown: bool = False  # Its player chose to show their cards afterwards.


class HandCounts(NamedTuple):
    """What one poker hand adds to a player's statistics or, once gathered, what many add.

    The fields from `hands` on are those of the engine's `Counts`, which explains them.
    """

    season_id: int
    user_id: int
    game: str
    mode: str  # cash, tournament or practice.
    round_id: int  # The last, if there are many.
    at: int  # 0 once gathered.
    pending: bool  # The hand has yet to be replayed, to count it or to value its all-in.
    gathered: bool = False
    uncounted: int = 0  # Hands from before these were kept, which are in no other field yet.
    hands: int = 0
    walks: int = 0
    vpip: int = 0
    pfr: int = 0
    three_bet_chances: int = 0
    three_bets: int = 0
    bets: int = 0
    calls: int = 0
    flops: int = 0
    showdowns: int = 0
    showdowns_won: int = 0
    all_ins: int = 0
    unvalued: int = 0
    chips: int = 0
    net: int = 0
    worth: int = 0


class TableRow(NamedTuple):
    id: int
    guild_id: int
    channel_id: int
    parent_id: int  # The channel above a thread, or 0.
    game: str
    owner_id: int  # The player of a one-seat table, or 0.
    format: int
    state: str
    secret: str
    deadline: int = 0
    revision: int = 0
    closed: bool = False  # The row stays until its message says so too.
    message_id: int = 0
    ping_id: int = 0
    host_id: int = 0  # The table that runs this one. A host has its own id here.


class Seat(NamedTuple):
    table_id: int
    user_id: int
    held: int = 0


class Receipt(NamedTuple):
    """An interaction that has been acted on."""

    id: int
    at: int


class Letter(NamedTuple):
    """Something that a player has yet to be told."""

    id: int
    guild_id: int
    user_id: int
    season_id: int
    at: int
    notice: str  # JSON.
    # For a table's result, which need not be told once the table has shown it.
    table_id: int = 0
    round_id: int = 0
    errand: bool = False  # The bot sees to it at once, instead of at the player's next interaction.


class ChallengeWait(NamedTuple):
    """Until when one player may not challenge another again."""

    guild_id: int
    user_id: int
    other_id: int
    until: int


class ContestDay(NamedTuple):
    """A day on which the contest was played. Like all that follow, it stands outside seasons."""

    guild_id: int
    day: int  # UTC, counted from 1970.
    # 1 once the day has ended, and 2 once its week has. The Monday of a week that was won has 3.
    stage: int = 0


class ContestStack(NamedTuple):
    """One player's day in the contest."""

    guild_id: int
    day: int
    user_id: int  # Below 0 once they have been erased. The stack stays, for others to have beaten.
    chips: int
    rounds: int = 0
    # How many of those rounds are no longer stored, and what they won or lost.
    carried_rounds: int = 0
    carried_net: int = 0


class ContestRound(NamedTuple):
    """In place of a `Result`, since no bankroll or tally has a part in it."""

    round_id: int
    user_id: int
    guild_id: int
    day: int
    stake: int
    payout: int


class Champion(NamedTuple):
    guild_id: int
    week: int  # Its Monday.
    user_id: int
    score: int
    prize: int
    season_id: int = 0  # In which the prize was paid, or 0 until it has been.


class ShopItem(NamedTuple):
    guild_id: int
    role_id: int
    price: int
    days: int  # 0 is for good.


class Purchase(NamedTuple):
    """It is dropped when it ends. One that extends another ends that much later."""

    guild_id: int
    user_id: int
    role_id: int
    ends_at: int
    season_id: int  # Whose chips paid.
    price: int
    at: int
    pending: bool = True  # Until Discord has given the role, it may be refunded.


class RoleHolder(NamedTuple):
    """Someone who is due a role from the bot, or has yet to give one back."""

    guild_id: int
    user_id: int
    role_id: int
    champion: bool = False
    ours: bool = False  # They were without it until the bot gave it. No other is taken away.
    check_at: int = 0  # When the bot next makes Discord agree with what is due, if it has to.
    refused: bool = False  # Discord refused the last try, and the champion has been told.
    night_winner: bool = False  # Of the latest of a poker night that gives this role.

    @property
    def has_won(self) -> bool:
        return bool(self.champion or self.night_winner)


class PlayedNight(NamedTuple):
    """A poker night whose tournament has been paid. No reset or folding of history touches it."""

    guild_id: int
    at: int  # When it was paid.
    night_id: int
    name: str
    channel_id: int
    round_id: int  # 0 if a restore has carried it into other books.
    entrants: int  # Computers too.
    season: int = 0  # The `month` of its `NightSeason`, or 0 until it has been filed in one.


class NightResult(NamedTuple):
    guild_id: int
    at: int
    night_id: int
    user_id: int  # Below 0 once they have been erased, so that nobody else moves up.
    place: int  # In the tournament.


class NightSeason(NamedTuple):
    guild_id: int
    month: int  # Its first, counted from January of the year 0.
    months: int
    ends_at: int
    crowned: bool = False


class NightChampion(NamedTuple):
    guild_id: int
    season: int
    user_id: int
    points: int


class NightRole(NamedTuple):
    """The role for a poker night's latest winner."""

    guild_id: int
    night_id: int
    role_id: int  # 0 once it has none. The row stays, for a restore to know.
    at: int  # When it was chosen.


class Night(NamedTuple):
    """A regular tournament, and how far its next evening has got. It stands outside seasons."""

    id: int  # That of the interaction which added it.
    guild_id: int
    channel_id: int
    parent_id: int
    schedule: str  # By the clock of the server's time zone, as in "friday 20:00".
    buy_in: int
    structure: str  # JSON. It has the name.
    starts_at: int = 0
    stage: int = 0
    due_at: int = 0  # When its next step is.
    notice_id: int = 0  # The message with `Count me in`, while it is up.
    lobby_id: int = 0
    changed_at: int = 0  # A restore keeps the later of two rows.


class NightGuest(NamedTuple):
    """Someone who has asked to be called to a night's next evening."""

    guild_id: int
    night_id: int
    user_id: int
    at: int


class LogEntry(NamedTuple):
    guild_id: int
    at: int
    admin_id: int
    action: str
    target_id: int
    before: str  # This and `after` are stored as phrases, and handed out as words.
    after: str
    reason: str


class Run(NamedTuple):
    """Where and when one shard last ran, and which of its solo results had been shown by then."""

    shard_count: int
    shard: int
    place: str  # Tells the database from any copy of it. Empty if an earlier format did not say.
    seen_at: int
    shown_through: int  # A round's id.
    unshown: str  # The ids of rounds up to that one which had not been, separated by spaces.


Keyed = (
    Guild
    | Season
    | Player
    | Account
    | Tally
    | TableRow
    | Seat
    | Receipt
    | Letter
    | PlayedHand
    | ChallengeWait
    | ContestDay
    | ContestStack
    | Champion
    | Night
    | NightGuest
    | ShopItem
    | Purchase
    | RoleHolder
    | PlayedNight
    | NightResult
    | NightSeason
    | NightChampion
    | NightRole
)
Appended = Entry | Round | Result | ContestRound | HandCounts | LogEntry
Kind = type[Any]  # Any of the row types.
NUMBERED = (Season, Round, TableRow, Letter)
"""Those whose ids a `Book` hands out."""

TABLE_OF: dict[Kind, str] = {
    Guild: "guilds",
    Season: "seasons",
    Player: "players",
    Account: "accounts",
    Tally: "tallies",
    TableRow: "tables",
    Seat: "seats",
    Receipt: "receipts",
    Letter: "mail",
    ChallengeWait: "challenge_waits",
    ContestDay: "contest_days",
    ContestStack: "contest_stacks",
    Champion: "champions",
    Night: "nights",
    NightGuest: "night_guests",
    ShopItem: "shop_items",
    Purchase: "purchases",
    RoleHolder: "role_holders",
    PlayedNight: "played_nights",
    NightResult: "night_results",
    NightSeason: "night_seasons",
    NightChampion: "night_champions",
    NightRole: "night_roles",
    ContestRound: "contest_rounds",
    Entry: "ledger",
    Round: "rounds",
    Result: "results",
    PlayedHand: "hands",
    HandCounts: "hand_counts",
    LogEntry: "admin_log",
}

KEY_LENGTH: dict[Kind, int] = {
    Guild: 1,
    Season: 1,
    Player: 2,
    Account: 2,
    Tally: 3,
    TableRow: 1,
    Seat: 2,
    Receipt: 1,
    Letter: 1,
    PlayedHand: 2,
    ChallengeWait: 3,
    ContestDay: 2,
    ContestStack: 3,
    Champion: 3,
    Night: 1,
    NightGuest: 3,
    ShopItem: 2,
    Purchase: 4,
    RoleHolder: 3,
    PlayedNight: 3,
    NightResult: 4,
    NightSeason: 2,
    NightChampion: 3,
    NightRole: 2,
}


def columns(kind: Kind, alias: str) -> str:
    """A row type's columns, for a SELECT."""
    return ", ".join(f"{alias}.{name}" for name in kind._fields)
