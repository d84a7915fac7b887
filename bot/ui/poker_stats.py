"""A player's poker statistics: the figures with their chart, and a page on what each one counts."""

from collections.abc import Iterator

from bot.art.pictures import Winnings
from bot.ui.message import Button, Illustration, Menu, Message, card, note
from bot.ui.players import PLAY
from data.rows import HandCounts
from engine.games.catalogue import GAMES
from engine.games.kinds.counts import PER_BIG_BLIND, Mode
from engine.games.kinds.terms import Tone
from engine.players.poker_stats import PokerReport
from engine.words.text import (
    NOTHING,
    Command,
    Decimals,
    Number,
    Signed,
    Strong,
    Text,
    WholePercent,
    counted,
    joined,
)

FIGURES, TERMS = "figures", "terms"  # The pages.
FEW_HANDS, FEW_FOR_A_WIN_RATE = 500, 10_000
_UNKNOWN = "\N{EN DASH}"
_MODES: dict[str, Text] = {
    Mode.CASH: Text("Cash games"),
    Mode.TOURNAMENT: Text("Tournaments"),
    Mode.PRACTICE: Text("Practice"),
}
_VPIP, _PFR, _THREE_BET = Text("VPIP"), Text("PFR"), Text("3-bet")
_AGGRESSION, _SEEN, _WON = Text("Aggression"), Text("Showdown"), Text("Showdowns won")
_RATE = Text("bb/100")


def _name(row: HandCounts) -> Text:
    game = GAMES[row.game]
    return joined(" · ", (game.short or game.title, _MODES[row.mode]))


def _key(row: HandCounts) -> str:
    return f"{row.game}/{row.mode}"


def _blinds(thousandths: float) -> object:
    blinds = round(thousandths / PER_BIG_BLIND, 1)
    return Decimals(f"{blinds:+}") if blinds % 1 and abs(blinds) < 1000 else Signed(round(blinds))


def _share(times: int, chances: int) -> object:
    return WholePercent(times / chances) if chances else _UNKNOWN


def _line(term: Text, figure: object, meaning: Text) -> Text:
    return joined(" · ", (Strong(joined(" ", (term, figure))), meaning))


def _figures(row: HandCounts) -> Iterator[object]:
    chances, without_calls = row.hands - row.walks, "∞" if row.bets else _UNKNOWN
    factor = Decimals(f"{row.bets / row.calls:.1f}") if row.calls else without_calls
    yield _line(_VPIP, _share(row.vpip, chances), Text("chose to pay preflop"))
    yield _line(_PFR, _share(row.pfr, chances), Text("raised preflop"))
    yield _line(_THREE_BET, _share(row.three_bets, row.three_bet_chances), Text("reraised preflop"))
    yield _line(_AGGRESSION, factor, Text("bets per call"))
    yield _line(_SEEN, _share(row.showdowns, row.flops), Text("of flops seen"))
    yield Strong(joined(" ", (_WON, _share(row.showdowns_won, row.showdowns))))
    yield _line(_RATE, _blinds(100 * row.net / row.hands), Text("big blinds per 100 hands"))
    yield Text("Big blinds won: {blinds}", blinds=Strong(_blinds(row.net)))
    yield Text("All-ins at their worth: {blinds}", blinds=Strong(_blinds(row.worth)))


def _terms(row: HandCounts) -> Iterator[Text]:
    def of(times: int, chances: int) -> Text:
        return joined("/", (Number(times), Number(chances)))

    chances = row.hands - row.walks
    yield _line(
        _VPIP,
        of(row.vpip, chances),
        Text("You called or raised before the flop. Blinds and walks don't count."),
    )
    yield _line(_PFR, of(row.pfr, chances), Text("You raised before the flop."))
    yield _line(
        _THREE_BET,
        of(row.three_bets, row.three_bet_chances),
        Text("You reraised the first raise, of the times that you could."),
    )
    yield _line(
        _AGGRESSION, of(row.bets, row.calls), Text("Bets and raises per call, from the flop on.")
    )
    yield _line(
        _SEEN,
        of(row.showdowns, row.flops),
        Text("You saw the flop and stayed until the cards were compared."),
    )
    yield _line(_WON, of(row.showdowns_won, row.showdowns), Text("A split or side pot counts."))
    yield _line(
        Text("All-ins"),
        Number(row.all_ins),
        Text("Their worth is your share of each pot by the odds when the betting ended."),
    )


def _caveats(report: PokerReport) -> Iterator[Text]:
    row, charted = report.shown, report.curve[-1][0]
    if report.missing:
        yield counted(
            "{n} older hand is left out.", "{n} older hands are left out.", report.missing
        )
    if row.unvalued:
        yield counted(
            "{n} all-in is counted as it ended.",
            "{n} all-ins are counted as they ended.",
            row.unvalued,
        )
    if row.pending:
        yield Text("Still working on it.")
    if report.pictures and 0 < charted < row.hands:
        yield counted(
            "The chart has the last {n} hand.", "The chart has the last {n} hands.", charted
        )
    if 0 < row.hands < FEW_HANDS:
        yield Text("A small sample: these figures will still move a lot.")
    elif 0 < row.hands < FEW_FOR_A_WIN_RATE:
        yield Text("A small sample for bb/100, which is still mostly luck.")


def _chart(report: PokerReport) -> Illustration | None:
    hands, net, worth = report.curve[-1]
    if not (report.pictures and hands):
        return None
    points = ((at, won / PER_BIG_BLIND, due / PER_BIG_BLIND) for at, won, due in report.curve)
    alt = Text(
        "Big blinds won, hand by hand, ending at {net}. With all-ins at their worth: {worth}.",
        net=_blinds(net),
        worth=_blinds(worth),
    )
    return Illustration(Winnings(tuple(points)), alt)


def statistics(report: PokerReport | None, page: str = FIGURES) -> Message:
    if not report:
        none_yet = Text(
            "You have no hands of hold'em or Omaha this season. {practice} deals you one.",
            practice=Command("practice"),
        )
        return note(none_yet, PLAY)
    row, explains = report.shown, page == TERMS
    season = Text("Season {number}", number=report.season)
    head = joined(" · ", (Strong(counted("{n} hand", "{n} hands", row.hands)), season))
    lines = (_terms if explains else _figures)(row) if row.hands else ()
    footer = NOTHING if explains else joined(" ", _caveats(report))

    def turn_to(label: Text, page: str, tone: Tone = Tone.QUIET) -> Button:
        return Button(label, ("poker_page", page, _key(row)), tone, row=1)

    buttons = [turn_to(Text("Back"), FIGURES) if explains else turn_to(Text("Explain"), TERMS)]
    if row.pending and not explains:
        buttons.append(turn_to(Text("Refresh"), FIGURES, Tone.MAIN))
    if not explains:
        buttons.append(Button(Text("Export"), ("hands",), row=1))
    choice = Menu(
        ("poker_page", FIGURES), tuple((_name(r), _key(r)) for r in report.played), _key(row)
    )
    return Message(
        [card(_name(row), [head, *lines], footer=footer)],
        buttons,
        private=True,
        illustration=None if explains else _chart(report),
        menus=[choice] if len(report.played) > 1 and not explains else (),
    )
