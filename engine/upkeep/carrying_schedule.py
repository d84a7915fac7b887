"""What a restore keeps of the poker nights in the database that it replaces."""

from data.needs import Needs
from data.rows import Night, NightGuest, Player
from data.storage import Editor, Records
from engine.league import evening
from engine.ledger.draft import Draft
from engine.ledger.runner import Ledger


async def carry_schedule(ledger: Ledger, present: Records, guild_id: int) -> None:
    """Each night, with its list, is as whichever database changed it last has it."""
    nights = await present.find(Night, guild_id=guild_id)
    guests = await present.find(NightGuest, guild_id=guild_id)
    players = await present.find(Player, guild_id=guild_id, user_id={g.user_id for g in guests})

    def is_welcome(draft: Draft, player: Player) -> bool:
        """Not if only the backup knows of their erasure."""
        known = draft.player(player.user_id)
        if known.erased_until > player.erased_until:
            return False
        draft.book.put(known._replace(name=known.name or player.name))
        return True

    async def carry(draft: Draft, records: Editor) -> None:
        own = {night.id: night.changed_at for night in await records.find(Night, guild_id=guild_id)}
        later = {n.id: n for n in nights if n.changed_at >= own.get(n.id, 0)}
        welcome = {player.user_id for player in players if is_welcome(draft, player)}
        for guest in await records.find(NightGuest, guild_id=guild_id, night_id=later):
            draft.book.drop(guest)
        for guest in guests:
            if guest.night_id in later and guest.user_id in welcome:
                draft.book.put(guest)
        for night in later.values():
            draft.book.put(night)
        evening.publish(draft, [*later.values()])

    if nights:
        await ledger.write_alone(Needs(guild_id, tuple(p.user_id for p in players)), carry)
        await ledger.write_alone(Needs(guild_id), evening.reopen_lobbies)
