from copy import copy

import pytest

from bot.delivery import render as rendering
from bot.locales.language import ENGLISH
from bot.locales.wording import render
from bot.ui.message import Button, Message, card
from engine.games.cardroom.wording import award
from engine.words.phrases import from_row, parts, phrase, to_row
from engine.words.text import (
    Channel,
    Chips,
    Moment,
    Name,
    Strong,
    Text,
    Typed,
    counted,
    either,
    joined,
)
from tests import pseudo


def test_a_text_reads_as_english_and_gets_its_markup_on_the_way_out():
    text = Text(
        "{who} won {chips} in {where}", who=Name("*A*"), chips=Strong(Chips(1000)), where=Channel(5)
    )
    assert str(text) == "*A* won $1,000 in channel 5"
    assert render(text, ENGLISH) == r"\*A\* won **$1,000** in <#5>"
    assert render(joined(" ", (Name("\u200b"), Moment(9))), ENGLISH) == "someone <t:9:R>"


def test_a_text_is_no_string_and_cannot_be_put_into_one_by_accident():
    assert not isinstance(Text("Won"), str)
    with pytest.raises(TypeError, match="lose the translation"):
        f"{Text('Won')}!"


def test_braces_in_a_fact_are_not_a_template():
    text = Text("Reason: {reason}", reason=Typed("{x} {0}"))
    assert render(copy(joined(" ", (text, text))), pseudo.Pseudo()).endswith(": {x} {0}")


def test_a_language_chooses_the_plural_and_words_what_is_nested():
    class Dual(pseudo.Pseudo):
        def ngettext(self, msgid1, msgid2, n):
            return {2: "a pair of {n}"}.get(n, msgid2)

    hands = [counted("{n} hand", "{n} hands", n) for n in (1, 2, 1000)]
    assert str(either(hands)) == "1 hand, 2 hands or 1,000 hands"
    assert render(either(hands[1:]), Dual()) == "a pair of 2 ｏｒ 1,000 hands"


def test_a_phrase_is_stored_as_its_facts_and_an_old_row_shows_as_it_was():
    stored = to_row(parts(" · ", award(1, 2, 30, True)))
    assert stored == '["parts"," · ",{"text":["holdem.award",1,2,30,true]}]'
    assert str(from_row(stored)) == "wins side pot 1: $30"
    assert "wins" not in render(from_row(stored), pseudo.Pseudo())
    assert render(from_row("Pair {takes} <#5>"), pseudo.Pseudo()) == "Pair {takes} <#5>"
    with pytest.raises(ValueError, match="unknown phrase"):
        from_row('["rumour"]')


def test_the_pseudo_language_finds_english_wherever_it_is_bare(monkeypatch):
    found, won = pseudo.watch(monkeypatch), Text("Won")
    embed = card(won, [f"{won!s} again", Text("{what}", what="in a fact"), from_row("as stored")])
    rendering.rendered(Message([embed], [Button("label", ("x",))], won), pseudo.wording.ENGLISH)
    assert found == {"Won again", "in a fact", "as stored", "label"}


def test_a_phrase_given_its_facts_by_name_reads_the_same_once_stored():
    @phrase("test.score")
    def score(home=0, away=0):
        return Text("{home} to {away}", home=home, away=away)

    assert str(from_row(to_row(score(away=5)))) == "0 to 5"
