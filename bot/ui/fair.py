"""Hashes, secrets and proofs."""

from dataclasses import replace

from bot.ui.looks import Looks, draw_lines
from bot.ui.message import LOSS, WIN, Message, Upload, card
from bot.ui.results import points, verdict
from engine.fairness.proofs import Proof, verify
from engine.games.catalogue import GAMES, HANDS
from engine.games.chance import fingerprint
from engine.players.fair import Batch, Record
from engine.words.errors import Refusal
from engine.words.phrases import from_row
from engine.words.text import (
    NOTHING,
    Code,
    Command,
    Moment,
    Name,
    Number,
    Strong,
    Text,
    Typed,
    counted,
    either,
    joined,
)

PLAYERS_SHOWN = 9
METHOD = Text(
    "Any SHA-256 calculator turns the secret into the hash."
    " The draw is read from the SHAKE-256 of {inputs}.",
    inputs=Code("secret:counter:seed"),
)


def _seed(seed: str) -> Text:
    return Text("Seed: {seed}", seed=Typed(seed)) if seed else Text("No seed")


def _headed(heading: Text, digest: str) -> Text:
    return joined("\n", (Strong(heading), Code(digest)))


def batch(current: Batch) -> Message:
    lines = [
        counted(
            "Your secret has fixed {n} round. You have played {used}.",
            "Your secret has fixed {n} rounds. You have played {used}.",
            current.size,
            used=Number(current.used),
        ),
        _seed(current.seed),
        NOTHING,
        _headed(Text("Hash of your secret"), current.hash),
        _headed(Text("Hash of the next"), current.next_hash),
    ]
    if current.hand_hash:
        heading = Text("Hash for your next hand of {games}", games=either(map(Command, HANDS)))
        lines.append(_headed(heading, current.hand_hash))
    if current.last_secret:
        lines += [NOTHING, _headed(Text("Your last secret"), current.last_secret)]
        lines.append(_headed(Text("Its hash"), fingerprint(current.last_secret)))
    footer = Text("Keep the first hash, play, then /fair reveal and /fair verify")
    return Message([card(Text("Fair play"), lines, footer=footer)], private=True)


def _played(record: Record) -> list[Text]:
    game = GAMES[record.game]
    lines = [joined(" · ", (Strong(game.title), Moment(record.at)))]
    for name, result in record.results[:PLAYERS_SHOWN]:
        won = verdict(result.stake, result.payout)[0] if game.for_chips else points(result.points)
        told = joined(" · ", (won, from_row(result.note)))
        lines.append(Text("{name}: {result}", name=Name(name), result=told))
    if (more := len(record.results) - PLAYERS_SHOWN) > 0:
        lines.append(counted("…and {n} more player.", "…and {n} more players.", more))
    return lines


def sealed(seal: str, last: Message | None) -> Message:
    """Behind `Verify` or `Details`: the last round's proof, and the present one's hash."""
    lines = [
        Text("This hash was fixed before any bet, and ties the casino to what it will draw."),
        Code(seal),
        Text("Once the round is over, this button gives its proof, which must have the same hash."),
    ]
    now = [card(Text("The round in play, or the next"), lines)] if seal else []
    return replace(last, cards=[*last.cards, *now]) if last else Message(now, private=True)


def verified(looks: Looks, proof: Proof, record: Record | None = None) -> Message:
    upload = Upload(f"round-{proof.round}.json", proof.to_json().encode())
    try:
        hash_, drawn = verify(proof)
    except Refusal as mismatch:
        title = Text("❌ Round {round} does not verify", round=proof.round)
        return Message([card(title, [mismatch.text], colour=LOSS)], private=True, upload=upload)
    lines = [*(_played(record) if record else ()), *draw_lines(looks, proof.recipe, drawn), NOTHING]
    lines.append(
        Text("**Hash**, which should be the one shown before the round\n{hash}", hash=Code(hash_))
    )
    if proof.secret:
        counter = Text("Counter: {counter}", counter=proof.counter)
        lines += [_headed(Text("Secret"), proof.secret), counter, _seed(proof.seed), METHOD]
    else:
        lines.append(
            Text("Each card shown matches its sealed place in the deck. The rest stay hidden.")
        )
    footer = Text("The file has every input, and says how to check the round yourself")
    title = Text("✅ Round {round} verifies", round=proof.round)
    return Message([card(title, lines, colour=WIN, footer=footer)], private=True, upload=upload)
