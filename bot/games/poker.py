"""How four-card poker looks and reads."""

from bot.art import pictures
from bot.ui.illustrations import last_result
from bot.ui.looks import Link, Look, Pitch, SoloView
from engine.games.cards import faces
from engine.games.kinds.terms import Ending
from engine.games.poker import GAME, TABLE_GAME, rules
from engine.settings import Settings
from engine.words.text import NOTHING, Code, Number, Percent, Text, joined

CLASSIC_WARNING = Text(
    "The classic poker paytable favours the player so much that staking a fifth of the bankroll"
    " each hand typically reaches the bankroll cap in about 225 hands. An admin can switch with"
    " {command}.",
    command=Code("/admin set poker_payouts balanced"),
)


def four_cards(hand: rules.Hand) -> pictures.Picture:
    made = {value for value in hand if hand.count(value) > 1 or rules.is_straight(hand)}
    return pictures.FourCards(rules.sort_hand(hand), tuple(sorted(made)))


def _winning_hand(ending: Ending) -> pictures.Picture | None:
    won = [share.hands[0] for share in ending.shares if share.hands and share.payout]
    return four_cards(tuple(map(int, won[0]))) if won else None


def _shown(drawn: list[int]) -> list[Text]:
    cards = faces(map(str, drawn[1::2]))
    return [Text("Cards shown: {cards}", cards=cards) if drawn else Text("No card was shown.")]


def _page(settings: Settings, link: Link) -> list[object]:
    counts, paytable = rules.hand_counts(), settings.poker_payouts
    words = {rules.PUSH: Text("push"), rules.LOSES: Text("loses")}
    return [
        Text(
            "{poker} deals four of 36 cards: 1 to 9, four of each. Straights do not wrap.",
            poker=link("poker"),
        ),
        NOTHING,
        Text(
            "**The {name} paytable** (of {hands} hands)",
            name=Code(paytable),
            hands=Number(counts.total()),
        ),
        *(
            Text(
                "{rank}: **{pays}** ({hands})",
                rank=rank.title,
                pays=words.get(odds, f"{odds}:1"),
                hands=Number(counts[rank]),
            )
            for rank, odds in rules.PAYTABLES[paytable].items()
        ),
        Text("Return to player: {share}", share=Percent(rules.exact_return(paytable))),
        *([NOTHING, CLASSIC_WARNING] if paytable == "classic" else []),
    ]


def _table_page(_: Settings, link: Link) -> list[object]:
    return [
        Text(
            "{table} is four-card poker against each other, for 2 to 9.", table=link("table poker")
        ),
        NOTHING,
        Text("Joining holds twice the ante. **My cards** shows your four cards to you alone."),
        Text("Choose in secret: **Stay** puts both antes in the pot, and **Fold** takes one back."),
        Text("The best hand that stays takes the pot. From best to worst:"),
        joined(", ", (rank.title for rank in rules.Rank)),
        Text("Ties split it. If nobody stays, every stake comes back."),
    ]


LOOK = Look(
    game=GAME,
    icon="🃏",
    page=_page,
    draws={"poker": lambda drawn: rules.hand_lines(tuple(drawn))},
    pitches=(Pitch("poker", GAME.title),),
    solo=SoloView(
        lambda _, hand: rules.hand_lines(hand), lambda _, hand: four_cards(hand), rules.Poker
    ),
    warnings=lambda settings: [CLASSIC_WARNING] if settings.poker_payouts == "classic" else [],
)
TABLE_LOOK = Look(
    game=TABLE_GAME,
    icon="🃏",
    page=_table_page,
    draws={"table poker": _shown},
    table_pitch=Text("Look, then stay or fold in secret"),
    picture=lambda view: last_result(view, _winning_hand),
)
