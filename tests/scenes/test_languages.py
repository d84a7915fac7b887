"""Who is spoken to in which language, what they may type, and what their chips are called."""

import json
import shutil

import discord
import pytest
from PIL import ImageFont

from bot.art import alphabet, lettering, pictures
from bot.art.render import render as draw
from bot.delivery.render import rendered
from bot.locales import catalogues
from bot.locales.choosing import habits_of
from bot.locales.language import ENGLISH, language_of
from bot.locales.wording import render
from bot.ui.message import Message, card
from engine.games.roulette.rules import parse_spot
from engine.words.amounts import Amount, parse_amount
from engine.words.durations import DAY, HOUR, parse_duration, parse_wait
from engine.words.errors import Refusal
from engine.words.text import (
    Chips,
    Day,
    Decimals,
    Percent,
    ShortChips,
    Strong,
    Text,
    counted,
    either,
    joined,
    shown,
)
from engine.words.typed import Habits, Input
from tests.floor import open_floor
from tests.house import sql
from tests.rigging import ball
from tests.scenes import positions

TWO_READINGS = "could be 1,250 or 1,250,000. Write it as `1250` or `1250000`"
EMOJI = f"<:gold_coin_2:{10**18}>"


def say(tag, english, **facts):
    said = render(Text(english, **facts), language_of(tag))
    assert said != render(Text(english, **facts), ENGLISH)
    return said


def typed(locale, text, currency="$"):
    return Input(text, habits_of(locale, locale, locale, currency))


async def test_on_auto_a_member_is_answered_in_theirs_and_everyone_in_the_servers(floor):
    ana, kai = floor.join("Ana", locale="pt-BR"), floor.join("Kai", locale="ja")
    floor.speak("de")
    await floor.env.settle()
    (await ana.slash("poker", bet="500")).says(
        say("pt_BR", "Bet between {low} and {high}.", low=Chips(1), high=Chips(100))
    )
    (await kai.slash("poker", bet="500")).says(
        say("de", "Bet between {low} and {high}.", low=Chips(1), high=Chips(100))
    )
    floor.stack(ball(1), ball(1))
    (await ana.slash("roulette", bet="metade", on="vermelho")).says("+50", "1 Rot", "150\xa0$")
    (await ana.slash("roulette", bet="tudo", on="Rot")).says("+150")


async def test_a_table_keeps_the_servers_language_and_a_panel_its_players(floor):
    friends = [floor.join("Ana", locale="ru"), floor.join("Ben"), floor.join("Cat")]
    table = await positions.holdem_seated(floor, friends)
    panel = await friends[0].press(table, "My cards")
    await floor.wait(9)
    assert say("ru", "Leave") in panel.buttons
    assert "My cards" in table.buttons

    await floor.admin.slash("admin set", name="language", value="Français")
    await floor.restart()
    assert say("fr", "My cards") in floor.table().buttons
    assert say("fr", "Leave") in (await friends[0].press(table, say("fr", "My cards"))).buttons


async def test_a_server_from_before_stays_in_english_until_an_admin_says(floor):
    ana = floor.join("Ana", locale="de")
    await ana.slash("daily")
    assert json.loads(sql(floor.db, "SELECT settings FROM guilds")[0][0]) == {"language": "auto"}
    sql(floor.db, "UPDATE guilds SET settings = '{}'")
    await floor.restart()
    (await ana.slash("poker", bet="1.000")).says("Bet between $1 and $200.")
    (await floor.admin.slash("admin set", name="language", value="klingon")).says("`pt_BR`")
    await floor.set("language", "auto")
    (await ana.slash("poker", bet="1.000")).says("200\xa0$")


async def test_forms_tables_guesses_and_settings_read_the_members_words(floor):
    ana = await floor.welcome("Ana", "10k")
    floor.locales[ana.id] = floor.locales[floor.admin.id] = "de"
    table = await floor.open("roulette", by=floor.join("Ben"))
    await ana.slash("table bet", amount="1.000", on="schwarz")
    await ana.fill(table, "Other bet", amount="1,5k", on="grün")
    assert await ana.held() == 2500
    (await ana.slash("guess card", suit="Karo", rank="Koenig")).says("king of diamonds")
    await floor.admin.slash("admin set", name="gift_limit", value="2.000")
    await floor.admin.slash("admin set", name="contest", value="aus")
    await floor.admin.slash("admin adjust", player=ana, amount="=1.234")
    settings = floor.bot.casino.last_settings(floor.guild.id)
    assert (settings.gift_limit, settings.contest, await ana.chips()) == (2000, False, 1234)


@pytest.mark.parametrize("locale", ["de", "es-ES", "es-419", "fr", "pt-BR", "ru"])
async def test_a_suggestion_works_by_its_name_as_well_as_its_value(floor, locale):
    ana = await floor.welcome("Ana", "10k")
    await floor.set("currency", "Gold")
    floor.locales[ana.id] = locale
    read = {"poker": ("bet", parse_amount), "roulette": ("on", parse_spot)}
    for command, (option, parse) in (read | {"break": ("duration", parse_duration)}).items():
        choices = await ana.actor.autocomplete(floor.channel, command, option, "")
        assert any(str(c["value"]) not in c["name"] for c in choices)
        for choice in choices:
            assert parse(typed(locale, choice["name"], "Gold")) == parse(choice["value"])


@pytest.mark.parametrize(
    ("locale", "text", "chips"),
    [
        *(
            ("de", text, 1000)
            for text in ("1.000", "1.000 €", "1,000", "1 000", "1,000 Chips", "1k")
        ),
        *(("de", text, 1500) for text in ("1,5k", "1.5k", "1.500", "1,5 Tausend")),
        ("pt-BR", "1.000.000", 10**6),
        ("pt-BR", "2,5 mil", 2500),
        ("ru", "1,5к", 1500),
        ("fr", "1\u202f000\xa0$", 1000),
        ("it", "1.000", 1000),
        *((locale, "1.000", "dot is ambiguous") for locale in ("en-GB", "es-419", "fr", "ru")),
        ("es-419", "1,5k", "comma is ambiguous"),
        *((locale, "1,250k", TWO_READINGS) for locale in ("de", "es-ES", "fr", "pt-BR", "ru")),
        *((locale, "1.250k", TWO_READINGS) for locale in ("de", "es-ES", "pt-BR", "it")),
        *(("de", text, TWO_READINGS) for text in ("1,250 K €", "$1.250k", "1,250 Tsd. Chips")),
        *(("pt-BR", text, TWO_READINGS) for text in ("1.250 mil", "1,250 mil")),
        ("ru", "1,250к", TWO_READINGS),
        ("de", "2,000m", "`2000000` or `2000000000`"),
        ("de", "1 Billion", "`1000000000` or `1000000000000`"),
        *((locale, "1.250k", 1250) for locale in ("en-GB", "es-419", "fr", "ru")),
        *((locale, "1,250k", 1_250_000) for locale in ("en-GB", "es-419")),
        *(("de", text, 1250) for text in ("1,25k", "1.25k", "1,250", "1.250", "1,2500k")),
        ("de", "0,125k", 125),
        ("de", "1,250,000k", 1_250_000_000),
        ("de", "1,5", "never split"),
        *(("de", text, "not an amount") for text in ("1.00.0", "tudo", "1..000")),
    ],
)
def test_a_figure_is_read_as_its_writer_means_it_or_refused(locale, text, chips):
    if isinstance(chips, int):
        assert parse_amount(typed(locale, text)) == Amount(chips)
    else:
        with pytest.raises(Refusal, match=chips):
            parse_amount(typed(locale, text))


@pytest.mark.parametrize(
    ("locale", "text", "seconds"),
    [
        ("de", "2 Wochen", 14 * DAY),
        ("es-ES", "1 dia", DAY),
        ("ru", "5 часов", 5 * HOUR),
        ("fr", "une semaine", 7 * DAY),
        ("ru", "сутки", DAY),
        *(("en-US", text, 90 * 60) for text in ("1h30m", "1h 30 min", "1h30", "1.5h", "1.5 hours")),
        ("en-US", "1 day, 2 hours and 30 minutes", DAY + 150 * 60),
        *(("en-US", text, 7 * DAY) for text in ("a week", "One week", "6d24h")),
        *(("en-US", text, 12 * HOUR) for text in ("half a day", ".5d")),
        ("en-US", "an hour", HOUR),
        *(("de", text, 90 * 60) for text in ("1,5 Stunden", "1 Std. 30 Min.", "1 Std.30 Min.")),
        ("ru", "1ч30м", 90 * 60),
    ],
)
def test_a_length_of_time_is_read_with_or_without_accents(locale, text, seconds):
    assert parse_duration(typed(locale, text)) == seconds


@pytest.mark.parametrize(
    "text",
    [
        "90m",
        "90.5m",
        "0.5y 3m",
        "1m 2d",
        "1h 1h",
        "1.500h",
        "1,500h",
        "1d12",
        "1h75",
        "-2h",
        "2 3h",
    ],
)
def test_a_break_that_could_be_misread_is_refused(text):
    with pytest.raises(Refusal, match="1 hour to 1 year"):
        parse_duration(text)


def test_a_wait_is_at_least_a_minute():
    assert parse_wait("1.5m", DAY) == 90
    with pytest.raises(Refusal, match="1 minute to"):
        parse_wait("0.5m", DAY)


def test_zero_is_a_spot_at_roulette():
    assert parse_spot("Zero") == "0"


def test_a_percentage_has_only_one_reading_that_is_at_most_all():
    for text in ("12,500%", "12.500%", "12,5 %"):
        assert parse_amount(typed("de", text)).of(1000, 1000) == 125


async def test_a_sum_with_two_readings_is_neither_taken_nor_suggested_anywhere(floor):
    ana, admin = await floor.welcome("Ana", "10m"), floor.admin
    await floor.set("language", "en")
    floor.locales[ana.id] = floor.locales[admin.id] = "de"
    table = await floor.open("roulette", by=floor.join("Ben"))
    for answer in (
        await ana.slash("poker", bet="1,250k"),
        await ana.fill(table, "Other bet", amount="1.250k", on="red"),
        await admin.slash("admin set", name="daily", value="1,250k"),
        await admin.slash("admin adjust", player=ana, amount="+1,250k"),
    ):
        answer.says("Write it as `1250` or `1250000`.")
    assert await ana.chips() == 10_000_000
    assert await ana.actor.autocomplete(floor.channel, "poker", "bet", "1,250k") == []
    assert await admin.actor.autocomplete(floor.channel, "admin adjust", "amount", "+1.250k") == []


async def test_a_currency_that_reads_as_a_number_in_any_language_is_refused(floor):
    emoji = f"<:k_:{10**18}>"
    for name in ("K", "m", "mil", "Mio.", "тыс", "half", "tout", "Hälfte", "M$", "K Gold", emoji):
        answer = await floor.admin.slash("admin set", name="currency", value=name)
        answer.says("reads as part of an amount")
    for name in ("chips", "Jetons", "kr", "Max Coins", "R$"):
        await floor.set("currency", name)
        assert floor.bot.casino.last_settings(floor.guild.id).currency == name


@pytest.mark.parametrize("currency", ["K", "K Coins"])
async def test_a_stored_currency_that_reads_as_a_number_does_not_multiply(floor, currency):
    ana = await floor.welcome("Ana", "10k")
    sql(floor.db, "UPDATE guilds SET settings = json_object('currency', ?)", currency)
    await floor.restart()
    floor.stack(ball(1))
    await ana.slash("roulette", bet="5 K", on="red")
    assert await ana.chips() == 10_005
    choices = await floor.admin.actor.autocomplete(floor.channel, "admin adjust", "amount", "")
    assert not any("k" in choice["value"] for choice in choices)


@pytest.mark.parametrize(
    ("locale", "currency", "text", "chips"),
    [
        *(("en-US", "K", text, 5) for text in ("5 K", "5k", "5 K chips", "5k (5\xa0K)")),
        ("en-US", "K", "1,250\xa0K", 1250),
        ("en-US", "K", "2m K", 2_000_000),
        ("de", "K", "1.250\xa0K", 1250),
        ("de", "Mio.", "5 Mio", 5),
        ("es-ES", "millón", "5 millon", 5),
        ("es-ES", "il", "5 mil", 5000),
        ("en-US", "half", "5 half", 5),
        *(("de", "Fr.", text, 10) for text in ("10 Fr", "10 Fr.", "Fr. 10", "Fr.10", "fr 10")),
        *(("en-US", name, "10 chips", 10) for name in ("Gold", "s", "€", EMOJI)),
        ("en-US", "g", "5kg", 5000),
    ],
)
def test_a_currency_beside_a_figure_leaves_it_as_it_is(locale, currency, text, chips):
    assert parse_amount(typed(locale, text, currency)) == Amount(chips)


@pytest.mark.parametrize("locale", ["en", *catalogues.tags()])
def test_a_sentence_that_ends_in_a_dotted_currency_has_one_full_stop(locale):
    for high in (Chips(9), Strong(Chips(9))):
        sentence = Text("Bet between {low} and {high}.", low=Chips(1), high=high)
        said = render(sentence, language_of(locale, "Fr.")).replace("*", "")
        assert ".." not in said
        assert said.endswith(".")


def test_a_word_with_two_meanings_is_refused_with_both_and_english_keeps_its_own():
    habits = Habits({("roulette", "passe"): {"high", "low"}, ("roulette", "red"): {"black"}})
    with pytest.raises(Refusal, match="`Passé` could mean `high` or `low`"):
        parse_spot(Input("Passé", habits))
    assert parse_spot(Input("red", habits)) == "red"


@pytest.mark.parametrize(
    ("locale", "fact", "said"),
    [
        ("de", Chips(-1234567), "-1.234.567\xa0$"),
        ("pt-BR", Chips(1234), "$\xa01.234"),
        ("es-419", Chips(1234), "$1,234"),
        ("de", ShortChips(1_299_999), "1,2\xa0Mio.\xa0$"),
        ("fr", Percent(0.9754), "97,54\xa0%"),
        ("fr", joined(": ", ("a", Decimals("3.23"))), "a\xa0: 3,23"),
        ("de", Day(0), "1. Januar 1970"),
        ("ru", either("abc"), "a, b или c"),
    ],
)
def test_babel_formats_the_facts(locale, fact, said):
    assert render(shown(fact), language_of(locale)) == said


def test_russian_has_three_plurals():
    said = (render(counted("{n} point", "{n} points", n), language_of("ru")) for n in (21, 22, 25))
    assert len({text.split()[-1] for text in said}) == 3


@pytest.mark.parametrize(
    ("currency", "in_text", "on_a_button"),
    [
        ("€", "€110", "€10"),
        ("Gold", "110\xa0Gold", "10\xa0Gold"),
        (EMOJI, f"110\xa0{EMOJI}", "10\xa0gold coin"),
    ],
)
async def test_a_currency_takes_the_dollars_place(db, currency, in_text, on_a_button):
    async with open_floor(db, pictures=True) as floor:
        await floor.set("currency", currency)
        floor.stack(ball(1))
        ana = floor.join("Ana")
        result = (await ana.slash("roulette", bet=f"10 {currency}", on="red")).says(in_text)
        assert list(result.buttons) == [f"Play again ({on_a_button})"]
        for command in ("stats", "help", "history"):
            assert "$" not in (await ana.slash(command)).text


@pytest.mark.parametrize(
    "text", ["**", "@everyone", "=1+1", "<@1>", "{x}", "a" * 13, "\u202ea", ".", "5"]
)
async def test_a_currency_that_could_be_more_than_text_is_refused(floor, text):
    (await floor.admin.slash("admin set", name="currency", value=text)).says("Give a sign")


def test_a_currency_gives_way_where_it_would_make_a_message_too_long():
    def last_line(lines):
        message = Message([card(Text("Won"), [shown(Chips(5))] * lines)])
        [embed] = map(discord.Embed.from_dict, rendered(message, language_of("de", EMOJI)).embeds)
        return embed.description.splitlines()[-1]

    assert [last_line(n) for n in (10, 200, 500)] == [f"5\xa0{EMOJI}", "5\xa0gold coin", "5"]


async def test_commands_are_described_in_every_language_and_a_change_is_synced(floor, monkeypatch):
    def syncs():
        return [r.json for r in floor.env.http_requests if r.method == "PUT"]

    [commands] = syncs()
    board = next(command for command in commands if command["name"] == "leaderboard")
    assert set(board["description_localizations"]) == {"de", "es-ES", "es-419", "fr", "pt-BR", "ru"}
    assert not board.get("name_localizations")
    assert board["options"][0]["choices"][1]["name_localizations"]["de"] != "winnings"
    await floor.restart()
    assert len(syncs()) == 1
    changed = floor.db.with_name("locales")
    shutil.copytree(catalogues.FOLDER, changed)
    (changed / "de.po").write_bytes((changed / "de.po").read_bytes().replace(b"Chips", b"Jetons"))
    monkeypatch.setattr(catalogues, "FOLDER", changed)
    await floor.restart()
    assert len(syncs()) == 2


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        *((name, name) for name in ("José", "Дмитрий", "Νίκος", "Łukasz", "Nguyễn")),
        ("Jose\u0301", "José"),
        ("𝓐𝓷𝓪", "Ana"),
        ("🎲 Ana 🎲", "Ana"),
        *((name, "") for name in ("李明", "محمد", "Ana 李", "สมชาย", "🎲🎲", "अनिल")),
    ],
)
def test_a_name_is_drawn_whole_or_not_at_all(name, drawn):
    assert alphabet.drawable_name(name) == drawn


def test_the_font_has_every_character_that_may_be_drawn():
    font = ImageFont.truetype(lettering.WIDE_FONT, 12)
    box = bytes(font.getmask("\u4e00"))
    allowed = filter(alphabet.DRAWABLE.fullmatch, map(chr, range(0x3000)))
    assert [char for char in allowed if bytes(font.getmask(char)) == box] == []


@pytest.mark.parametrize("tag", catalogues.tags())
def test_a_picture_is_captioned_in_letters_that_can_be_drawn(tag, monkeypatch):
    written, label = [], lettering.label
    monkeypatch.setattr(lettering, "label", lambda *a: written.append(a[0]) or label(*a))
    chart = pictures.Chart(tuple((month * 31 * DAY, 10 ** (month + 1)) for month in range(12)))
    felt = pictures.BlackjackFelt((), pictures.SeatPicture("Ana", shown(Chips(1000)), ()))
    for picture in (chart, felt, pictures.Wheel(1), pictures.Dice((1, 3), 4)):
        draw(pictures.captioned(picture, language_of(tag, "🪙")))
    assert [text for text in written if not alphabet.DRAWABLE.fullmatch(text)] == []
    assert say(tag, "red").upper() in written
