"""Hashes, secrets and proofs."""

from bot.names import literal
from bot.views.message import LOSS, WIN, Message, Upload, card
from engine.chance import fingerprint
from engine.errors import Refusal
from engine.fair import MAX_SEED, Batch
from engine.games.recipes import in_words
from engine.proofs import Proof, verify


def _seed(seed: str) -> str:
    return f"Seed: {literal(seed, MAX_SEED)}" if seed else "No seed"


def batch(current: Batch) -> Message:
    lines = [
        f"Your secret has fixed {current.size:,} rounds. You have played {current.used:,}.",
        _seed(current.seed),
        f"\n**Hash of your secret**\n`{current.hash}`",
        f"**Hash of the next**\n`{current.next_hash}`",
    ]
    if current.last_secret:
        lines.append(f"\n**Your last secret**\n`{current.last_secret}`")
        lines.append(f"**Its hash**\n`{fingerprint(current.last_secret)}`")
    footer = "Keep a hash, play, then /fair reveal and /fair verify"
    return Message([card("Fair play", lines, footer=footer)], private=True)


def verified(proof: Proof) -> Message:
    upload = Upload(f"round-{proof.round}.json", proof.to_json().encode())
    try:
        hash_, drawn = verify(proof)
    except Refusal as mismatch:
        embed = card(f"❌ Round {proof.round} does not verify", [str(mismatch)], colour=LOSS)
        return Message([embed], private=True, upload=upload)
    lines = [f"Drawn: {in_words(proof.recipe, drawn) or 'no card was shown'}"]
    lines.append(f"**Hash**, which should be the one shown before the round\n`{hash_}`")
    if proof.secret:
        lines += [f"**Secret**\n`{proof.secret}`", f"Counter: {proof.counter}", _seed(proof.seed)]
    else:
        lines.append("Each card shown matches its sealed place in the deck. The rest stay hidden.")
    footer = f"To check it yourself: bubkiss verify {upload.filename}"
    embed = card(f"✅ Round {proof.round} verifies", lines, colour=WIN, footer=footer)
    return Message([embed], private=True, upload=upload)
