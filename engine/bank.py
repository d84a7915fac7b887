"""A player's own chips away from the games: balances, visits and rebuys."""

import json
from dataclasses import dataclass

from data.batch import Needs
from data.rows import Account as Account
from data.rows import Tally as Tally
from engine.desk import Desk
from engine.errors import Refusal
from engine.house import House
from engine.request import Person, Request
from engine.settings import Settings
from engine.tallies import Visit, visit_of
from engine.text import moment, money

DAY = 86_400


@dataclass(frozen=True)
class Status:
    account: Account
    tallies: list[Tally]
    visit: Visit | None
    season: int
    settings: Settings


class Bank:
    def __init__(self, house: House) -> None:
        self._house = house

    async def status(self, request: Request, person: Person | None = None) -> Status:
        """Someone who has never played is shown with the bankroll they would start with."""
        person = person or request.user
        async with self._house.look(request, person.id) as (desk, _):
            desk.meet(person)
            account = desk.account(person.id)
            tallies = desk.tallies(person.id)
            return Status(account, tallies, visit_of(account), desk.season.number, desk.settings)

    async def quit(self, request: Request) -> Visit:
        def end(desk: Desk) -> Visit:
            if held := desk.account(request.user.id).held:
                raise Refusal(f"You still have {money(held)} at tables. Use `/table leave` first.")
            if visit := desk.end_visit(request.user.id):
                return visit
            raise Refusal("You have no visit to end. One starts with your next round.")

        return await self._house.act(request, end)

    async def rebuy(self, request: Request) -> Account:
        def top_up(desk: Desk) -> Account:
            player, account = desk.player(request.user.id), desk.account(request.user.id)
            settings = desk.settings
            if account.total >= settings.min_bet:
                raise Refusal(
                    f"A rebuy is for when you have less than {money(settings.min_bet)}."
                    f" You have {money(account.total)}, counting chips at tables."
                )
            if player.rebuy_at and desk.now < (
                due := player.rebuy_at + 60 * settings.rebuy_minutes
            ):
                raise Refusal(f"Your next rebuy is {moment(due)}.")
            desk.book.put(player._replace(rebuy_at=desk.now))
            return desk.post(account, "rebuy", settings.starting_bankroll - account.total)

        return await self._house.act(request, top_up)

    def take_welcome(self, guild_id: int, user_id: int) -> int | None:
        """The starting bankroll to welcome a player with: once, after their first round."""
        return self._house.to_welcome.pop((guild_id, user_id), None)

    async def take_report(self, guild_id: int, user_id: int) -> Visit | None:
        """The report of a visit that ended at a table, if the player has not had it yet."""
        if (guild_id, user_id) not in self._house.to_report:
            return None

        def take(desk: Desk) -> Visit | None:
            player = desk.player(user_id)
            if not player.report:
                return None
            desk.book.put(player._replace(report=""))
            return Visit(**json.loads(player.report))

        visit = await self._house.run(Needs(guild_id, (user_id,)), take)
        self._house.to_report.discard((guild_id, user_id))
        return visit
