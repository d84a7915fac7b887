"""A table's one message: the last result, then the table as it stands."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import discord
from discord import ButtonStyle

from bot.names import shown
from bot.views import blackjack, illustrations
from bot.views.message import FELT, GOLD, PUSH, Button, Message, card
from engine.games import GAMES
from engine.games.cards import spelled
from engine.games.tables.terms import Cards, Option, Pace, Place, Share, Why
from engine.notices import SeatLost
from engine.tables.service import Moved
from engine.tables.stored import Recap
from engine.tables.view import TableView
from engine.text import count, grouped, moment, money, signed

ICONS = {
    "roulette": "🎡",
    "craps": "🎲",
    "poker": "🃏",
    "guess": "🔮",
    "blackjack": "🎴",
    "holdem": "♦️",
}
STYLES = {
    "join": ButtonStyle.success,
    "fold": ButtonStyle.danger,
    **dict.fromkeys(("leave", "look", "repeat", "hint", "sit"), ButtonStyle.secondary),
}
MAX_DESCRIPTION, MAX_EMBEDS = 4096, 6000
NAMES_AWAITED = 3
TABLES_LISTED = 20


def title(view: TableView) -> str:
    return f"{ICONS[view.game]} {GAMES[view.tally].title}"


def _line(head: str, hands: Iterable[Cards], note: str) -> str:
    """Cards go on a line of their own, so that a phone does not break them in the middle."""
    if hands:
        return f"{head}\n{' '.join(map(spelled, hands))} {note}".rstrip()
    return f"{head} · {note}" if note else head


def middle_name(game: str) -> str:
    return "Dealer" if game == "blackjack" else "Board"


def _middle(view: TableView, cards: Cards) -> list[str]:
    return [f"{middle_name(view.game)}: {spelled(cards)}"] if cards else []


def _share(view: TableView, recap: Recap, share: Share, brief: bool) -> str:
    excess = recap.purses[share.player].excess
    gain = share.points + share.payout - share.stake
    icon = "✅" if gain > 0 else "❌" if gain < 0 else "➖"
    net = signed(gain - excess) if GAMES[view.tally].for_chips else count(share.points, "point")
    capped = " (paid to the cap)" if excess else ""
    head = f"{icon} {shown(view.names[share.player])} **{net}**{capped}"
    if view.hand_in_play:  # Old cards beside new ones would only confuse.
        return head
    return _line(head, share.hands, "" if brief else share.note)


def _result(view: TableView, recap: Recap, brief: bool) -> discord.Embed:
    ending = recap.ending
    lines = [] if view.hand_in_play else _middle(view, ending.cards)
    lines += [_share(view, recap, share, brief) for share in ending.shares]
    footer = f"Round {recap.round_id}" + (
        f" · Secret {grouped(recap.secret)}" if recap.secret else ""
    )
    heading = f"Last hand: {ending.headline}" if view.hand_in_play else ending.headline
    return card(heading, lines, colour=GOLD, footer=footer)


def _place(view: TableView, place: Place, brief: bool) -> str:
    player = place.player
    marker = "👉" if view.wait.players == (player,) else "☑️" if player in view.ready else "▫️"
    chips = f" **{money(place.chips)}**" if place.chips else ""
    notes = ["" if brief and place.chips else place.note, "leaving" * (player in view.leaving)]
    head = f"{marker} {shown(view.names[player])}{chips}"
    return _line(head, place.hands, ", ".join(filter(None, notes)))


def _waiting(view: TableView) -> list[str]:
    wait = view.wait
    if wait.pace is Pace.IDLE:
        return [f"⏳ Waiting for {wait.what}", f"The table closes {moment(view.deadline)}"]
    names = ", ".join(shown(view.names[player]) for player in wait.players)
    who = names if len(wait.players) <= NAMES_AWAITED else count(len(wait.players), "player")
    lines = [f"⏳ Waiting for {wait.what}{f': {who}' if who else ''}"]
    lines.append(f"Play goes on {moment(view.deadline)}")
    return [*lines, "The table closes after this round."] if view.closing else lines


def _table(view: TableView, brief: bool) -> discord.Embed:
    if view.closed:
        lines = ["This table has closed, and holds no more chips."]
        return card(title(view), lines, colour=PUSH)
    felt = view.felt
    lines = [*felt.facts, *_middle(view, felt.cards)]
    seats = [_place(view, place, brief) for place in felt.places] or ["Nobody is seated yet."]
    lines += [*[""] * bool(lines), *seats, "", *_waiting(view)]
    return card(title(view), lines, colour=FELT, footer=f"Hash {grouped(view.seal)}")


def _button(view: TableView, option: Option) -> Button:
    style = STYLES.get(option.action, ButtonStyle.primary)
    if option.asks:
        return Button(option.label, ("ask", view.id, view.turn, option.action, *option.asks), style)
    return Button(option.label, ("move", view.id, view.turn, option.action, option.word), style)


def _fitted(draw: Callable[[bool], list[discord.Embed]]) -> list[discord.Embed]:
    """A crowded table leaves out its details before it outgrows a message."""

    def size(text: str | None) -> int:
        return len((text or "").encode("utf-16-le")) // 2

    embeds = draw(False)
    sizes = [size(embed.description) for embed in embeds]
    frames = sum(size(embed.title) + size(embed.footer.text) for embed in embeds)
    fits = max(sizes) <= MAX_DESCRIPTION and sum(sizes) + frames <= MAX_EMBEDS
    return embeds if fits else draw(True)


def table(view: TableView) -> Message:
    def embeds(brief: bool) -> list[discord.Embed]:
        return [*([_result(view, view.recap, brief)] if view.recap else []), _table(view, brief)]

    buttons = [_button(view, option) for option in view.options]
    if view.owner_id and view.recap:
        message = blackjack.finished(view, view.recap)
    elif view.owner_id and not view.closed:
        message = blackjack.in_play(view, buttons)
    else:
        message = Message(_fitted(embeds), buttons)
    return replace(message, illustration=illustrations.of_table(view))


def standing(moved: Moved) -> Message:
    """Where a move has left its player."""
    left = SeatLost(moved.view.tally, moved.view.channel_id, Why.LEFT, moved.returned)
    return Message(content=moved.note, private=True, if_lost=left if moved.returned else None)


def listing(views: list[TableView]) -> Message:
    def line(view: TableView) -> str:
        link = f"https://discord.com/channels/{view.guild_id}/{view.channel_id}/{view.message_id}"
        seated = count(len(view.felt.places), "player")
        return f"[{title(view)}]({link}) in <#{view.channel_id}> · {seated}"

    lines = list(map(line, views[:TABLES_LISTED])) or ["No table is open. Start one with `/table`."]
    if len(views) > TABLES_LISTED:
        lines.append(f"…and {len(views) - TABLES_LISTED:,} more.")
    return Message([card("Open tables", lines)], private=True)
