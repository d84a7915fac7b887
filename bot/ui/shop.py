"""The role shop."""

from collections.abc import Mapping

from bot.ui.message import GOLD, PUSH, Card, Menu, Message, card, note
from bot.ui.results import bankroll_lines
from data.rows import FOREVER, ShopItem
from engine.league.shop import MAX_ITEMS, Bought, Progress, Shelf
from engine.ledger.changes import for_sale
from engine.ledger.notices import RoleBought, RoleRefused, WhyNot
from engine.ledger.why_not import why_not
from engine.words.text import NOTHING, Chips, Command, Date, Label, Role, Text, joined


def _until(until: int) -> Text:
    return (
        Text("Yours to keep") if until == FOREVER else Text("Yours until {date}", date=Date(until))
    )


def shelf(found: Shelf, names: Mapping[int, str]) -> Message:
    def line(item: ShopItem) -> Text:
        until = found.owned.get(item.role_id)
        owned = Text("-# {until}", until=_until(until)) if until else NOTHING
        return joined("\n", (for_sale(*item[1:]) if item.price else Role(item.role_id), owned))

    def option(item: ShopItem) -> tuple[Text, str]:
        price = Chips(item.price) if item.price else Text("Get it back")
        return joined(" · ", (Label(names[item.role_id]), price)), str(item.role_id)

    if not (items := [item for item in found.items if item.role_id in names][:MAX_ITEMS]):
        add = Command("admin shop add")
        return note(Text("Nothing is for sale here. An admin can list a role with {add}.", add=add))
    options = tuple(map(option, items))
    embed = card(Text("🛍️ Shop"), [*map(line, items), NOTHING, *bankroll_lines(found.free, 0)])
    return Message([embed], private=True, menus=[Menu(("shop",), options, prompt=Text("Buy…"))])


def ask_buy(item: ShopItem, found: Shelf, offer: Bought) -> Card:
    lines = [for_sale(*item[1:]), *bankroll_lines(found.free, 0)]
    if not offer.price:
        lines = [Text("You have paid for {role}, so it comes back free.", role=Role(item.role_id))]
    elif (until := found.owned.get(item.role_id)) and item.days:
        lines.append(Text("The days are added to yours, which end on {date}.", date=Date(until)))
    if offer.price:
        lines.append(Text("After a purchase you cannot rebuy for a day."))
    return card(Text("Buy this role?"), lines, colour=GOLD)


def bought(done: Bought, progress: Progress) -> Message:
    role = Role(done.role_id)
    if not done.price:
        return note(Text("I have asked Discord to give you {role} again.", role=role))
    if progress is Progress.REFUNDED:  # A letter follows, with the reason.
        refunded = Text("{role} could not be given, so your chips have gone back.", role=role)
        return Message(content=refunded, private=True, is_result=True)
    lines = [Text("You have {role}.", role=role)]
    if progress is Progress.PENDING:
        lines = [
            Text("{role} is on its way. If Discord refuses it, your chips go back.", role=role)
        ]
    lines += [_until(done.until), *bankroll_lines(done.free, done.held)]
    embed = card(Text("🛍️ Paid {price}", price=Chips(done.price)), lines, colour=GOLD)
    return Message([embed], private=True, is_result=True)


def missed(told: RoleBought) -> Card:
    line = Text("You bought {role}.", role=Role(told.role_id))
    return card(Text("🛍️ Paid {price}", price=Chips(told.price)), [line], colour=GOLD)


def refused(told: RoleRefused) -> Card:
    lines = [why_not(told.why, told.role_id)]
    if told.refund:
        lines.append(Text("{chips} went back to your bankroll.", chips=Chips(told.refund)))
    if told.why not in (WhyNot.HAS_IT, WhyNot.RESET):
        lines.append(Text("An admin may be able to put that right."))
    return card(Text("A role could not be given"), lines, colour=PUSH)
