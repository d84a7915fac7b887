"""A round's proof, and the check of one. docs/fairness.md describes the file."""

import json
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from data.rows import Round
from engine.fairness.entropy import Entropy
from engine.fairness.method import method_of
from engine.fairness.recipes import SEALED, redraw
from engine.games import seals
from engine.games.chance import Stream, fingerprint
from engine.imports.decoding import decode
from engine.words.errors import Refusal
from engine.words.text import Text, Typed, Verbatim, joined

MAX_PROOF_BYTES = 64 * 1024
GET_A_PROOF = Text("Give the JSON file that /fair verify attaches.")
Hex = Annotated[
    str,
    BeforeValidator(lambda text: "".join(str(text).lower().split())),
    Field(pattern="^[0-9a-f]{64}$"),
]


class Proof(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    round: int | None = None
    recipe: str = Field(max_length=32)
    method: list[str] | None = None  # It is for people, and no check reads it.
    hash: Hex | None = None
    drawn: list[int] | None = None
    secret: Hex | None = None
    seed: str = ""
    counter: int = Field(default=0, ge=0)
    salts: list[Hex] | None = None
    card_hashes: list[Hex] | None = None

    def to_json(self) -> str:
        return self.model_dump_json(indent=1, exclude_none=True)


def proof_of(round_: Round, entropy: Entropy) -> Proof:
    """Only for a round whose secret decides nothing any more. A sealed deck's is left out."""
    secret, drawn = round_.secret, [int(number) for number in round_.drawn.split()]
    common = Proof(
        round=round_.id, recipe=round_.recipe, method=method_of(round_.recipe), drawn=drawn
    )
    if round_.recipe in SEALED:
        hashes = seals.card_hashes(secret, SEALED[round_.recipe].deck(entropy.dealer(secret)))
        salts = [seals.salt(secret, position) for position in drawn[::2]]
        own = {"hash": seals.deck_hash(hashes), "salts": salts, "card_hashes": hashes}
        return common.model_copy(update=own)
    inputs = {"secret": secret, "seed": round_.seed, "counter": round_.counter}
    return common.model_copy(update={"hash": fingerprint(secret), **inputs})


def make_proof(fields: object) -> Proof:
    try:
        return Proof.model_validate(fields)
    except ValidationError as error:
        raise Refusal(_not_a_proof(error.errors()[0])) from None


def _not_a_proof(problem: ErrorDetails) -> Text:
    field, detail = Typed(".".join(map(str, problem["loc"]))[:40]), Verbatim(problem["msg"])
    if not field:
        return Text("That is not a round's proof (the whole: {detail}).", detail=detail)
    if "pattern" in problem["type"]:
        return Text("That is not a round's proof ({field}: should be 64 hex digits).", field=field)
    return Text("That is not a round's proof ({field}: {detail}).", field=field, detail=detail)


def _wrong_file(fault: Text) -> Refusal:
    return Refusal(joined(" ", (fault, GET_A_PROOF)))


def read_proof(content: bytes) -> Proof:
    if len(content) > MAX_PROOF_BYTES:
        raise _wrong_file(Text("A proof is at most {size} KB.", size=MAX_PROOF_BYTES // 1024))
    # A seed saved in some code page could be misread, and that would be a false mismatch.
    text = decode(content, GET_A_PROOF, only_unicode=True)
    try:
        fields = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        detail = Verbatim(str(error)[:100])
        raise _wrong_file(Text("That file is not JSON: {detail}.", detail=detail)) from None
    return make_proof(fields)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(fields := dict(pairs)) < len(pairs):
        raise _wrong_file(Text("That file is not JSON: a field is given twice."))
    return fields


def verify(proof: Proof) -> tuple[str, list[int]]:
    """The hash and the draw that the proof really gives. Refuses if it claims any other."""
    hash_, drawn = _opened_cards(proof) if proof.recipe in SEALED else _redrawn(proof)
    if proof.hash not in (None, hash_):
        raise Refusal(
            "MISMATCH: the hash works out as {real}, not {claimed}.",
            real=Verbatim(hash_),
            claimed=Verbatim(proof.hash),
        )
    if proof.drawn not in (None, drawn):
        raise Refusal(
            "MISMATCH: the secret draws {real}, not {claimed}.",
            real=str(drawn),
            claimed=str(proof.drawn),
        )
    return hash_, drawn


def _redrawn(proof: Proof) -> tuple[str, list[int]]:
    if not proof.secret:
        raise Refusal("This kind of round needs its secret.")
    chance = Stream(proof.secret, proof.seed, proof.counter)
    return fingerprint(proof.secret), redraw(proof.recipe, chance)


def _opened_cards(proof: Proof) -> tuple[str, list[int]]:
    drawn, salts, hashes = proof.drawn or [], proof.salts or [], proof.card_hashes
    if not hashes or len(drawn) != 2 * len(salts):
        raise Refusal(
            "A poker table's round needs its card hashes, and a salt for each card shown."
        )
    for position, card, salt in zip(drawn[::2], drawn[1::2], salts, strict=True):
        if not 0 <= position < len(hashes) or hashes[position] != seals.card_hash(salt, card):
            raise Refusal(
                "MISMATCH: card {card} was not sealed at position {position}.",
                card=card,
                position=position,
            )
    return seals.deck_hash(hashes), drawn
