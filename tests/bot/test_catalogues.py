"""Every catalogue is whole, current, and within Discord's limits."""

import re
from collections import Counter
from functools import cache
from string import Formatter

import pytest
from babel.messages import pofile

from bot.delivery import forms
from bot.host.template import template
from bot.locales import catalogues
from bot.locales.choosing import habits_of
from bot.locales.language import language_of
from engine.games.craps.table import CrapsTable
from engine.games.guess import rules as guess
from engine.games.race import RaceTable
from engine.games.roulette.rules import parse_spot
from engine.settings import SETTINGS
from engine.words.amounts import parse_amount
from engine.words.durations import parse_wait
from engine.words.errors import Refusal
from engine.words.times import in_english
from engine.words.typed import VOCABULARY, Input

pytestmark = pytest.mark.parametrize("tag", catalogues.tags())
MAX_DESCRIPTION, MAX_FORM_LABEL = 100, 45
READERS = {
    "amount": (parse_amount, "{}"),
    "scale": (parse_amount, "2 {}"),
    "duration": (lambda text: parse_wait(text, 10**10), "2 {}"),
    "count": (lambda text: parse_wait(text, 10**10), "{} day"),
    "joining": (lambda text: parse_wait(text, 10**10), "1 day {} 2 hours"),
    "calendar": (in_english, "{}"),
    "roulette": (parse_spot, "{}"),
    "craps": (CrapsTable().parse_spot, "{}"),
    "race": (RaceTable().parse_spot, "{} 2"),
    "side": (guess.parse_side, "{}"),
    "suit": (guess.parse_suit, "{}"),
    "rank": (guess.parse_rank, "{}"),
}
wanted = cache(template)


@cache
def entries(tag):
    with (catalogues.FOLDER / f"{tag}.po").open("rb") as file:
        return [message for message in pofile.read_po(file, abort_invalid=True) if message.id]


def forms_of(wording):
    return [wording] if isinstance(wording, str) else list(wording)


def placeholders(text):
    return {
        (name, spec, flag) for _, name, spec, flag in Formatter().parse(text) if name is not None
    }


def markup(text):
    return Counter(re.findall(r"\*\*|`|^-# |\]\(|<\{", text, re.MULTILINE))


def reading(kind, word):
    """What reads such a word, what stands around it, and the same in English."""
    if word == "all but":
        return SETTINGS["games"].parse, "{} poker", "all but poker"
    if kind == "setting":
        return SETTINGS["games" if word == "all" else "contest"].parse, "{}", word
    read, pattern = READERS[kind]
    scales = {"chips": "", "thousand": "k", "million": "m", "billion": "b"}
    return read, pattern, pattern.format(scales[word] if kind == "scale" else word)


def test_no_entry_is_missing_or_stale(tag):
    has = {(m.context, m.id) for m in entries(tag) if not m.fuzzy and all(forms_of(m.string))}
    assert has ^ {(m.context, m.id) for m in wanted() if m.id} == set(), "See `make catalogues`."


def test_placeholders_and_markup_match(tag):
    """A plural form may do without its count."""
    wrong = []
    for message in entries(tag):
        english = forms_of(message.id)[-1]
        optional = {("n", "", None)} if message.pluralizable else set()
        for form in filter(None, forms_of(message.string)):
            if placeholders(form) | optional != placeholders(english) | optional or (
                markup(form) != markup(english)
            ):
                wrong.append(form)
    assert wrong == []


def test_no_translation_is_far_longer_than_its_english(tag):
    """Scenes rely on it: they measure only long messages in every language."""
    said = (
        (form, len(forms_of(m.id)[-1]))
        for m in entries(tag)
        if not m.context
        for form in forms_of(m.string)
    )
    assert [form for form, english in said if len(form) > max(2.5 * english, english + 20)] == []


def test_commands_and_forms_keep_to_discords_limits(tag):
    language = language_of(tag)
    limited = [
        (
            language.pgettext(m.context, m.id) if m.context else language.gettext(m.id),
            MAX_DESCRIPTION,
        )
        for m in wanted()
        if any(where.startswith("/") for where, _ in m.locations)
    ]
    for name in forms.FIELDS:
        form = forms.form(forms.FIELDS[name].title, ("x",), (name,), language).to_dict()
        [box] = form["components"]
        limited += [(form["title"], MAX_FORM_LABEL), (box["label"], MAX_FORM_LABEL)]
        limited.append((box.get("description", ""), MAX_DESCRIPTION))
    assert [text for text, most in limited if len(text) > most] == []


def test_every_typed_word_is_read_as_what_it_stands_for(tag):
    """One that English already reads otherwise, or that is listed twice, would not be."""
    language, habits, wrong = language_of(tag), habits_of(tag, tag, tag, "$"), []
    for kind, words in VOCABULARY.items():
        for word in words:
            read, pattern, english = reading(kind, word)
            for spelling in language.spellings(kind, word):
                try:
                    if read(Input(pattern.format(spelling), habits)) != read(english):
                        wrong.append((kind, spelling))
                except Refusal:
                    wrong.append((kind, spelling))
    for count in (1, 2, 3, 5, 10, 12, 30):
        for unit in VOCABULARY["duration"]:
            example = Input(language.span(count, unit), habits)
            try:
                assert parse_wait(example, 10**10) == parse_wait(f"{count} {unit}", 10**10)
            except Refusal:
                wrong.append(("duration", example))
    assert wrong == []


def test_an_entry_with_a_slip_stays_in_english(tag, tmp_path, monkeypatch):
    head = (catalogues.FOLDER / f"{tag}.po").read_text(encoding="utf-8").partition("\n\n")[0]
    said = {"a {x}": "A {x}", "b {x}": "B {y}", "c {x}": "C {x", "d": "{}"}
    lines = (f'msgid "{english}"\nmsgstr "{words}"' for english, words in said.items())
    (tmp_path / "xx.po").write_text("\n\n".join((head, *lines)), encoding="utf-8-sig")
    monkeypatch.setattr(catalogues, "FOLDER", tmp_path)
    words = catalogues.translations.__wrapped__("xx")
    assert [*map(words.gettext, said)] == ["A {x}", "b {x}", "c {x}", "d"]


def test_it_says_how_it_was_translated(tag):
    head = (catalogues.FOLDER / f"{tag}.po").read_text(encoding="utf-8").partition("msgid")[0]
    assert "docs/languages.md" in head
    assert "Glossary" in head
