"""A page of a leaderboard."""

from bot.outbound.names import shown
from bot.views.message import GOLD, Message, card, pager
from engine.games.catalogue import GAMES
from engine.services.boards import BoardPage, Standing
from engine.text import count, money

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
BANKROLL_COUNTS = "Counts free chips plus chips at tables"


def _score(board: str, score: int) -> str:
    return count(score, board[:-1]) if board in ("wins", "points") else money(score)


def standing_line(standing: Standing, board: str = "bankroll", yours: bool = False) -> str:
    line = f"`#{standing.rank:,}` {shown(standing.name)} · **{_score(board, standing.score)}**"
    medal = MEDALS.get(standing.rank) if standing.score > 0 else None
    return " ".join(filter(None, (line, medal, "← you" if yours else None)))


def board(page: BoardPage, caller_id: int, private: bool = False) -> Message:
    lines = [standing_line(s, page.board, s.user_id == caller_id) for s in page.standings]
    lines = [*(lines or ["Nobody is here yet. The top spot is one round away."]), ""]
    if page.caller:
        lines.append(
            f"Your rank: #{page.caller.rank:,} with {_score(page.board, page.caller.score)}"
        )
    else:
        lines.append("You are not on this board yet.")
    game = GAMES[page.game].title if page.game else "All games"
    footer = f"{game} · Season {page.season} · Page {page.page + 1}"
    if page.board == "bankroll":
        footer += f" · {BANKROLL_COUNTS}"
    control = ("board", caller_id, page.board, page.game or "", page.season)
    embed = card(f"🏆 Leaderboard · {page.board}", lines, colour=GOLD, footer=footer)
    return Message([embed], pager(control, page.page, page.has_more), private=private)
