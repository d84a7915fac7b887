"""Hashes, secrets and proofs."""

from bot.names import literal, shown
from bot.views.message import LOSS, WIN, Message, Upload, card
from bot.views.results import verdict
from bot.views.solo import VIEWS
from engine.chance import fingerprint
from engine.errors import Refusal
from engine.fair import MAX_SEED, Batch, Record
from engine.games import GAMES
from engine.games.cards import spelled
from engine.games.recipes import in_words
from engine.games.roulette import pocket
from engine.proofs import Proof, verify
from engine.text import count, moment

PLAYERS_SHOWN = 9
METHOD = (
    "Any SHA-256 calculator turns the secret into the hash."
    " The draw is read from the SHAKE-256 of `secret:counter:seed`."
)


def _seed(seed: str) -> str:
    return f"Seed: {literal(seed, MAX_SEED)}" if seed else "No seed"


def batch(current: Batch) -> Message:
    lines = [
        f"Your secret has fixed {current.size:,} rounds. You have played {current.used:,}.",
        _seed(current.seed),
        f"\n**Hash of your secret**\n`{current.hash}`",
        f"**Hash of the next**\n`{current.next_hash}`",
    ]
    if current.hand_hash:
        lines.append(f"**Hash for your next `/blackjack` hand**\n`{current.hand_hash}`")
    if current.last_secret:
        lines.append(f"\n**Your last secret**\n`{current.last_secret}`")
        lines.append(f"**Its hash**\n`{fingerprint(current.last_secret)}`")
    footer = "Keep the first hash, play, then /fair reveal and /fair verify"
    return Message([card("Fair play", lines, footer=footer)], private=True)


def _played(record: Record) -> list[str]:
    game = GAMES[record.game]
    lines = [f"**{game.title}** · {moment(record.at)}"]
    for name, result in record.results[:PLAYERS_SHOWN]:
        won = (
            verdict(result.stake, result.payout)[0]
            if game.for_chips
            else count(result.points, "point")
        )
        lines.append(f"{shown(name)}: {won} · {result.note}")
    if (more := len(record.results) - PLAYERS_SHOWN) > 0:
        lines.append(f"…and {more} more.")
    return lines


def _draw(recipe: str, drawn: list[int]) -> list[str]:
    """In the words of the result itself, which were made from these numbers."""
    words = in_words(recipe, drawn)
    match recipe.partition(":")[0]:
        case "poker":
            return VIEWS["poker"].lines(None, tuple(drawn))
        case "slots":
            return VIEWS["slots"].lines(None, tuple(drawn))
        case "craps":
            return VIEWS["craps"].lines(None, tuple(zip(drawn[::2], drawn[1::2], strict=True)))
        case "roulette":
            return [f"Ball: {pocket(drawn[0])}"]
        case "roll":
            return [f"Dice: {words}"]
        case "coin" | "die" | "card" as thrown:
            return [f"{thrown.capitalize()}: {words}"]
        case "blackjack":
            return [f"Cards, in the order dealt: {spelled(words.split())}"]
    return [f"Cards shown: {spelled(words.split()) if words else 'none'}"]


def verified(proof: Proof, record: Record | None = None) -> Message:
    upload = Upload(f"round-{proof.round}.json", proof.to_json().encode())
    try:
        hash_, drawn = verify(proof)
    except Refusal as mismatch:
        embed = card(f"❌ Round {proof.round} does not verify", [str(mismatch)], colour=LOSS)
        return Message([embed], private=True, upload=upload)
    lines = [*(_played(record) if record else ()), *_draw(proof.recipe, drawn), ""]
    lines.append(f"**Hash**, which should be the one shown before the round\n`{hash_}`")
    if proof.secret:
        lines += [f"**Secret**\n`{proof.secret}`", f"Counter: {proof.counter}", _seed(proof.seed)]
        lines.append(METHOD)
    else:
        lines.append("Each card shown matches its sealed place in the deck. The rest stay hidden.")
    footer = "The file has every input. The whole method is in Bubkiss's manual: docs/fairness.md"
    embed = card(f"✅ Round {proof.round} verifies", lines, colour=WIN, footer=footer)
    return Message([embed], private=True, upload=upload)
