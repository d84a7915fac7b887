"""A page of a leaderboard."""

from bot.ui.message import GOLD, Message, card, pager
from bot.ui.results import points
from data.records import Standing
from engine.games.catalogue import GAMES
from engine.players.boards import BoardPage
from engine.words.text import NOTHING, Chips, Code, Name, Number, Text, counted, joined, shown

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
BANKROLL_COUNTS = Text("Counts free chips plus chips at tables")
TITLES = {
    "bankroll": Text("🏆 Leaderboard · bankroll"),
    "winnings": Text("🏆 Leaderboard · winnings"),
    "wins": Text("🏆 Leaderboard · wins"),
    "points": Text("🏆 Leaderboard · points"),
    "best win": Text("🏆 Leaderboard · best win"),
}


def _score(board: str, score: int) -> Text:
    if board == "wins":
        return counted("{n} win", "{n} wins", score)
    return points(score) if board == "points" else shown(Chips(score))


def standing_line(standing: Standing, board: str = "bankroll", yours: bool = False) -> Text:
    line = Text(
        "{rank} {name} · **{score}**",
        rank=Code(f"#{Number(standing.rank)}"),
        name=Name(standing.name),
        score=_score(board, standing.score),
    )
    medal = MEDALS.get(standing.rank, "") if standing.score > 0 else ""
    return joined(" ", (line, medal, Text("← you") if yours else NOTHING))


def _own_rank(page: BoardPage) -> Text:
    if not page.caller:
        return Text("You are not on this board yet.")
    score = _score(page.board, page.caller.score)
    return Text("Your rank: #{rank} with {score}", rank=Number(page.caller.rank), score=score)


def board(page: BoardPage, caller_id: int, private: bool = False) -> Message:
    lines = [standing_line(s, page.board, s.user_id == caller_id) for s in page.standings]
    lines = lines or [Text("Nobody is here yet. The top spot is one round away.")]
    footer = (
        GAMES[page.game].title if page.game else Text("All games"),
        Text("Season {number}", number=page.season),
        Text("Page {number}", number=page.page + 1),
        BANKROLL_COUNTS if page.board == "bankroll" else NOTHING,
    )
    lines += [NOTHING, _own_rank(page)]
    embed = card(TITLES[page.board], lines, colour=GOLD, footer=joined(" · ", footer))
    control = ("board", caller_id, page.board, page.game or "", page.season)
    return Message([embed], pager(control, page.page, page.has_more), private=private)
